#include "client-sdk/core/online/ghost.h"

/* Bounds on the steps of one call, so that a console never loses a frame to a ghost. */
#define SCOUT_TICKS 4
#define CATCH_UP_TICKS 16
#define TICK_Q12_PER_Q8 (LAP_TICK_Q12 / TICK_Q8)

bool ghost_load(ghost *self, const track_road *road, const uint8_t *proof, size_t proof_bytes)
{
    if (proof_open(&self->start, road, proof, proof_bytes) != PROOF_OK)
        return false;
    self->shown = self->scout = self->start;
    lap_trace_begin(&self->trace);
    return true;
}

void ghost_scout(ghost *self)
{
    proof_player *scout = &self->scout;
    for (int i = 0; i < SCOUT_TICKS && proof_step(scout); i++) {
        if (scout->report.events & RACER_LAP_DONE)
            lap_trace_finish(&self->trace, scout->road, scout->report.lap.lap_ms);
        else
            lap_trace_note(&self->trace, &scout->racer, scout->road);
    }
}

/* How far the ghost's latest step is past `time_q12`. */
static int64_t ahead_q12(const ghost *self, int64_t time_q12)
{
    return self->start.racer.lap.time_q12 + (int64_t)self->shown.tick * LAP_TICK_Q12 - time_q12;
}

bool ghost_pose(ghost *self, const racer *own, int32_t lag_q8, chicane_pose *pose)
{
    if (!(own->flags & RACER_TIMING))
        return false;
    int64_t time_q12 = (int64_t)own->lap.time_q12 - lag_q8 * TICK_Q12_PER_Q8;
    if (ahead_q12(self, time_q12) > 3 * LAP_TICK_Q12)
        self->shown = self->start;
    for (int i = 0; ahead_q12(self, time_q12) < 0; i++)
        if (i == CATCH_UP_TICKS || !proof_step(&self->shown))
            return false;
    int32_t ghost_lag_q8 = fixed_saturate(ahead_q12(self, time_q12)) / TICK_Q12_PER_Q8;
    poses_of_racer(&self->shown.racer, self->shown.road, fixed_min(ghost_lag_q8, 3 * TICK_Q8), NULL,
                   pose);
    pose->flags |= CHICANE_CAR_INTANGIBLE;
    return true;
}
