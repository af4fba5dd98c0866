/* Rooms with classes, slipstream and pit stops, as their drivers and their database see them. */
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <chicane/strategy.h>

#define EVERY_RULE "slipstream = on\ntyre_wear = 10x\nfuel = 10x\ndamage = on\npit_stops = 1\n"

static void count_tow(sim_client *client)
{
    chicane_condition now;
    if (chicane_race_condition(client->race, chicane_race_own_car(client->race), &now) && now.tow)
        ++*(unsigned *)client->context;
}

static chicane_stint own_stint(const sim_client *client)
{
    chicane_stint stint;
    ck_assert(chicane_race_stint(client->race, chicane_race_own_car(client->race), &stint));
    return stint;
}

static void run_race_to(sim *world, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(world, world->clients[0], CHICANE_RACE, phase, 600000));
}

START_TEST(a_tow_and_a_stop_need_no_correction_at_150_ms)
{
    for (uint32_t seed = 0; seed < scenario_seeds(2); seed++) {
        test_course *made = test_course_oval(500, 70);
        sim *world = sim_create(&(sim_setup){
            .course = made,
            .seed = seed,
            .first_tick = 0U - 3000 - seed,
            .config = "[room cup]\nsessions = race 3laps\ncontact = off\nbots = 0\n" EVERY_RULE});
        unsigned towed_frames = 0;
        for (int car = 0; car < 2; car++) {
            sim_client *added = sim_add(world, &(sim_driver){.join.name = car ? "blue" : "red",
                                                             .join.snapshots_per_s = car ? 10 : 20,
                                                             .network.delay_ms = 75});
            added->on_frame = count_tow;
            added->context = &towed_frames;
        }
        run_race_to(world, CHICANE_PHASE_GRID);
        sim_run(world, 1000);
        uint32_t before[] = {sim_stats(world->clients[0]).corrections,
                             sim_stats(world->clients[1]).corrections};
        towed_frames = 0;
        run_race_to(world, CHICANE_PHASE_RESULTS);
        ck_assert_uint_gt(towed_frames, 120);
        for (int car = 0; car < 2; car++) {
            ck_assert_uint_eq(own_stint(world->clients[car]).stops, 1);
            ck_assert_uint_eq(sim_count_events(world->clients[car], CHICANE_EVENT_PIT_STOP), 2);
            ck_assert_uint_eq(sim_stats(world->clients[car]).corrections, before[car]);
        }
        ck_assert_uint_ge(sim_verify(world), 6);
        ck_assert_int_eq(sim_sql_number(world, "select count(*) from all_boards"), 0);
        sim_destroy(world);
        test_course_free(made);
    }
}
END_TEST

SUITE(strategy, a_tow_and_a_stop_need_no_correction_at_150_ms)
