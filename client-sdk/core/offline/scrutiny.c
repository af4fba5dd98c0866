#include "client-sdk/core/offline/scrutiny.h"

void scrutiny_begin(scrutiny *self, const race_rerun *opened)
{
    self->rerun = *opened;
    self->is_running = true;
}

static void keep(void *context, const race_incident *incident)
{
    scrutiny *self = context;
    if (self->count == CHICANE_MAX_INCIDENTS)
        return;
    chicane_incident kept = {
        .position_ms = lap_time_ms(self->rerun.grid_ticks + (uint32_t)incident->ticks, 0),
        .at_ms = lap_time_ms((uint32_t)incident->ticks, 0),
        .kind = incident_kind_name(incident->kind),
        .reason = incident_reason_text(incident->reason),
        .car = (int)incident->seats[0],
        .other =
            incident->seats[1] == incident->seats[0] ? CHICANE_NO_CAR : (int)incident->seats[1],
        .is_blamed = incident_is_blamed(incident->reason),
        .impact_mm_s = incident->impact_mm_s};
    unsigned at = self->count++;
    for (; at > 0 && self->found[at - 1].at_ms > kept.at_ms; at--)
        self->found[at] = self->found[at - 1];
    self->found[at] = kept;
}

bool scrutiny_run(scrutiny *self, const pilot_line *line, uint32_t ticks)
{
    if (!self->judge.line)
        judge_init(&self->judge, line);
    for (; self->is_running && ticks > 0; ticks--)
        self->is_running =
            rejudge_step(&self->rerun, &self->judge, &(judge_hooks){self, NULL, keep});
    return self->is_running;
}
