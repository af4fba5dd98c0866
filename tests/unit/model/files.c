#include "common/race/replay.h"
#include "common/timing/classify.h"
#include "server/proofs/audit.h"
#include "server/proofs/export.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#include <stdlib.h>
#include <string.h>

static uint8_t body[PROOF_MAX_BYTES];
static export_contents contents;
static auditor audit;

static identity_signer signer_of(uint8_t number)
{
    const uint8_t seed[IDENTITY_SEED_BYTES] = {number};
    identity_signer signer;
    identity_lap_signer(seed, &signer);
    return signer;
}

static store_lap driven_lap(const rig *self)
{
    lap_result driven;
    store_lap lap = {.lap = {.driver = {.key = {7}, .name = "red"},
                             .set_unix_ms = 1000,
                             .front_wing = CAR_DEFAULT_WING,
                             .rear_wing = CAR_DEFAULT_WING,
                             .valid = true,
                             .on_board = true},
                     .track = "ring",
                     .model = MODEL_VERSION,
                     .course = self->made->course.wire,
                     .course_bytes = self->made->course.wire_bytes,
                     .proof = body,
                     .proof_bytes = rig_prove_lap(self, 1, 1, 1, body, &driven)};
    lap.lap.lap_ms = driven.lap_ms;
    memcpy(lap.lap.sector_ms, driven.sector_ms, sizeof driven.sector_ms);
    memcpy(lap.lap.course, self->made->digest, RECORD_DIGEST_BYTES);
    return lap;
}

START_TEST(a_lap_is_held_to_every_claim)
{
    rig *self = rig_on(test_course_oval(100, 40), false);
    const store_lap good = driven_lap(self);
    store_lap lap;
#define VERDICT_AFTER(change) (lap = good, lap.change, audit_lap(&audit, &lap))
    ck_assert_int_eq(VERDICT_AFTER(lap.course[0] ^= 1), AUDIT_FAILED);
    ck_assert_int_eq(VERDICT_AFTER(lap.lap_ms--), AUDIT_FAILED);
    ck_assert_int_eq(VERDICT_AFTER(lap.sector_ms[1]++), AUDIT_FAILED);
    ck_assert_int_eq(VERDICT_AFTER(lap.rear_wing--), AUDIT_FAILED);
    ck_assert_str_eq(audit.why, "it claims wings 20/19, but was driven with 20/20");
    ck_assert_int_eq(VERDICT_AFTER(proof = NULL), AUDIT_SKIPPED);
    ck_assert_int_eq(VERDICT_AFTER(model++), AUDIT_SKIPPED);
    ck_assert_int_eq(audit_lap(&audit, &good), AUDIT_VERIFIED);
    audit_close(&audit);
    rig_free(self);
}
END_TEST

START_TEST(a_lap_off_the_track_cannot_claim_to_be_valid)
{
    rig *self = rig_on(test_course_oval(100, 40), false);
    store_lap lap = driven_lap(self);
    lap_result wild;
    lap.proof_bytes = rig_prove_lap(self, 1, 400, 0, body, &wild);
    lap.lap.lap_ms = wild.lap_ms;
    memcpy(lap.lap.sector_ms, wild.sector_ms, sizeof wild.sector_ms);
    ck_assert_int_eq(audit_lap(&audit, &lap), AUDIT_FAILED);
    lap.lap.valid = lap.lap.on_board = false;
    ck_assert_int_eq(audit_lap(&audit, &lap), AUDIT_VERIFIED);
    audit_close(&audit);
    rig_free(self);
}
END_TEST

START_TEST(an_exported_lap_verifies_alone_and_no_byte_of_it_can_change)
{
    rig *self = rig_on(test_course_oval(0, 40), false);
    const store_lap lap = driven_lap(self);
    const identity_signer signer = signer_of(1);
    export_file file;
    const char *why;
    ck_assert(export_lap(&lap, &signer, &file, &why));
    rig_free(self);
    ck_assert(export_open(&contents, file.bytes, file.size, &why));
    ck_assert_int_eq(audit_lap(&audit, &contents.lap), AUDIT_VERIFIED);
    ck_assert_str_eq(contents.lap.lap.driver.name, "red");
    ck_assert_mem_eq(contents.lap.origin, signer.public_key, RECORDING_KEY_BYTES);
    for (size_t at = 0; at < file.size; at++) {
        file.bytes[at] ^= 1;
        ck_assert(!export_open(&contents, file.bytes, file.size, &why));
        file.bytes[at] ^= 1;
        ck_assert(!export_open(&contents, file.bytes, at, &why));
    }
    ck_assert_str_eq(why, "it is cut short");
    audit_close(&audit);
    free(file.bytes);
}
END_TEST

