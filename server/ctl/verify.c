/* chicanectl verify */
#include "server/ctl/recordings.h"

#include "common/race/classify.h"

#include <sodium.h>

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
    char hex[2 * RECORDING_KEY_BYTES + 1];
    if (origin)
        json_object_set_new(
            data, "signed_by",
            json_string(sodium_bin2hex(hex, sizeof hex, origin, RECORDING_KEY_BYTES)));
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

static classify_entry entry_of(const record_entrant *entrant)
{
    return (classify_entry){.total_us = (uint64_t)entrant->race_time_us,
                            .laps = entrant->laps,
                            .penalty_ms = entrant->penalty_ms,
                            .grid = entrant->grid,
                            .status = entrant->status};
}

static size_t winner_of(const store_race *race)
{
    classify_entry entries[RECORD_MAX_ENTRANTS];
    uint8_t order[RECORD_MAX_ENTRANTS] = {0};
    for (size_t i = 0; i < race->entrant_count; i++)
        entries[i] = entry_of(&race->entrants[i]);
    classify_race(entries, race->entrant_count, order);
    return order[0];
}

static int show_race(const recording_job *job, const store_race *race)
{
    if (audit_race(job->audit, race) != AUDIT_VERIFIED)
        return ctl_fail("%s: %s", job->label, job->audit->why);
    const record_entrant *leader = &race->entrants[winner_of(race)];
    classify_entry result = entry_of(leader);
    json_t *data =
        json_pack("{sb ss ss sI sI ss sI}", "verified", true, "track", race->track, "room",
                  race->start.room.name, "cars", (json_int_t)race->entrant_count, "laps",
                  (json_int_t)leader->laps, "first_before_stewarding", leader->driver.name,
                  "total_ms", (json_int_t)classify_total_ms(&result));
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
