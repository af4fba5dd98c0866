#include "server/proofs/incidents.h"

#include <stdio.h>

#include "common/incidents/rejudge.h"
#include "server/core/base/memory.h"
#include "server/proofs/description.h"

typedef struct {
    race_description about;
    race_rerun rerun;
    race_judge judge;
    json_t *rows;
} review;

/* Incidents arrive as they end, so each row is put in its place by number. */
static void add_row(void *context, const race_incident *incident)
{
    review *self = context;
    const char *driver = self->rerun.entrants[incident->seats[0]]->driver->name;
    bool is_alone = incident->seats[0] == incident->seats[1];
    while (json_array_size(self->rows) < incident->number)
        json_array_append_new(self->rows, json_null());
    json_array_set_new(
        self->rows, incident->number - 1,
        json_pack("{sI sI ss ss ss? ss? ss sI sI sI so?}", "race_lap", (json_int_t)incident->lap,
                  "at_ms", (json_int_t)lap_time_ms((uint32_t)incident->ticks, 0), "kind",
                  incident_kind_name(incident->kind), "driver", driver, "other",
                  is_alone ? NULL : self->rerun.entrants[incident->seats[1]]->driver->name,
                  "at_fault", incident_is_blamed(incident->reason) ? driver : NULL, "reason",
                  incident_reason_text(incident->reason), "at_m", (json_int_t)incident->at_m,
                  "impact_mm_s", (json_int_t)incident->impact_mm_s, "lost_ms",
                  (json_int_t)incident->lost_ms[0], "other_lost_ms",
                  is_alone ? NULL : json_integer(incident->lost_ms[1])));
}

static json_t *refuse(auditor *audit, const char *why)
{
    snprintf(audit->why, sizeof audit->why, "%s", why);
    return NULL;
}

json_t *incidents_of_replay(auditor *audit, const store_race *race)
{
    if (!race->replay)
        return refuse(audit, "its replay was not kept");
    const track_road *road =
        audit_road_of(audit, race->start.course, race->course, race->course_bytes);
    if (!road)
        return NULL;
    void *line_memory = memory_zeroed(pilot_line_bytes(road));
    pilot_line line;
    pilot_line_build(&line, road, line_memory, pilot_line_bytes(road));
    review *self = memory_zeroed(sizeof *self);
    json_t *rows = self->rows = json_array();
    description_of_race(race, &self->about);
    judge_init(&self->judge, &line);
    if (rerun_open(&self->rerun, road, &self->about.race, race->replay, race->replay_bytes) ==
        REPLAY_OK)
        while (rejudge_step(&self->rerun, &self->judge, &(judge_hooks){self, NULL, add_row}))
            continue;
    replay_status status = self->rerun.player.status;
    free(self);
    free(line_memory);
    if (status == REPLAY_OK)
        return rows;
    json_decref(rows);
    return refuse(audit, replay_status_text(status));
}
