/* What admins and stewards decide holds at once, everywhere. */
#include <stdio.h>
#include <string.h>

#include "tests/sim/truth/field.h"

#define RESULT "select driver, status from race_results"

START_TEST(a_restart_from_the_results_leaves_the_round_one_result)
{
    sim *world = field_gather(CUP "sessions = race 1lap");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(world, "restart");
    ck_assert_str_eq(sim_sql_text(world, RESULT), "");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_GRID);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    ck_assert_str_eq(sim_sql_text(world, "select round, race_id, points from race_points"),
                     "1|2|25\n1|2|18\n1|2|15\n");
    ck_assert_str_eq(sim_command(world, "reopen 1").message,
                     "race 2 was run in place of race 1: abandon that one first");
    truth_command(world, "final 2");
    ck_assert_str_eq(sim_command(world, "restart").message,
                     "the results of race 2 are final: reopen it first");
    field_leave(world);
}
END_TEST

START_TEST(the_races_of_a_weekend_share_a_round_and_are_dropped_together)
{
    sim *world = field_gather("[championship cup]\npoints = 10, 6, 4\ndrop = 1\n" FIELD_ROOM
                              "championship = cup\nsessions = race 1lap, race 1lap");
    for (int race = 0; race < 4; race++) {
        field_await(world, CHICANE_RACE, CHICANE_PHASE_GRID);
        field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    }
    truth_command(world, "disqualify 3 red");
    ck_assert_str_eq(sim_sql_text(world, "select round, points, dropped from race_points "
                                         "where driver = 'red'"),
                     "1|10|0\n1|10|0\n2|0|1\n2|10|1\n");
    field_leave(world);
}
END_TEST

#define GRID                                                                                       \
    "select name from entries join drivers using (driver_id) where race_id = %d order by grid"

START_TEST(a_void_qualifying_lap_loses_pole_during_the_session)
{
    sim *world = field_gather(CUP "sessions = qualifying 1min, race 1lap");
    field_await(world, CHICANE_QUALIFYING, CHICANE_PHASE_RUNNING);
    int64_t practice_laps = sim_sql_number(world, "select count(*) from laps");
    ck_assert(practice_laps == 0 && sim_run_until(world, sim_has_saved_lap, "red", 30000));
    truth_park(red);
    sim_run(world, 3000);
    ck_assert_str_eq(field_order(), "red blue green");
    truth_command(world, "void %d",
                  (int)sim_sql_number(world, "select lap_id from lap_times where driver = 'red'"));
    truth_expect_agreement(world);
    ck_assert_str_eq(field_order(), "blue green red");
    truth_command(world, "next");
    ck_assert_str_eq(sim_sql_text(world, "select round, position, driver, best_lap_ms is null "
                                         "from qualifying_results"),
                     "1|1|blue|0\n1|2|green|0\n1|3|red|1\n");
    ck_assert_str_eq(truth_sql(world, GRID, 1), "blue\ngreen\nred\n");

    /* And on the grid, which forms again. */
    truth_command(world, "unvoid 1");
    ck_assert_str_eq(truth_sql(world, GRID, 2), "red\nblue\ngreen\n");
    field_leave(world);
}
END_TEST

START_TEST(a_final_race_closes_its_qualifying_too)
{
    sim *world = field_gather("[championship cup]\npole = 2\n" FIELD_ROOM
                              "championship = cup\nsessions = qualifying 1min, race 1lap");
    ck_assert(sim_run_until(world, sim_has_saved_lap, "red", 40000));
    sim_run(world, 3000);
    truth_command(world, "next");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(world, "final 1");
    ck_assert_str_eq(sim_command(world, "void 1").message,
                     "the results of race 1 are final: reopen it first");
    truth_command(world, "reopen 1");
    truth_command(world, "void 1");
    ck_assert_str_eq(sim_sql_text(world, "select driver from race_points where pole"), "blue\n");
    field_leave(world);
}
END_TEST

START_TEST(a_driver_whose_key_is_revoked_in_qualifying_is_still_one_driver)
{
    sim *world = field_gather(CUP "sessions = qualifying 1min, race 1lap");
    ck_assert(sim_run_until(world, sim_has_saved_lap, "red", 40000));
    sim_run(world, 3000);
    truth_command(world, "rekey red");
    truth_command(world, "next");
    ck_assert_str_eq(sim_sql_text(world, "select driver from qualifying_results"),
                     "red\nblue\ngreen\n");
    ck_assert_int_eq(sim_sql_number(world, "select count(*) from drivers"), 3);
    field_leave(world);
}
END_TEST

