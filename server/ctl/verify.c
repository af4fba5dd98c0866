/* chicanectl verify */
#include "server/core/base/json_values.h"
#include "server/ctl/recordings.h"

#include <string.h>

typedef struct {
    json_int_t laps[AUDIT_VERDICTS], races[AUDIT_VERDICTS];
} verdict_counts;

static int count(const recording_job *job, audit_verdict verdict, json_int_t *counts)
{
    counts[verdict]++;
    return verdict == AUDIT_FAILED ? ctl_fail("%s: %s", job->label, job->audit->why) : CTL_OK;
}

static int count_lap(const recording_job *job, const store_lap *lap)
{
    return count(job, audit_lap(job->audit, lap), ((verdict_counts *)job->context)->laps);
}

static int count_race(const recording_job *job, const store_race *race)
{
    return count(job, audit_race(job->audit, race), ((verdict_counts *)job->context)->races);
}

static int verify_all(ctl *self)
{
    verdict_counts counts = {0};
    const json_int_t *laps = counts.laps;
    const json_int_t *races = counts.races;
    int status = recording_with_lap(self, 0, count_lap, &counts);
    if (status != CTL_OK && laps[AUDIT_FAILED] == 0)
        return status;
    status |= recording_with_race(self, 0, count_race, &counts);
    json_t *data = json_pack("{sI sI sI sI sI sI}", "verified", laps[AUDIT_VERIFIED], "failed",
                             laps[AUDIT_FAILED], "skipped", laps[AUDIT_SKIPPED], "races_verified",
                             races[AUDIT_VERIFIED], "races_failed", races[AUDIT_FAILED],
                             "races_skipped", races[AUDIT_SKIPPED]);
    return status | ctl_report(self, data,
                               "laps: %lld verified, %lld failed, %lld skipped; "
                               "races: %lld verified, %lld failed, %lld skipped",
                               laps[AUDIT_VERIFIED], laps[AUDIT_FAILED], laps[AUDIT_SKIPPED],
                               races[AUDIT_VERIFIED], races[AUDIT_FAILED], races[AUDIT_SKIPPED]);
}

static void add_signer(json_t *data, const uint8_t *origin)
{
    if (origin)
        json_object_set_new(data, "signed_by", hex_of(origin));
}

static int show_lap(const recording_job *job, const store_lap *stored)
{
    if (audit_lap(job->audit, stored) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    const record_lap *lap = &stored->lap;
    json_t *data = json_pack(
        "{sb ss ss sI sI sI sI sb sb sb}", "verified", true, "track", stored->track, "driver",
        lap->driver.name, "lap_ms", (json_int_t)lap->lap_ms, "sector1_ms",
        (json_int_t)lap->sector_ms[0], "sector2_ms", (json_int_t)lap->sector_ms[1], "sector3_ms",
        (json_int_t)lap->sector_ms[2], "valid", lap->valid && !stored->voided, "on_board",
        lap->on_board && !stored->voided, "autopilot", lap->autopilot);
    add_signer(data, stored->origin);
    return ctl_print(job->self, data);
}

static const char *name_of_first(const store_race *race, const classify_sheet *sheet)
{
    size_t i = 0;
    while (i + 1 < race->entrant_count &&
           race->entrants[i].grid != sheet->raced[sheet->order[0]].grid)
        i++;
    return race->entrants[i].driver.name;
}

static int show_race(const recording_job *job, const store_race *race)
{
    static const char *const states[] = {"provisional", "final", "abandoned"};
    if (audit_race(job->audit, race) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    const classify_sheet *official = &job->audit->result;
    classify_sheet raced = *official;
    memset(raced.rulings, 0, sizeof raced.rulings);
    classify(&raced);
    json_int_t stewarded = 0;
    for (const store_verdict *verdict = race->verdicts;
         verdict < race->verdicts + race->entrant_count; verdict++)
        stewarded += verdict->penalty_ms || verdict->disqualified || verdict->void_count;
    bool is_won = official->places[official->order[0]].classified && race->state != STORE_ABANDONED;
    uint32_t first = raced.order[0];
    json_t *data =
        json_pack("{sb ss ss sI sI ss sI ss? sI ss}", "verified", true, "track", race->track,
                  "room", race->start.room.name, "cars", (json_int_t)race->entrant_count, "laps",
                  (json_int_t)raced.raced[first].laps, "first_before_stewarding",
                  name_of_first(race, &raced), "total_ms", (json_int_t)raced.places[first].total_ms,
                  "winner", is_won ? name_of_first(race, official) : NULL, "cars_stewarded",
                  stewarded, "state", states[race->state]);
    add_signer(data, job->origin);
    return ctl_print(job->self, data);
}

int ctl_verify(ctl *self, int argc, char **argv)
{
    bool all = false;
    int64_t race_id = 0;
    const ctl_option options[] = {{"all", .flag = &all}, {"race", .number = &race_id}, {0}};
    int words = ctl_parse(self, argc, argv, options, 0, 1);
    if (words < 0)
        return CTL_USAGE;
    if (words + all + (race_id > 0) != 1)
        return ctl_usage(self, "name one thing to verify");
    if (all)
        return verify_all(self);
    if (race_id)
        return recording_with_race(self, race_id, show_race, NULL);
    if (ctl_id(argv[0]))
        return recording_with_lap(self, ctl_id(argv[0]), show_lap, NULL);
    return recording_with_file(self, argv[0], show_lap, show_race, NULL);
}
