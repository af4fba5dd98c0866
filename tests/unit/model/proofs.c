#include "common/race/replay.h"
#include "tests/cross/rowdy.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#include <stdlib.h>
#include <string.h>

#define SECOND TICKS_PER_SECOND
#define CARS 8
#define RACE_TICKS (100 * SECOND)

static uint8_t proof[PROOF_MAX_BYTES];
static uint8_t other[PROOF_MAX_BYTES];

START_TEST(any_inputs_survive_the_tape)
{
    static racer_input inputs[4000];
    uint32_t seed = 1;
    tape_coder coder = {0};
    bit_writer writer = bits_writer(proof, sizeof proof);
    for (int tick = 1; tick < 4000; tick++) {
        racer_input *input = &inputs[tick];
        input->controls = inputs[tick - 1].controls;
        input->controls.steer = (int16_t)(input->controls.steer + random_between(&seed, -3, 3));
        if (random_below(&seed, 400) < (uint32_t)tick % 400)
            input->controls = rowdy_any_bits(&seed);
        if (tick % 97 == 0)
            input->push = (contact_push){INT32_MIN, INT32_MAX, INT32_MIN, (int32_t)seed, INT32_MIN};
        input->controls = controls_clamped(input->controls);
        size_t before_bits = bits_written(&writer);
        tape_put(&coder, &writer, &input->controls, &input->push);
        size_t most_bytes = tick % 97 ? TAPE_MAX_CONTROL_BYTES : TAPE_MAX_TICK_BYTES;
        ck_assert(bits_written(&writer) - before_bits <= 8 * most_bytes);
    }
    bit_reader reader = bits_reader(proof, bits_finish(&writer));
    coder = (tape_coder){0};
    for (int tick = 1; tick < 4000; tick++) {
        racer_input input;
        tape_get(&coder, &reader, &input);
        ck_assert(controls_equal(&input.controls, &inputs[tick].controls) &&
                  memcmp(&input.push, &inputs[tick].push, sizeof input.push) == 0);
    }
    ck_assert(bits_at_end(&reader));
}
END_TEST

START_TEST(a_racer_is_read_only_if_it_is_in_range_and_on_the_road)
{
    rig *self = rig_on(test_course_oval(200, 40), false);
    const racer good = rig_racer(self->road, 30, 2, 20, 0);
    racer bad[] = {good, good, good, good, good};
    bad[0].car.gear = 6;
    bad[1].car.setup.rear_wing = 41;
    bad[2].car.x_m_q16 += to_q16(20);
    bad[3].place.sample = (uint16_t)self->road->sample_count;
    bad[4].lap.sector = 3;
    uint8_t wire[RACER_MAX_WIRE_BYTES];
    racer read = good;
    for (size_t i = 0; i < sizeof bad / sizeof bad[0]; i++) {
        ck_assert(!racer_read(&read, self->road, wire, racer_write(&bad[i], wire)));
        ck_assert_uint_ne(racer_checksum(&bad[i]), racer_checksum(&good));
    }
    ck_assert(!racer_read(&read, self->road, wire, racer_write(&good, wire) - 1));
    ck_assert_mem_eq(&read, &good, sizeof good);
    memset(&read, 1, sizeof read); /* No word is zero: the longest form. */
    ck_assert_uint_gt(racer_write(&read, wire), 0);
    rig_free(self);
}
END_TEST

START_TEST(a_hundred_seconds_with_a_noisy_wheel_and_pedals_fit_in_8_kb)
{
    rig *self = rig_on(test_course_random(5, 4500, TEST_COURSE_HILLS), false);
    lap_result lap;
    lap_result again;
    size_t size = rig_prove_lap(self, 1, 4, 4, proof, &lap);
    ck_assert_int_eq(proof_verify(self->road, proof, size, &again), PROOF_OK);
    ck_assert_mem_eq(&lap, &again, sizeof lap);
    ck_assert_uint_le(size * 100000 / lap.lap_ms, 8000);
    rig_free(self);
}
END_TEST

