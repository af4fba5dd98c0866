#include "server/proofs/audit.h"

#include "common/race/classify.h"
#include "common/race/proof.h"
#include "common/race/replay.h"
#include "common/track/digest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 3, 4))) static audit_verdict
conclude(auditor *self, audit_verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->why, sizeof self->why, format, arguments);
    va_end(arguments);
    return verdict;
}

void audit_close(auditor *self)
{
    for (size_t i = 0; i < AUDIT_ROADS; i++)
        free(self->roads[i].memory);
    memset(self, 0, sizeof *self);
}

const track_road *audit_road_of(auditor *self, const uint8_t digest[RECORD_DIGEST_BYTES],
                                const uint8_t *wire, size_t wire_bytes)
{
    for (size_t i = 0; i < AUDIT_ROADS && i < self->built; i++) {
        if (memcmp(self->roads[i].digest, digest, RECORD_DIGEST_BYTES) == 0)
            return &self->roads[i].road;
    }
    audit_road made;
    course decoded;
    const char *cause = "it is not the one that the board is for";
    course_digest(wire, wire_bytes, made.digest);
    if (memcmp(made.digest, digest, RECORD_DIGEST_BYTES) != 0 ||
        !course_decode(&decoded, wire, wire_bytes, &cause)) {
        conclude(self, AUDIT_FAILED, "its course is damaged: %s", cause);
        return NULL;
    }
    made.memory = malloc(road_bytes(&decoded));
    if (!made.memory) {
        conclude(self, AUDIT_FAILED, "out of memory");
        return NULL;
    }
    road_build(&made.road, &decoded, made.memory, road_bytes(&decoded));
    audit_road *kept = &self->roads[self->built++ % AUDIT_ROADS];
    free(kept->memory);
    *kept = made;
    return &kept->road;
}

static audit_verdict compare_lap(auditor *self, const record_lap *claim, const lap_result *driven,
                                 car_setup setup)
{
    if (driven->lap_ms != claim->lap_ms)
        return conclude(self, AUDIT_FAILED, "it claims %u ms, but its controls drive %u ms",
                        claim->lap_ms, driven->lap_ms);
    for (int sector = 0; sector < ROAD_SECTORS; sector++) {
        if (driven->sector_ms[sector] != claim->sector_ms[sector])
            return conclude(self, AUDIT_FAILED,
                            "it claims %u ms for sector %d, but its controls drive %u ms",
                            claim->sector_ms[sector], sector + 1, driven->sector_ms[sector]);
    }
    if (setup.front_wing != claim->front_wing || setup.rear_wing != claim->rear_wing)
        return conclude(self, AUDIT_FAILED, "it claims wings %u/%u, but was driven with %d/%d",
                        claim->front_wing, claim->rear_wing, setup.front_wing, setup.rear_wing);
    if ((claim->valid && !lap_is_valid(driven->faults)) ||
        (claim->on_board && !lap_is_for_board(driven->faults)))
        return conclude(self, AUDIT_FAILED, "it claims to be clean, but has a fault: %s",
                        lap_fault_text(driven->faults));
    return AUDIT_VERIFIED;
}

static audit_verdict skip_model(auditor *self, uint32_t model)
{
    return conclude(self, AUDIT_SKIPPED,
                    "it was driven with version %u of the driving model, and this is version %d",
                    model, MODEL_VERSION);
}

audit_verdict audit_lap(auditor *self, const store_lap *lap)
{
    if (!lap->proof)
        return conclude(self, AUDIT_SKIPPED, "its proof was not kept");
    if (lap->model != MODEL_VERSION)
        return skip_model(self, lap->model);
    const track_road *road = audit_road_of(self, lap->lap.course, lap->course, lap->course_bytes);
    if (!road)
        return AUDIT_FAILED;
    proof_player player;
    proof_open(&player, road, lap->proof, lap->proof_bytes);
    while (proof_step(&player))
        continue;
    if (player.status != PROOF_OK)
        return conclude(self, AUDIT_FAILED, "%s", proof_status_text(player.status));
    return compare_lap(self, &lap->lap, &player.report.lap, player.racer.car.setup);
}

typedef struct {
    const store_race *race;
    classify_entry driven[RECORD_MAX_ENTRANTS]; /* In the order of the race's entrants. */
    bool started;
    uint32_t start_tick;
} race_tally;

static void count_lap(race_tally *tally, uint32_t grid, const racer_report *report, uint32_t tick)
{
    for (size_t i = 0; i < tally->race->entrant_count; i++) {
        const record_entrant *entrant = &tally->race->entrants[i];
        classify_entry *driven = &tally->driven[i];
        /* A car drives on after the flag. */
        if (entrant->grid != grid || driven->laps >= entrant->laps)
            continue;
        driven->laps++;
        driven->total_us = classify_time_us(tick - tally->start_tick, report->crossing_q12);
        if (lap_is_valid(report->lap.faults) &&
            (driven->best_lap_ms == 0 || report->lap.lap_ms < driven->best_lap_ms))
            driven->best_lap_ms = report->lap.lap_ms;
    }
}

static void tally_step(race_tally *tally, const replay_player *player)
{
    for (uint32_t left = player->field.eventful; left;) {
        uint32_t seat = field_next_seat(&left);
        const racer_report *report = &player->field.reports[seat];
        if (tally->started && (report->events & RACER_LAP_DONE)) {
            count_lap(tally, player->field.entrants[seat], report, player->tick - 1);
        } else if (!tally->started && (report->events & RACER_LAP_STARTED)) {
            tally->started = true;
            tally->start_tick = player->tick;
        }
    }
}

static audit_verdict compare_race(auditor *self, const race_tally *tally)
{
    audit_verdict verdict = AUDIT_VERIFIED;
    for (size_t i = 0; i < tally->race->entrant_count; i++) {
        const record_entrant *claim = &tally->race->entrants[i];
        const classify_entry *driven = &tally->driven[i];
        if (driven->laps < claim->laps && tally->race->ending == RECORD_RACE_INTERRUPTED)
            verdict = conclude(self, AUDIT_SKIPPED,
                               "the server stopped before the end of its replay was saved");
        else if (driven->laps != claim->laps || driven->total_us != (uint64_t)claim->race_time_us ||
                 driven->best_lap_ms != claim->best_lap_ms)
            return conclude(self, AUDIT_FAILED,
                            "it gives %s %u laps in %lld us with a best of %u ms, but the replay "
                            "gives %u in %llu with %u",
                            claim->driver.name, claim->laps, (long long)claim->race_time_us,
                            claim->best_lap_ms, driven->laps, (unsigned long long)driven->total_us,
                            driven->best_lap_ms);
    }
    return verdict;
}

audit_verdict audit_race(auditor *self, const store_race *race)
{
    if (!race->ending)
        return conclude(self, AUDIT_SKIPPED, "it is still running");
    if (!race->replay)
        return conclude(self, AUDIT_SKIPPED, "its replay was not kept");
    if (race->model != MODEL_VERSION)
        return skip_model(self, race->model);
    const track_road *road =
        audit_road_of(self, race->start.course, race->course, race->course_bytes);
    if (!road)
        return AUDIT_FAILED;
    race_tally tally = {.race = race};
    replay_player player;
    replay_open(&player, road, race->replay, race->replay_bytes);
    while (replay_step(&player))
        tally_step(&tally, &player);
    if (player.status != REPLAY_OK)
        return conclude(self, AUDIT_FAILED, "%s", replay_status_text(player.status));
    return compare_race(self, &tally);
}
