#include "common/race/marshal.h"

#define LAST_SECTOR (ROAD_SECTORS - 1)
#define SHORTEST_CUT_M_Q8 256
#define SLOWEST_CUT_M_S_Q8 (15 * 256) /* Crawling across does not make a short cut worth more. */
#define TAINTING_FAULTS (LAP_OFF_TRACK | LAP_CUT | LAP_RESET | LAP_CONTACT | LAP_BARRIER)

static int32_t counted(int32_t total, int32_t more)
{
    return fixed_clamp(total + more, -MARSHAL_MAX_COUNT, MARSHAL_MAX_COUNT);
}

static void watch_direction(racer *self, int32_t moved_m_q16, racer_report *report)
{
    if (moved_m_q16 > 0) {
        self->backward_m_q16 = 0;
        self->flags &= ~(uint32_t)RACER_GOING_WRONG_WAY;
        return;
    }
    self->backward_m_q16 = fixed_min(self->backward_m_q16 - moved_m_q16, MARSHAL_WRONG_WAY_M_Q16);
    if (self->backward_m_q16 == MARSHAL_WRONG_WAY_M_Q16 && !(self->flags & RACER_GOING_WRONG_WAY)) {
        self->flags |= RACER_GOING_WRONG_WAY;
        report->events |= RACER_WRONG_WAY;
    }
}

/* Adds up the distance driven off the track, and the distance that the car would have driven along
 * the track's limit on that side. A cut is the difference. */
static OUT_OF_LINE void measure_excursion(racer *self, const track_road *road, int32_t moved_m_q16)
{
    road_side side = road_side_of(&self->place);
    int32_t limit_m_q16 = road_edge_m_q16(road, &self->place, side) + CAR_HALF_TRACK_M_Q16;
    int32_t curvature_per_m_q16 = road->samples[self->place.sample].curvature_per_m_q16;
    int32_t inward_q16 =
        fixed_mul_q16(side == ROAD_LEFT ? -limit_m_q16 : limit_m_q16, curvature_per_m_q16);
    int32_t legal_m_q8 = fixed_mul(moved_m_q16, fixed_max(FIXED_ONE_Q16 - inward_q16, 0), 24);

    racer_excursion *trip = &self->excursion;
    trip->legal_m_q8 = counted(trip->legal_m_q8, legal_m_q8);
    trip->driven_m_q8 =
        counted(trip->driven_m_q8, car_speed_m_s_q16(&self->car) / (TICKS_PER_SECOND << 8));
    trip->ticks = counted(trip->ticks, 1);
}

static OUT_OF_LINE uint32_t settle_excursion(racer_excursion *trip, racer_report *report)
{
    racer_excursion past = *trip;
    *trip = (racer_excursion){.progress_m_q16 = past.progress_m_q16};
    int32_t saved_m_q8 = past.legal_m_q8 - past.driven_m_q8;
    if (saved_m_q8 < SHORTEST_CUT_M_Q8)
        return 0;
    int32_t speed_m_s_q8 = fixed_mul_div(past.driven_m_q8, TICKS_PER_SECOND, past.ticks);
    report->events |= RACER_CUT;
    report->gained_ms =
        (uint32_t)fixed_mul_div(saved_m_q8, 1000, fixed_max(speed_m_s_q8, SLOWEST_CUT_M_S_Q8));
    return LAP_CUT;
}

static uint32_t watch_limits(racer *self, const track_road *road, int32_t moved_m_q16, bool at_line,
                             racer_report *report)
{
    bool off = self->car.surface == CAR_ON_GRASS;
    racer_excursion *trip = &self->excursion;
    self->flags = off ? self->flags | RACER_OFF_TRACK : self->flags & ~(uint32_t)RACER_OFF_TRACK;
    if (off || self->reset_ticks > 0) {
        int32_t progress_m_q16 = fixed_saturate((int64_t)trip->progress_m_q16 + moved_m_q16);
        trip->progress_m_q16 = fixed_clamp(progress_m_q16, -road->length_m_q16, road->length_m_q16);
    } else {
        trip->progress_m_q16 = 0;
    }
    if (off)
        measure_excursion(self, road, moved_m_q16);

    uint32_t faults = off ? LAP_OFF_TRACK : 0;
    /* A cut is judged when the car rejoins. A reset undoes the gain instead, unless the car reaches
     * the line first, since a finished lap cannot be undone. */
    if (trip->ticks > 0 && (at_line || (!off && self->reset_ticks == 0)))
        faults |= settle_excursion(trip, report);
    return faults;
}

static void note_faults(racer *self, uint32_t faults, racer_report *report)
{
    racer_lap *lap = &self->lap;
    lap->taint_ticks =
        faults & TAINTING_FAULTS ? LAP_RUN_UP_TICKS + 1 : fixed_max(lap->taint_ticks - 1, 0);
    if (!(self->flags & RACER_TIMING)) {
        lap->faults |= faults & LAP_JUMP_START;
        return;
    }
    if (lap->time_q12 > (LAP_MAX_TICKS - 1) * LAP_TICK_Q12)
        faults |= LAP_TOO_LONG;
    report->new_faults = faults & ~lap->faults;
    lap->faults |= faults;
}