START_TEST(a_penalty_or_a_disqualification_changes_the_running_order_at_once)
{
    sim *world = field_gather(CUP "sessions = race 2laps");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    sim_run(world, 8000);
    ck_assert_str_eq(field_order(), "red blue green");
    truth_command(world, "penalty 1 red 30");
    truth_expect_agreement(world);
    ck_assert_str_eq(field_order(), "blue green red");
    truth_command(world, "disqualify 1 blue");
    truth_expect_agreement(world);
    ck_assert_str_eq(field_order(), "green red blue");
    ck_assert_int_eq(sim_session(blue).flag, CHICANE_FLAG_BLACK);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_expect_agreement(world);
    ck_assert_str_eq(sim_sql_text(world, RESULT),
                     "green|finished\nred|finished\nblue|disqualified\n");
    field_leave(world);
}
END_TEST

START_TEST(a_disqualified_leader_does_not_cut_the_race_short)
{
    sim *world = field_gather(CUP "sessions = race 3laps");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    truth_park(blue);
    truth_park(green);
    truth_command(world, "disqualify 1 red");
    sim_run(world, 18000);
    truth_drive_on(blue);
    truth_drive_on(green);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_expect_agreement(world);
    ck_assert_str_eq(sim_sql_text(world, "select driver, laps from race_results"),
                     "blue|3\ngreen|3\nred|3\n");
    field_leave(world);
}
END_TEST

START_TEST(a_decision_about_one_race_sets_the_grid_of_the_next)
{
    sim *world = field_gather(CUP "sessions = race 1lap, race 1lap\ngrid = reversed");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(world, "disqualify 1 green");
    truth_command(world, "penalty 1 red 20");
    truth_expect_agreement(world);
    truth_command(world, "next");
    ck_assert_str_eq(truth_sql(world, GRID, 2), "red\nblue\ngreen\n");
    field_leave(world);
}
END_TEST

static sim *run_race(const char *config)
{
    sim *world = field_gather(config);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(world, "next");
    return world;
}

START_TEST(an_exported_race_plays_to_the_official_order)
{
    sim *world = run_race(CUP "sessions = race 2laps");
    truth_command(world, "penalty 1 red 20");
    truth_command(world, "void 2");
    standings played = standings_of_replay(world, 1), stored = standings_stored(world, 1);
    ck_assert_str_eq(played.text, stored.text);
    ck_assert_ptr_nonnull(strstr(played.text, "\n3|red|finished|2|"));
    ck_assert_int_eq(truth_verify(world, 1), AUDIT_VERIFIED);
    field_leave(world);
}
END_TEST

START_TEST(a_result_changed_by_hand_does_not_verify)
{
    static const char *const forgeries[] = {
        "update entries set position = 3 - position where position < 3",
        "update entries set penalty_ms = 100 where position = 3",
        "update entries set raced_penalty_ms = 100 where position = 3",
        "update entries set raced_penalty_ms = 100, penalty_ms = 100 where position = 3",
        "insert into decisions (race_id, grid, penalty_ms) values (1, 1, 60000)",
        "update entries set status = 'disqualified' where position = 3",
        "update entries set raced_status = 3, status = 'retired' where position = 3",
        "update entries set fastest_lap = position = 3",
        "update entries set position = null",
        "update entries set road_laps = 9 where position = 1",
        "update races set planned_laps = 1",
        "update laps set voided = 1",
        "delete from entries where position = 3"};
    sim *world = run_race(CUP "sessions = race 2laps");
    for (size_t i = 0; i < sizeof forgeries / sizeof *forgeries; i++) {
        sim_sql_text(world, "create temp table e as select * from entries; "
                            "create temp table a as select * from races");
        sim_sql_text(world, forgeries[i]);
        ck_assert_msg(truth_verify(world, 1) == AUDIT_FAILED, "%s", forgeries[i]);
        sim_sql_text(world, "delete from decisions; update laps set voided = 0; "
                            "replace into entries select * from e; drop table e; "
                            "update races set planned_laps = (select planned_laps from a); "
                            "drop table a");
        ck_assert_msg(truth_verify(world, 1) == AUDIT_VERIFIED, "%s", truth_why());
    }
    field_leave(world);
}
END_TEST