START_TEST(a_proof_with_any_byte_changed_or_missing_fails)
{
    rig *self = rig_on(test_course_oval(0, 40), false);
    lap_result lap;
    size_t size = rig_prove_lap(self, 1, 1, 0, proof, &lap);
    for (size_t at = 0; at < size; at++) {
        proof[at] ^= (uint8_t)(1 << at % 8);
        ck_assert_int_ne(proof_verify(self->road, proof, size, &lap), PROOF_OK);
        proof[at] ^= (uint8_t)(1 << at % 8);
        ck_assert_int_ne(proof_verify(self->road, proof, at, &lap), PROOF_OK);
    }
    ck_assert_int_eq(proof_verify(self->road, proof, size, &lap), PROOF_OK);
    proof[0]++;
    ck_assert_int_eq(proof_verify(self->road, proof, size, &lap), PROOF_OTHER_MODEL);
    rig_free(self);
}
END_TEST

/* Writes `proof` again as `other`, well formed: from tick `from`, and with the steering changed by
 * `nudge` in every `period`th tick. It still claims the first lap's ending. */
static size_t forge(const track_road *road, size_t size, uint32_t from, uint32_t period, int nudge)
{
    proof_player player;
    proof_recorder recorder;
    proof_open(&player, road, proof, size);
    proof_recorder_init(&recorder, other, sizeof other);
    while (player.tick < from)
        proof_step(&player);
    racer start = player.racer;
    start.lap.time_q12 %= LAP_TICK_Q12;
    start.lap.sector = 0;
    proof_begin(&recorder, &start);
    while (proof_step(&player)) {
        racer_input input = player.input;
        if (player.tick % period == 0)
            input.controls.steer = (int16_t)(input.controls.steer + nudge);
        proof_record(&recorder, &input);
    }
    return proof_finish(&recorder, &player.racer);
}

START_TEST(a_well_formed_forgery_fails_by_being_driven)
{
    rig *self = rig_on(test_course_oval(200, 40), false);
    lap_result lap;
    size_t size = rig_prove_lap(self, 1, 2, 2, proof, &lap);
    ck_assert_int_eq(proof_verify(self->road, other, forge(self->road, size, 0, 1, 0), &lap),
                     PROOF_OK);
    ck_assert_int_eq(proof_verify(self->road, other, forge(self->road, size, 0, 700, 1), &lap),
                     PROOF_DIVERGED);
    ck_assert_int_eq(proof_verify(self->road, other, forge(self->road, size, 200, 1, 0), &lap),
                     PROOF_BAD_START);
    rig_free(self);
}
END_TEST

START_TEST(a_touched_up_copy_is_a_copy_and_another_drive_is_not)
{
    rig *self = rig_on(test_course_random(2, 1200, 0), false);
    lap_result lap;
    size_t size = rig_prove_lap(self, 1, 1, 0, proof, &lap);
    ck_assert(proof_is_copy(proof, size, proof, size));
    ck_assert(proof_is_copy(proof, size, other, forge(self->road, size, 0, 10, 1)));
    ck_assert(proof_is_copy(other, forge(self->road, size, 2, 1, 0), proof, size));
    ck_assert(!proof_is_copy(proof, size, other, rig_prove_lap(self, 2, 1, 0, other, &lap)));
    rig_free(self);
}
END_TEST

START_TEST(a_proof_that_outgrows_its_memory_is_none)
{
    rig *self = rig_on(test_course_oval(0, 40), false);
    racer driven = rig_racer(self->road, 0, 0, 0, 0);
    proof_recorder recorder;
    proof_recorder_init(&recorder, proof, 200);
    proof_begin(&recorder, &driven);
    for (int tick = 0; tick < 1000; tick++)
        proof_record(&recorder, &(racer_input){0});
    ck_assert_uint_eq(proof_finish(&recorder, &driven), 0);
    rig_free(self);
}
END_TEST

typedef struct {
    rig *track;
    uint8_t replay[16 * REPLAY_MAX_CHUNK_BYTES];
    size_t replay_bytes, second_chunk_at, third_chunk_at;
    uint32_t checksums[RACE_TICKS + 1];
    proof_recorder recorders[CARS];
    uint8_t proofs[CARS][PROOF_MAX_BYTES];
    int laps_with_contact;
} recorded_race;

