/* Exported files, proofs, replays and racers, from anywhere.
 *
 * Random bytes seldom get past a header, so besides being parsed as they are, they are used as
 * edits (two bytes of place, and one to flip there) to a real file, proof, replay and racer. */
#include "common/race/pose.h"
#include "common/race/proof.h"
#include "common/race/replay.h"
#include "server/proofs/export.h"
#include "tests/support/courses.h"

#include <stdlib.h>
#include <string.h>

#define DRIVEN_TICKS 60
#define MAX_TICKS 400

typedef enum { AS_FILE, AS_PROOF, AS_REPLAY, AS_RACER, KINDS } kind;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static test_course *track;
static uint8_t originals[KINDS][REPLAY_MAX_CHUNK_BYTES];
static size_t original_bytes[KINDS];

static void make_file(void)
{
    const uint8_t seed[IDENTITY_SEED_BYTES] = {1};
    identity_signer signer;
    identity_lap_signer(seed, &signer);
    store_race race = {.ending = RECORD_RACE_COMPLETED,
                       .track = "ring",
                       .model = MODEL_VERSION,
                       .entrants = {{.driver.name = "red", .grid = 1, .laps = 2},
                                    {.driver.name = "blue", .grid = 2}},
                       .entrant_count = 2,
                       .course = track->course.wire,
                       .course_bytes = track->course.wire_bytes,
                       .replay = originals[AS_REPLAY],
                       .replay_bytes = 16};
    export_file file;
    const char *why;
    if (!export_race(&race, &signer, &file, &why))
        abort();
    memcpy(originals[AS_FILE], file.bytes, original_bytes[AS_FILE] = file.size);
    free(file.bytes);
}

static void make_originals(void)
{
    static race_field field;
    static replay_recorder replay;
    track = test_course_random(3, 900, TEST_COURSE_HILLS | TEST_COURSE_CROSSOVER);
    field_init(&field, &track->road, true);
    for (uint32_t seat = 0; seat < 3; seat++) {
        racer placed;
        racer_init_on_grid(&placed, &track->road, seat / 2, CAR_DEFAULT_SETUP, seat, 1, true);
        placed.car.velocity_x_m_s_q16 = (int32_t)seat * FIXED_Q16(20, 1);
        placed.flags = seat ? 0 : RACER_HELD;
        field_place(&field, seat, seat, &placed);
    }
    proof_recorder proof;
    proof_recorder_init(&proof, originals[AS_PROOF], sizeof originals[AS_PROOF]);
    replay_recorder_init(&replay, originals[AS_REPLAY]);
    for (uint32_t tick = 0; tick < DRIVEN_TICKS; tick++) {
        car_controls controls[FIELD_SEATS] = {{(int16_t)(tick * 3), 255, 0, 1, 0}};
        replay_record(&replay, &field, controls, tick);
        field_step(&field, controls);
        proof_record(&proof, &field.inputs[0]);
        if (tick == 0)
            proof_begin(&proof, &field.racers[0]);
    }
    original_bytes[AS_PROOF] = proof_finish(&proof, &field.racers[0]);
    original_bytes[AS_REPLAY] = replay_take_chunk(&replay, &field);
    original_bytes[AS_RACER] = racer_write(&field.racers[2], originals[AS_RACER]);
    make_file();
}

static void look_at(const racer *self)
{
    uint8_t wire[RACER_MAX_WIRE_BYTES];
    racer_pose_of(self, &track->road);
    if (racer_write(self, wire) == 0)
        abort();
}

static void play_proof(const uint8_t *bytes, size_t size)
{
    proof_player player;
    proof_open(&player, &track->road, bytes, size);
    while (player.tick < MAX_TICKS && proof_step(&player))
        look_at(&player.racer);
    proof_is_copy(bytes, size, originals[AS_PROOF], original_bytes[AS_PROOF]);
}

static void play_replay(const uint8_t *bytes, size_t size)
{
    static replay_player player;
    replay_open(&player, &track->road, bytes, size);
    while (player.tick < MAX_TICKS && replay_step(&player))
        continue;
    replay_seek(&player, (uint32_t)size % DRIVEN_TICKS);
}

static void play_racer(const uint8_t *bytes, size_t size, const uint8_t *data, size_t data_bytes)
{
    racer self;
    if (!racer_read(&self, &track->road, bytes, size))
        return;
    for (size_t tick = 0; tick < DRIVEN_TICKS; tick++) {
        racer_input input = {.controls = {.throttle = 255, .gear = 1}};
        racer_report report;
        if (data_bytes >= (tick + 1) * sizeof input)
            memcpy(&input, data + data_bytes - (tick + 1) * sizeof input, sizeof input);
        look_at(&self);
        racer_step(&self, &track->road, &input, &report);
    }
}

static void play(kind as, const uint8_t *bytes, size_t size, const uint8_t *data, size_t data_bytes)
{
    static export_contents contents;
    const char *why;
    if (as == AS_FILE && recording_open(&contents.parts, bytes, size, &why))
        export_open(&contents, bytes, size, &why);
    if (as == AS_PROOF)
        play_proof(bytes, size);
    if (as == AS_REPLAY)
        play_replay(bytes, size);
    if (as == AS_RACER)
        play_racer(bytes, size, data, data_bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!track)
        make_originals();
    if (size < 2)
        return 0;
    kind as = (kind)(data[0] % KINDS);
    play(as, data + 2, size - 2, data, size);

    /* On the heap at its exact size, so that a read past the end is caught. */
    size_t edited_bytes = original_bytes[as];
    uint8_t *edited = malloc(edited_bytes);
    if (!edited)
        abort();
    memcpy(edited, originals[as], edited_bytes);
    for (size_t at = 2, edits = data[1]; at + 3 <= size && edits > 0; at += 3, edits--)
        edited[(size_t)(data[at] << 8 | data[at + 1]) % edited_bytes] ^= data[at + 2];
    play(as, edited, edited_bytes, data, size);
    free(edited);
    return 0;
}
