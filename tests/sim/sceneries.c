/* A track's scenery, on its way from the configuration to clients and into files. */
#include "server/proofs/export.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <chicane/replay.h>
#include <stdlib.h>

static identity_signer signer;

static void assert_in_desert(const export_file *file)
{
    void *memory = malloc(chicane_replay_bytes());
    chicane_replay *replay;
    char why[128];
    ck_assert_int_eq(chicane_replay_init(memory, chicane_replay_bytes(), file->bytes, file->size,
                                         &replay, why, sizeof why),
                     CHICANE_OK);
    ck_assert_int_eq(chicane_race_scenery(chicane_replay_race(replay)), CHICANE_SCENERY_DESERT);
    free(memory);
}

/* Passed on by a server that knows nothing of its scenery, it must still be the same file. */
static bool check_lap(void *checked, const store_lap *lap)
{
    export_file file, passed_on;
    const char *why;
    ck_assert(export_lap(lap, &signer, &file, &why));
    assert_in_desert(&file);
    store_lap guest = *lap;
    guest.scenery = 0;
    guest.origin = signer.public_key;
    guest.signature = file.bytes + file.size - RECORDING_SIGNATURE_BYTES;
    ck_assert(export_lap(&guest, &signer, &passed_on, &why) && passed_on.size == file.size);
    ck_assert_mem_eq(passed_on.bytes, file.bytes, file.size);
    free(passed_on.bytes);
    free(file.bytes);
    ++*(int *)checked;
    return false;
}

static bool check_race(void *checked, const store_race *race)
{
    export_file file;
    const char *why;
    ck_assert(export_race(race, &signer, &file, &why));
    assert_in_desert(&file);
    free(file.bytes);
    ++*(int *)checked;
    return false;
}

START_TEST(clients_laps_and_races_have_their_tracks_scenery)
{
    sim *world =
        sim_create(&(sim_setup){.config = "[room r]\nsessions = race 2laps\ntracks = Dunes\n"
                                          "[track Dunes]\nfile = club\nscenery = desert\n"});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 240000));
    ck_assert_int_eq(chicane_race_scenery(red->race), CHICANE_SCENERY_DESERT);
    int checked = 0;
    identity_lap_signer((const uint8_t[IDENTITY_SEED_BYTES]){1}, &signer);
    store_visit_laps(world->db, 0, false, check_lap, &checked);
    store_visit_races(world->db, 0, false, check_race, &checked);
    ck_assert_int_eq(checked, 2);
    sim_destroy(world);
}
END_TEST

#define TOWN "[room r]\nsessions = practice\ntracks = Town\n[track Town]\nfile = club\n"

START_TEST(a_reload_brings_another_scenery_to_those_in_the_room)
{
    sim *world = sim_create(&(sim_setup){.config = TOWN});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
    sim_run(world, 3000);
    ck_assert_int_eq(chicane_race_scenery(red->race), CHICANE_SCENERY_COUNTRY);
    sim_reload(world, TOWN "scenery = city\n");
    sim_run(world, 3000);
    ck_assert_int_eq(chicane_race_scenery(red->race), CHICANE_SCENERY_CITY);
    ck_assert_int_ge(chicane_race_own_car(red->race), 0);
    sim_destroy(world);
}
END_TEST

SUITE(sceneries, a_reload_brings_another_scenery_to_those_in_the_room,
      clients_laps_and_races_have_their_tracks_scenery)
