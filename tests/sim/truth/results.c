/* Who is classified, and what outlives the server. */
#include <string.h>

#include "tests/sim/truth/field.h"

static void jump_the_start(sim *world, sim_client *client)
{
    field_await(world, CHICANE_RACE, CHICANE_PHASE_GRID);
    truth_floor_it(client);
    ck_assert_ptr_nonnull(sim_run_until_event(world, fan, CHICANE_EVENT_PENALTY, 8000));
    truth_drive_on(client);
}

START_TEST(a_crash_keeps_retirements_and_penalties_as_a_stop_does)
{
    standings after[2];
    for (int crash = 0; crash < 2; crash++) {
        sim *world = field_gather(CUP "sessions = race 9laps");
        jump_the_start(world, blue);
        field_await_lap(world, green, 1);
        chicane_client_disconnect(red->sdk);
        truth_command(world, "penalty 1 blue 1");
        sim_run(world, 1000);
        sim_stop_server(world, crash);
        sim_start_server(world);
        after[crash] = standings_stored(world, 1);
        ck_assert_str_eq(sim_sql_text(world, "select driver, status, points, penalty_ms from "
                                             "race_points join race_results "
                                             "using (driver, status, position) order by position"),
                         "green|unfinished|25|0\nblue|unfinished|18|6000\nred|retired|0|0\n");
        field_leave(world);
    }
    ck_assert_str_eq(after[0].text, after[1].text);
}
END_TEST

START_TEST(a_retired_car_scores_only_if_it_did_nine_tenths_of_the_distance)
{
    for (unsigned laps = 8; laps <= 9; laps++) {
        sim *world = field_gather(CUP "sessions = race 10laps");
        field_await_lap(world, blue, 1);
        truth_park(green);
        sim_run(world, laps == 8 ? 13000 : 4000);
        truth_drive_on(green);
        field_await_lap(world, blue, laps);
        chicane_client_disconnect(blue->sdk);
        field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
        truth_expect_agreement(world);
        ck_assert_str_eq(
            sim_sql_text(world, "select driver, laps, points from race_points "
                                "join race_results using (driver, position) order by position"),
            laps == 8 ? "red|10|25\ngreen|8|18\nblue|8|0\n" : "red|10|25\nblue|9|18\ngreen|9|15\n");
        field_leave(world);
    }
}
END_TEST

START_TEST(a_car_with_no_lap_is_on_no_podium)
{
    sim *world = field_gather(CUP "sessions = race 1lap\ngrace = 5s");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_GRID);
    truth_park(green);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    ck_assert_str_eq(sim_sql_text(world, "select driver, podiums, points from standings"),
                     "red|1|25\nblue|1|18\ngreen|0|0\n");
    field_leave(world);
}
END_TEST

START_TEST(the_autopilot_is_marked_in_results_and_standings)
{
    sim *world = field_gather(CUP "sessions = race 1lap\ngrace = 5s");
    truth_park(green);
    truth_park(blue);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    truth_drive_on(blue);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    static const char *const views[] = {"race_results", "race_points", "standings"};
    for (int i = 0; i < 3; i++)
        ck_assert_str_eq(truth_sql(world, "select driver, autopilot from %s", views[i]),
                         "red|1\nblue|1\ngreen|0\n");
    field_leave(world);
}
END_TEST

SUITE(results, a_crash_keeps_retirements_and_penalties_as_a_stop_does,
      a_retired_car_scores_only_if_it_did_nine_tenths_of_the_distance,
      a_car_with_no_lap_is_on_no_podium, the_autopilot_is_marked_in_results_and_standings)