START_TEST(a_server_never_signs_a_lap_that_it_imported)
{
    rig *self = rig_on(test_course_oval(0, 40), false);
    const store_lap lap = driven_lap(self);
    const identity_signer first = signer_of(1);
    const identity_signer second = signer_of(2);
    export_file file;
    export_file passed_on;
    const char *why;
    ck_assert(export_lap(&lap, &first, &file, &why) &&
              export_open(&contents, file.bytes, file.size, &why));
    ck_assert(export_lap(&contents.lap, &second, &passed_on, &why));
    ck_assert_uint_eq(passed_on.size, file.size);
    ck_assert_mem_eq(passed_on.bytes, file.bytes, file.size);
    free(passed_on.bytes);
    contents.lap.lap.driver.name[0] = 'b';
    ck_assert(!export_lap(&contents.lap, &second, &passed_on, &why));
    free(file.bytes);
    rig_free(self);
}
END_TEST

/* Two pilots, each credited with one lap, who drive on after it. */
static store_race driven_race(rig *self)
{
    static uint8_t chunk[REPLAY_MAX_CHUNK_BYTES];
    enum { GRID_TICKS = 20 };
    store_race race = {.ending = RECORD_RACE_COMPLETED,
                       .track = "ring",
                       .model = MODEL_VERSION,
                       .entrants = {{.driver = {.key = {1}, .name = "red"}, .grid = 1},
                                    {.driver = {.name = "bot 1", .is_bot = true}, .grid = 2}},
                       .entrant_count = 2,
                       .course = self->made->course.wire,
                       .course_bytes = self->made->course.wire_bytes,
                       .replay = body};
    memcpy(race.start.course, self->made->digest, RECORD_DIGEST_BYTES);
    pilot drivers[2];
    replay_recorder recorder;
    replay_recorder_init(&recorder, chunk);
    for (uint32_t seat = 0; seat < 2; seat++) {
        racer placed;
        racer_init_on_grid(&placed, self->road, 1 - seat, CAR_DEFAULT_SETUP, 1, GRID_TICKS, true);
        field_place(&self->field, seat, 2 - seat, &placed);
        pilot_init(&drivers[seat], 80, seat);
    }
    for (uint32_t tick = 0; tick < 3 * REPLAY_CHUNK_TICKS; tick++) {
        for (uint32_t seat = 0; seat < 2; seat++)
            self->controls[seat] =
                pilot_drive_in_field(&drivers[seat], &self->line, &self->field, seat);
        replay_record(&recorder, &self->field, self->controls, tick);
        rig_run(self, 1, 0);
        for (uint32_t seat = 0; seat < 2; seat++) {
            const racer_report *report = &self->field.reports[seat];
            record_entrant *entrant = &race.entrants[1 - seat];
            if (!(report->events & RACER_LAP_DONE) || entrant->laps > 0)
                continue;
            entrant->laps = 1;
            entrant->status = CLASSIFY_FINISHED;
            entrant->race_time_us =
                (int64_t)classify_time_us(tick - GRID_TICKS, report->crossing_q12);
            entrant->best_lap_ms = report->lap.lap_ms;
        }
        size_t size =
            replay_chunk_is_due(&recorder) ? replay_take_chunk(&recorder, &self->field) : 0;
        memcpy(body + race.replay_bytes, chunk, size);
        race.replay_bytes += size;
    }
    return race;
}

START_TEST(an_exported_race_verifies_to_its_result_and_to_no_other)
{
    rig *self = rig_on(test_course_oval(0, 40), true);
    const store_race race = driven_race(self);
    const identity_signer signer = signer_of(1);
    export_file file;
    const char *why;
    ck_assert(export_race(&race, &signer, &file, &why) &&
              export_open(&contents, file.bytes, file.size, &why) && contents.is_race);
    ck_assert_int_eq(audit_race(&audit, &contents.race), AUDIT_VERIFIED);
    ck_assert(contents.race.entrants[1].driver.is_bot && contents.race.entrants[1].laps == 1);

    static store_race bad[4];
    bad[0] = bad[1] = bad[2] = bad[3] = race;
    bad[0].entrants[0].race_time_us--;
    bad[1].entrants[1].best_lap_ms++;
    bad[2].entrants[0].grid = 2;
    bad[3].entrants[1].laps = 9;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++)
        ck_assert_int_eq(audit_race(&audit, &bad[i]), AUDIT_FAILED);
    bad[3].is_cut_off = true;
    ck_assert_int_eq(audit_race(&audit, &bad[3]), AUDIT_SKIPPED);
    audit_close(&audit);
    free(file.bytes);
    rig_free(self);
}
END_TEST

SUITE(files, a_lap_is_held_to_every_claim, a_lap_off_the_track_cannot_claim_to_be_valid,
      an_exported_lap_verifies_alone_and_no_byte_of_it_can_change,
      a_server_never_signs_a_lap_that_it_imported,
      an_exported_race_verifies_to_its_result_and_to_no_other)