/* What a room does to its cars: they join, leave, and are made intangible or brought back. */
static void meddle(recorded_race *race, uint32_t *random)
{
    race_field *field = &race->track->field;
    uint32_t seat = random_below(random, CARS);
    uint32_t deed = random_below(random, 3);
    if (!(field->present >> seat & 1)) {
        racer placed;
        racer_init_for_run_up(&placed, field->road, seat, CAR_DEFAULT_SETUP, *random);
        field_place(field, seat, *random, &placed);
    } else if (deed == 0 && seat < 3) {
        field_remove(field, seat);
        proof_abandon(&race->recorders[seat]);
    } else {
        field_set_intangible(field, seat, deed == 1 && racer_is_solid(&field->racers[seat]));
    }
}

static void prove(recorded_race *race, uint32_t seat)
{
    const race_field *field = &race->track->field;
    const racer_report *report = &field->reports[seat];
    proof_record(&race->recorders[seat], &field->inputs[seat]);
    if (report->events & RACER_LAP_DONE) {
        lap_result again;
        size_t size = proof_finish(&race->recorders[seat], &field->racers[seat]);
        ck_assert_int_eq(proof_verify(field->road, race->proofs[seat], size, &again), PROOF_OK);
        ck_assert_mem_eq(&again, &report->lap, sizeof again);
        race->laps_with_contact += (again.faults & LAP_CONTACT) != 0;
    }
    if (report->events & RACER_LAP_STARTED)
        proof_begin(&race->recorders[seat], &field->racers[seat]);
}

static void keep_chunk(recorded_race *race, replay_recorder *recorder)
{
    size_t size = replay_take_chunk(recorder, &race->track->field);
    memcpy(race->replay + race->replay_bytes, other, size);
    race->replay_bytes += size;
    if (!race->third_chunk_at)
        *(race->second_chunk_at ? &race->third_chunk_at : &race->second_chunk_at) =
            race->replay_bytes;
}

static recorded_race *record_race(uint32_t seed)
{
    recorded_race *race = calloc(1, sizeof *race);
    ck_assert_ptr_nonnull(race);
    rig *track = race->track = rig_on(test_course_random(seed, 500, TEST_COURSE_HILLS), true);
    rowdy drivers[CARS];
    replay_recorder recorder;
    replay_recorder_init(&recorder, other);
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        racer_init_on_grid(&placed, track->road, seat, CAR_DEFAULT_SETUP, seed, 60, seat % 2);
        field_place(&track->field, seat, seat + 1, &placed);
        drivers[seat] = rowdy_driver(seed * CARS + seat, 15 * SECOND);
        proof_recorder_init(&race->recorders[seat], race->proofs[seat], PROOF_MAX_BYTES);
    }
    for (uint32_t tick = 0; tick < RACE_TICKS; tick++) {
        if (tick % 200 == 0)
            meddle(race, &seed);
        for (uint32_t seat = 0; seat < CARS; seat++)
            track->controls[seat] = rowdy_drive(&drivers[seat], &track->line, &track->field, seat);
        replay_record(&recorder, &track->field, track->controls, tick - 1000); /* It wraps. */
        rig_run(track, 1, 0);
        race->checksums[tick + 1] = field_checksum(&track->field);
        for (uint32_t left = track->field.present; left;)
            prove(race, field_next_seat(&left));
        if (tick % 400 == 399)
            meddle(race, &seed);
        if (replay_chunk_is_due(&recorder))
            keep_chunk(race, &recorder);
    }
    return race;
}

static void race_free(recorded_race *race)
{
    rig_free(race->track);
    free(race);
}

static replay_status play_through(const recorded_race *race, size_t replay_bytes, uint32_t *ticks)
{
    replay_player player;
    replay_open(&player, race->track->road, race->replay, replay_bytes);
    while (replay_step(&player))
        continue;
    *ticks = player.tick;
    return player.status;
}

