#include "server/proofs/audit.h"

#include "common/race/proof.h"
#include "common/timing/rerun.h"
#include "common/track/digest.h"
#include "server/proofs/description.h"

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
    if (setup.kind != claim->car)
        return conclude(self, AUDIT_FAILED, "it claims the %s car, but was driven in the %s",
                        car_specs[car_kind_of(claim->car)].name, car_specs[setup.kind].name);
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
    lap_result driven;
    proof_status status = proof_verify(road, lap->proof, lap->proof_bytes, &driven);
    if (status != PROOF_OK)
        return conclude(self, AUDIT_FAILED, "%s", proof_status_text(status));
    proof_player start;
    proof_open(&start, road, lap->proof, lap->proof_bytes);
    return compare_lap(self, &lap->lap, &driven, start.racer.car.setup);
}

static audit_verdict dispute(auditor *self, const char *name, const char *what, int64_t claimed,
                             int64_t derived)
{
    return conclude(self, AUDIT_FAILED, "it gives %s %lld as %s, but the race gives %lld", name,
                    (long long)claimed, what, (long long)derived);
}

typedef struct {
    const char *what;
    int64_t claimed, derived;
} audited_figure;

static audit_verdict compare_figures(auditor *self, const char *name, const audited_figure *figure)
{
    for (; figure->what; figure++)
        if (figure->claimed != figure->derived)
            return dispute(self, name, figure->what, figure->claimed, figure->derived);
    return AUDIT_VERIFIED;
}

static audit_verdict compare_status(auditor *self, const char *name, classify_status claimed,
                                    classify_status derived)
{
    if (claimed == derived)
        return AUDIT_VERIFIED;
    return conclude(self, AUDIT_FAILED, "it says that %s is %s, but the race says %s", name,
                    classify_status_name(claimed), classify_status_name(derived));
}

/* Checks that the official result follows from what is claimed of the cars and the stewards. */
static audit_verdict compare_result(auditor *self, const Chicane__Recording__Entrant *entrant,
                                    const classify_place *derived)
{
    const Chicane__Recording__Result *result = entrant->result;
    const char *name = entrant->driver->name;
    if (!result)
        return AUDIT_VERIFIED;
    const audited_figure figures[] = {
        {"its position", result->position, derived->position},
        {"its penalties in ms", result->penalty_ms, derived->penalty_ms},
        {"its best lap in ms", result->best_lap_ms, derived->best_lap_ms},
        {"whether it is classified", result->classified != 0, derived->classified},
        {"whether it has the fastest lap", result->fastest_lap != 0, derived->fastest_lap},
        {0}};
    return compare_figures(self, name, figures) != AUDIT_VERIFIED
               ? AUDIT_FAILED
               : compare_status(self, name, (classify_status)result->status, derived->status);
}

/* Checks what is claimed of a car against what it did in the replay. */
static audit_verdict compare_car(auditor *self, const char *name, const classify_sheet *claims,
                                 const classify_sheet *driven, uint32_t seat)
{
    const classify_raced *claim = &claims->raced[seat], *raced = &driven->raced[seat];
    const audited_figure figures[] = {
        {"its kind of car", claim->kind, raced->kind},
        {"its laps", claim->laps, raced->laps},
        {"its time in us", (int64_t)claim->total_us, (int64_t)raced->total_us},
        {"its best lap in ms", claim->best_lap_ms, raced->best_lap_ms},
        {"its best lap that stands", claims->places[seat].best_lap_ms,
         driven->places[seat].best_lap_ms},
        {"the marshals' penalties in ms", claim->penalty_ms, raced->penalty_ms},
        {"the lap that it was on", claim->road_laps, raced->road_laps},
        {"its time on the road in us", (int64_t)claim->road_us, (int64_t)raced->road_us},
        {0}};
    return compare_figures(self, name, figures) != AUDIT_VERIFIED
               ? AUDIT_FAILED
               : compare_status(self, name, claim->status, raced->status);
}

/* Laps and penalties are saved as they happen, and the replay in chunks. So after a crash the
 * claims can be ahead of the replay, but never behind it. */
static bool may_be_ahead(const classify_raced *claim, const classify_raced *raced)
{
    return claim->laps >= raced->laps && claim->penalty_ms >= raced->penalty_ms &&
           (claim->laps > raced->laps || claim->penalty_ms > raced->penalty_ms ||
            claim->status != raced->status);
}

/* Races of the first edition were stored with less detail: a penalty only with the next lap, a
 * retirement only at the end, and not what each offence cost. So we check only that a car with a
 * penalty did offend. */
static void allow_for_first_edition(race_rerun *rerun, const classify_sheet *claims,
                                    bool is_cut_off, uint32_t offenders)
{
    FOR_EACH_SEAT (seat, claims->seats) {
        classify_raced *raced = &rerun->keeper.sheet.raced[seat];
        if (!(offenders & SEAT_BIT(seat)))
            raced->penalty_ms = 0;
        if (is_cut_off && raced->status != CLASSIFY_FINISHED &&
            claims->raced[seat].status != CLASSIFY_FINISHED)
            raced->status = claims->raced[seat].status;
    }
}

static audit_verdict compare_race(auditor *self, const race_rerun *rerun, bool is_cut_off)
{
    const classify_sheet *claims = &self->result, *driven = &rerun->keeper.sheet;
    bool lost_its_end = false;
    FOR_EACH_SEAT (seat, claims->seats) {
        const Chicane__Recording__Entrant *entrant = rerun->entrants[seat];
        if (is_cut_off && may_be_ahead(&claims->raced[seat], &driven->raced[seat]))
            lost_its_end = true;
        else if (compare_car(self, entrant->driver->name, claims, driven, seat) != AUDIT_VERIFIED)
            return AUDIT_FAILED;
    }
    FOR_EACH_SEAT (seat, claims->seats)
        if (compare_result(self, rerun->entrants[seat], &claims->places[seat]) != AUDIT_VERIFIED)
            return AUDIT_FAILED;
    return lost_its_end ? conclude(self, AUDIT_SKIPPED,
                                   "the server stopped before the end of its replay was saved")
                        : AUDIT_VERIFIED;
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
    for (size_t i = 0; race->start.edition && i < race->entrant_count; i++)
        if (!race->verdicts[i].place.position)
            return conclude(self, AUDIT_FAILED, "it gives %s no position",
                            race->entrants[i].driver.name);
    race_description about;
    description_of_race(race, &about);
    race_rerun rerun;
    timekeeper_news news;
    uint32_t offenders = 0;
    if (rerun_open(&rerun, road, &about.race, race->replay, race->replay_bytes) == REPLAY_OK)
        while (rerun_step(&rerun, &news))
            for (uint32_t i = 0; i < news.count; i++)
                offenders |= news.items[i].offences ? SEAT_BIT(news.items[i].seat) : 0;
    if (rerun.player.status != REPLAY_OK)
        return conclude(self, AUDIT_FAILED, "%s", replay_status_text(rerun.player.status));
    rerun_claims(&rerun, &self->result);
    if (self->result.rules.edition == CLASSIFY_FIRST_EDITION)
        allow_for_first_edition(&rerun, &self->result, race->is_cut_off, offenders);
    return compare_race(self, &rerun, race->is_cut_off);
}
