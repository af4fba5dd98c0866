/* A driver's colour and number, on their way to other clients and into files. */
#include "common/race/livery.h"
#include "tests/sim/exports.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define PURPLE 8

static sim_client *join_as(sim *world, const char *name, unsigned colour, unsigned number)
{
    sim_client *client = sim_add(world, &(sim_driver){.join.name = name, .stay_in_lobby = true});
    ck_assert_int_eq(chicane_race_set_livery(client->race, colour, number), CHICANE_OK);
    ck_assert_int_eq(chicane_client_join(client->sdk, &(chicane_join){.name = name}), CHICANE_OK);
    sim_run(world, 2000);
    return client;
}

static void assert_looks(const chicane_race *race, const char *name, unsigned colour,
                         unsigned number)
{
    for (unsigned i = 0; i < chicane_race_standing_count(race); i++) {
        const chicane_standing *row = chicane_race_standing(race, i);
        if (strcmp(row->name, name) != 0)
            continue;
        ck_assert_uint_eq(chicane_race_livery(race, row->car).colour, colour);
        ck_assert_uint_eq(chicane_race_livery(race, row->car).number, number);
        return;
    }
    ck_abort_msg("%s is not in the race", name);
}

START_TEST(everyone_sees_a_livery_and_it_leaves_with_its_driver)
{
    sim *world = sim_create(&(sim_setup){0});
    sim_client *early = join_as(world, "early", 0, 0);
    sim_client *violet = join_as(world, "violet", PURPLE, 44);
    sim_client *late = join_as(world, "late", CHICANE_COLOURS, CHICANE_MAX_NUMBER);
    for (size_t i = 0; i < 3; i++) {
        assert_looks(world->clients[i]->race, "early", 0, 0);
        assert_looks(world->clients[i]->race, "violet", PURPLE, 44);
        assert_looks(world->clients[i]->race, "late", 16, 99);
    }
    chicane_race_set_livery(violet->race, 2, 5);
    sim_run(world, 500);
    assert_looks(late->race, "violet", 2, 5);
    int seat = chicane_race_own_car(violet->race);
    chicane_client_leave_room(violet->sdk);
    sim_run(world, 2000);
    ck_assert_uint_eq(chicane_race_livery(late->race, seat).number, 0);
    ck_assert_int_eq(chicane_race_own_car(join_as(world, "plain", 0, 0)->race), seat);
    assert_looks(early->race, "plain", 0, 0);
    sim_destroy(world);
}
END_TEST

START_TEST(a_livery_out_of_range_is_refused_or_is_no_choice)
{
    sim *world = sim_create(&(sim_setup){0});
    chicane_race *race = join_as(world, "red", 1, 1)->race;
    ck_assert_int_eq(chicane_race_set_livery(race, 17, 1), CHICANE_ERR_ARGUMENT);
    ck_assert_int_eq(chicane_race_set_livery(race, 1, 100), CHICANE_ERR_ARGUMENT);
    ck_assert_uint_eq(chicane_race_livery(race, CHICANE_NO_CAR).colour, 0);
    ck_assert_uint_eq(chicane_race_livery(race, CHICANE_GHOST).colour, 0);
    ck_assert_uint_eq(livery_of(257, 7).colour, 0);
    ck_assert_uint_eq(livery_of(257, 7).number, 7);
    ck_assert_uint_eq(livery_of(3, 100).number, 0);
    sim_destroy(world);
}
END_TEST

static void assert_file_shows_violet(const export_file *file)
{
    chicane_replay *replay = exports_open(file);
    assert_looks(chicane_replay_race(replay), "violet", PURPLE, 44);
    free(replay);
}

START_TEST(exported_laps_and_races_keep_the_livery)
{
    sim *world = sim_create(&(sim_setup){.config = "[room r]\nsessions = race 2laps\nbots = 1\n"});
    sim_client *violet = join_as(world, "violet", PURPLE, 44);
    ck_assert(sim_run_until_phase(world, violet, CHICANE_RACE, CHICANE_PHASE_RESULTS, 240000));
    exports made = exports_make(world);
    assert_file_shows_violet(&made.lap);
    assert_file_shows_violet(&made.race);
    exports_free(&made);
    sim_destroy(world);
}
END_TEST

SUITE(liveries, everyone_sees_a_livery_and_it_leaves_with_its_driver,
      a_livery_out_of_range_is_refused_or_is_no_choice, exported_laps_and_races_keep_the_livery)
