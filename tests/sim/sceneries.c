/* A track's scenery, on its way from the configuration to clients and into files. */
#include "tests/sim/exports.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <stdlib.h>

static void assert_in_desert(const export_file *file)
{
    chicane_replay *replay = exports_open(file);
    ck_assert_int_eq(chicane_race_scenery(chicane_replay_race(replay)), CHICANE_SCENERY_DESERT);
    free(replay);
}

/* Passed on by a server that knows nothing of its scenery, it must still be the same file. */
static bool pass_on(void *original, const store_lap *lap)
{
    const export_file *file = original;
    identity_signer signer = exports_signer();
    store_lap guest = *lap;
    guest.scenery = 0;
    guest.origin = signer.public_key;
    guest.signature = file->bytes + file->size - RECORDING_SIGNATURE_BYTES;
    export_file passed_on;
    const char *why;
    ck_assert(export_lap(&guest, &signer, &passed_on, &why) && passed_on.size == file->size);
    ck_assert_mem_eq(passed_on.bytes, file->bytes, file->size);
    free(passed_on.bytes);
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
    exports made = exports_make(world);
    assert_in_desert(&made.lap);
    assert_in_desert(&made.race);
    ck_assert_int_eq(store_visit_laps(world->db, 0, false, pass_on, &made.lap), STORE_FOUND);
    exports_free(&made);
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