START_TEST(the_fastest_lap_goes_to_the_fastest_car_that_is_classified)
{
    static const char holders[] = "select driver from race_results where fastest_lap union all "
                                  "select driver || points from race_points where fastest_lap";
    sim *world = field_gather("[championship cup]\npoints = 10, 6\nfastest_lap = 1\n" FIELD_ROOM
                              "championship = cup\nsessions = race 3laps");
    field_await_lap(world, red, 2);
    chicane_client_disconnect(red->sdk);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(
        world, "void %d",
        (int)sim_sql_number(world,
                            "select lap_id from lap_times where driver = 'blue' and race_lap = 3"));
    ck_assert_str_eq(sim_sql_text(world, "select driver from race_results order by best_lap_ms"),
                     "red\nblue\ngreen\n");
    ck_assert_str_eq(sim_sql_text(world, holders), "blue\nblue11\n");
    truth_command(world, "disqualify 1 blue");
    ck_assert_str_eq(sim_sql_text(world, holders), "green\ngreen11\n");
    league_view *view = league_view_take(sim_league(world), LEAGUE_VIEW_PUBLIC);
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(view->rooms->drivers[i].fastest_lap, i == 0);
    free(view);
    field_leave(world);
}
END_TEST

START_TEST(a_race_ended_by_the_admin_keeps_its_order_on_the_road)
{
    sim *world = field_gather(CUP "sessions = race 9laps");
    field_await_lap(world, red, 1);
    truth_park(red);
    sim_run(world, 6000);
    ck_assert_str_eq(field_order(), "blue green red");
    truth_command(world, "next");
    ck_assert_str_eq(sim_sql_text(world, "select driver, laps, gap_ms > 0 from race_results"),
                     "blue|1|0\ngreen|1|1\nred|1|1\n");
    ck_assert_msg(truth_verify(world, 1) == AUDIT_VERIFIED, "%s", truth_why());
    truth_command(world, "penalty 1 blue 60");
    ck_assert_str_eq(sim_sql_text(world, "select driver from race_results"), "green\nred\nblue\n");
    field_leave(world);
}
END_TEST

START_TEST(a_disqualified_car_with_more_laps_than_the_winner_has_no_gap)
{
    sim *world = field_gather(CUP "sessions = race 2laps\ngrace = 5s");
    field_await_lap(world, green, 1);
    truth_park(blue);
    truth_park(green);
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    truth_command(world, "disqualify 1 red");
    truth_expect_agreement(world);
    ck_assert_str_eq(sim_sql_text(world, "select driver, laps, laps_down, gap_ms is null "
                                         "from race_results"),
                     "blue|1|0|0\ngreen|1|0|0\nred|2|0|1\n");
    field_leave(world);
}
END_TEST

START_TEST(a_grid_is_set_for_the_copy_that_was_named)
{
    sim *world = sim_create(&(sim_setup){
        .config = "[room a]\nsessions = race 1lap\nwait = admin\ncars = 2\ncopies = 2"});
    static const char *const names[] = {"red", "blue", "green", "white"};
    for (int i = 0; i < 4; i++) {
        sim_add(world, &(sim_driver){.join.name = names[i]});
        sim_run(world, 500);
    }
    truth_command(world, "grid a#2 blue white");
    truth_command(world, "next a#1");
    truth_command(world, "next a#2");
    ck_assert_str_eq(truth_sql(world, GRID, 1), "red\nblue\n");
    ck_assert_str_eq(truth_sql(world, GRID, 2), "white\ngreen\n");
    ck_assert_str_eq(sim_command(world, "grid a#3 red").message, "a has no copy 3");
    sim_destroy(world);
}
END_TEST

SUITE(stewards, a_restart_from_the_results_leaves_the_round_one_result,
      the_races_of_a_weekend_share_a_round_and_are_dropped_together,
      a_void_qualifying_lap_loses_pole_during_the_session, a_final_race_closes_its_qualifying_too,
      a_driver_whose_key_is_revoked_in_qualifying_is_still_one_driver,
      a_penalty_or_a_disqualification_changes_the_running_order_at_once,
      a_disqualified_leader_does_not_cut_the_race_short,
      a_decision_about_one_race_sets_the_grid_of_the_next,
      an_exported_race_plays_to_the_official_order, a_result_changed_by_hand_does_not_verify,
      the_fastest_lap_goes_to_the_fastest_car_that_is_classified,
      a_race_ended_by_the_admin_keeps_its_order_on_the_road,
      a_disqualified_car_with_more_laps_than_the_winner_has_no_gap,
      a_grid_is_set_for_the_copy_that_was_named)