START_TEST(a_rough_race_and_each_lap_of_it_replay_bit_for_bit)
{
    int laps_with_contact = 0;
    for (uint32_t seed = 1; seed <= rig_seeds(4); seed++) {
        recorded_race *race = record_race(seed);
        replay_player player;
        ck_assert_int_eq(replay_open(&player, race->track->road, race->replay, race->replay_bytes),
                         REPLAY_OK);
        while (replay_step(&player) &&
               field_checksum(&player.field) == race->checksums[player.tick])
            continue;
        ck_assert(player.status == REPLAY_OK && player.tick == RACE_TICKS);

        const uint32_t goals[] = {1, 4321, 4322, 600, 601, 1800, 17, RACE_TICKS};
        for (size_t i = 0; i < sizeof goals / sizeof goals[0]; i++) {
            ck_assert_int_eq(replay_seek(&player, goals[i]), REPLAY_OK);
            ck_assert_uint_eq(field_checksum(&player.field), race->checksums[goals[i]]);
        }
        laps_with_contact += race->laps_with_contact;
        race_free(race);
    }
    ck_assert_int_gt(laps_with_contact, 5);
}
END_TEST

START_TEST(whole_chunks_play_and_damaged_ones_do_not)
{
    recorded_race *race = record_race(1);
    uint32_t ticks;
    ck_assert_int_eq(play_through(race, race->third_chunk_at, &ticks), REPLAY_OK);
    ck_assert_uint_eq(ticks, 2 * REPLAY_CHUNK_TICKS);
    ck_assert_int_eq(play_through(race, race->third_chunk_at - 1, &ticks), REPLAY_MALFORMED);
    for (size_t at = 0; at < race->third_chunk_at; at += 1 + at / 8) {
        race->replay[at] ^= 4;
        ck_assert_int_ne(play_through(race, race->third_chunk_at, &ticks), REPLAY_OK);
        race->replay[at] ^= 4;
    }
    size_t tail_bytes = race->replay_bytes - race->third_chunk_at;
    memmove(race->replay + race->second_chunk_at, race->replay + race->third_chunk_at, tail_bytes);
    ck_assert_int_eq(play_through(race, race->second_chunk_at + tail_bytes, &ticks), REPLAY_OK);
    ck_assert_uint_eq(ticks, RACE_TICKS - REPLAY_CHUNK_TICKS);
    race_free(race);
}
END_TEST

START_TEST(a_chunk_comes_due_before_the_busiest_field_can_overflow_it)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    replay_recorder recorder;
    replay_recorder_init(&recorder, other);
    for (uint32_t tick = 0, seed = 1; !replay_chunk_is_due(&recorder); tick++) {
        for (uint32_t seat = 0; seat < FIELD_SEATS; seat++) {
            racer placed = rig_racer(self->road, seat * 3, 0, 30, 100);
            field_place(&self->field, seat, seat, &placed);
            self->controls[seat] = rowdy_any_bits(&seed);
        }
        replay_record(&recorder, &self->field, self->controls, tick);
        rig_run(self, 1, 0);
    }
    replay_player player;
    ck_assert_int_eq(
        replay_open(&player, self->road, other, replay_take_chunk(&recorder, &self->field)),
        REPLAY_OK);
    ck_assert_uint_lt(player.ticks, REPLAY_CHUNK_TICKS);
    ck_assert_int_eq(replay_seek(&player, UINT32_MAX), REPLAY_OK);
    ck_assert_uint_eq(field_checksum(&player.field), field_checksum(&self->field));
    rig_free(self);
}
END_TEST

SUITE(proofs, any_inputs_survive_the_tape, a_racer_is_read_only_if_it_is_in_range_and_on_the_road,
      a_hundred_seconds_with_a_noisy_wheel_and_pedals_fit_in_8_kb,
      a_proof_with_any_byte_changed_or_missing_fails, a_well_formed_forgery_fails_by_being_driven,
      a_touched_up_copy_is_a_copy_and_another_drive_is_not,
      a_proof_that_outgrows_its_memory_is_none, a_rough_race_and_each_lap_of_it_replay_bit_for_bit,
      whole_chunks_play_and_damaged_ones_do_not,
      a_chunk_comes_due_before_the_busiest_field_can_overflow_it)
