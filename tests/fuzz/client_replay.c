/* The SDK's replay player, on edits (two bytes of place, and one to flip there) to a real lap's or
 * race's file. It checks no signature, so any of a file's contents can reach it. */
#include "server/proofs/export.h"
#include "tests/fuzz/onlooker.h"
#include "tests/sim/sim.h"

#include <chicane/replay.h>

#define HEAD_BYTES 3 /* Which file, and two places to seek to. */
#define SEEK_STEP_MS 80
#define FRONT_BYTES 1024

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static export_file originals[2];
static identity_signer signer;

static bool take_lap(void *context, const store_lap *lap)
{
    return !export_lap(lap, &signer, &originals[0], context);
}

static bool take_race(void *context, const store_race *race)
{
    return !export_race(race, &signer, &originals[1], context);
}

static void make_originals(void)
{
    test_course *ring = test_course_oval(0, 35);
    sim *world = sim_create(
        &(sim_setup){.config = "[room cup]\nsessions = race 1laps\nbots = 2\n", .course = ring});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 120000);
    const char *why;
    identity_lap_signer((const uint8_t[IDENTITY_SEED_BYTES]){1}, &signer);
    store_visit_laps(world->db, 0, false, take_lap, &why);
    store_visit_races(world->db, 0, false, take_race, &why);
    onlooker_require(originals[0].bytes && originals[1].bytes);
    sim_destroy(world);
    test_course_free(ring);
}

static void play(const uint8_t *file, size_t file_bytes, const uint8_t seeks[2])
{
    static void *memory;
    memory = memory ? memory : malloc(chicane_replay_bytes());
    chicane_replay *replay;
    char why[128];
    if (chicane_replay_init(memory, chicane_replay_bytes(), file, file_bytes, &replay, why,
                            sizeof why) != CHICANE_OK)
        return;
    for (uint32_t i = 0; i < 2; i++) {
        chicane_replay_seek(replay, seeks[i] * (uint32_t)SEEK_STEP_MS);
        chicane_replay_update(replay, 200000 * i);
        onlooker_read_race(chicane_replay_race(replay));
        onlooker_require(chicane_replay_position_ms(replay) <= chicane_replay_length_ms(replay));
    }
    onlooker_draw_race(chicane_replay_race(replay), seeks[0]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!originals[0].bytes)
        make_originals();
    if (size < HEAD_BYTES)
        return 0;
    const export_file *original = &originals[data[0] & 1];
    /* Half of the inputs edit only the front, where the names, the result and the course are. */
    size_t reach = data[0] & 2 && original->size > FRONT_BYTES ? FRONT_BYTES : original->size;
    uint8_t *file = malloc(original->size);
    onlooker_require(file != NULL);
    memcpy(file, original->bytes, original->size);
    for (size_t i = HEAD_BYTES; i + 2 < size; i += 3)
        file[(size_t)(data[i] << 8 | data[i + 1]) % reach] ^= data[i + 2];
    play(file, original->size, data + 1);
    free(file);
    return 0;
}