static void start_lap(racer *self, int32_t time_q12, racer_report *report)
{
    racer_lap *lap = &self->lap;
    uint32_t kept = self->flags & RACER_TIMING ? 0 : lap->faults;
    lap->faults = report->new_faults = kept | (lap->taint_ticks > 0 ? LAP_RUN_UP : 0);
    lap->time_q12 = time_q12;
    lap->sector = lap->split_ms[0] = lap->split_ms[1] = 0;
    self->flags |= RACER_TIMING;
    report->events |= RACER_LAP_STARTED;
}

static void finish_lap(racer_lap *lap, int32_t lap_ms, racer_report *report)
{
    lap->completed = fixed_min(lap->completed + 1, MARSHAL_MAX_LAPS);
    report->events |= RACER_LAP_DONE;
    report->lap = (lap_result){.number = (uint32_t)lap->completed,
                               .lap_ms = (uint32_t)lap_ms,
                               .sector_ms = {(uint32_t)lap->split_ms[0],
                                             (uint32_t)(lap->split_ms[1] - lap->split_ms[0]),
                                             (uint32_t)(lap_ms - lap->split_ms[1])},
                               .faults = lap->faults};
}

static OUT_OF_LINE void finish_sector(racer_lap *lap, int32_t crossing_q12, racer_report *report)
{
    int32_t split_ms = (int32_t)lap_time_ms(0, (uint32_t)(lap->time_q12 + crossing_q12));
    report->events |= RACER_SECTOR_DONE;
    report->crossing_q12 = (uint32_t)crossing_q12;
    report->sector = (uint32_t)lap->sector;
    report->sector_ms = (uint32_t)(split_ms - (lap->sector ? lap->split_ms[lap->sector - 1] : 0));
    if (lap->sector == LAST_SECTOR)
        finish_lap(lap, split_ms, report);
    else
        lap->split_ms[lap->sector++] = split_ms;
}

void marshal_move_back(racer *self, int32_t back_m_q16)
{
    if (back_m_q16 > self->place.distance_m_q16)
        self->lap.laps_behind = fixed_min(self->lap.laps_behind + 1, MARSHAL_MAX_LAPS);
}

/* Only the awaited sector's end counts, and only once every backward crossing of the line has been
 * undone. So going back and forth over anything gains nothing. */
static bool reaches_sector_end(racer *self, const track_road *road, int32_t from_m_q16,
                               int32_t moved_m_q16)
{
    racer_lap *lap = &self->lap;
    int32_t to_m_q16 = self->place.distance_m_q16;
    bool wrapped = moved_m_q16 > 0 && to_m_q16 < from_m_q16;
    if (moved_m_q16 < 0 && to_m_q16 > from_m_q16)
        lap->laps_behind = fixed_min(lap->laps_behind + 1, MARSHAL_MAX_LAPS);
    if (lap->laps_behind > 0) {
        lap->laps_behind -= wrapped;
        return false;
    }
    return self->start_ticks == 0 && moved_m_q16 > 0 &&
           (wrapped || to_m_q16 >= road->sector_end_m_q16[lap->sector]);
}

static int32_t find_crossing_q12(const racer *self, const track_road *road, int32_t from_m_q16,
                                 int32_t moved_m_q16)
{
    int32_t to_go_m_q16 = road->sector_end_m_q16[self->lap.sector] - from_m_q16;
    return fixed_mul_div(fixed_clamp(to_go_m_q16, 0, moved_m_q16), LAP_TICK_Q12, moved_m_q16);
}

void marshal_judge(racer *self, const track_road *road, int32_t from_m_q16, uint32_t faults,
                   racer_report *report)
{
    racer_lap *lap = &self->lap;
    int32_t moved_m_q16 = road_gap_m_q16(road, from_m_q16, self->place.distance_m_q16);
    bool at_sector_end = reaches_sector_end(self, road, from_m_q16, moved_m_q16);
    bool at_line = at_sector_end && lap->sector == LAST_SECTOR;
    int32_t crossing_q12 =
        at_sector_end ? find_crossing_q12(self, road, from_m_q16, moved_m_q16) : 0;

    report->new_faults = 0;
    watch_direction(self, moved_m_q16, report);
    note_faults(self, faults | watch_limits(self, road, moved_m_q16, at_line, report), report);
    if (self->flags & RACER_TIMING) {
        if (at_sector_end)
            finish_sector(lap, crossing_q12, report);
        if (at_line && self->condition.rules)
            report->lap.faults |= LAP_NOT_STANDARD;
        lap->time_q12 = fixed_min(lap->time_q12 + LAP_TICK_Q12, MARSHAL_MAX_TIME_Q12);
    }
    if (at_line)
        start_lap(self, LAP_TICK_Q12 - crossing_q12, report);
    if (self->start_ticks > 0 && --self->start_ticks == 0)
        start_lap(self, 0, report);
    if (report->new_faults)
        report->events |= RACER_LAP_LOST;
}
