/* A championship's points, and what stewards and private rooms do to them. */
#include <chicane/strategy.h>

#include "tests/sim/championship/cup.h"

START_TEST(new_points_change_provisional_races_and_never_a_final_one)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n");
    run_weekend();
    run_weekend();
    must(world, "final 1");
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP "points = 30 20 10\n");
    assert_sql(world, TABLE, "red|33\nblue|22\ngreen|11\n");
    must(world, "reopen 1");
    assert_sql(world, TABLE, "red|60\nblue|40\ngreen|20\n");
    must(world, "abandon 1");
    assert_sql(world, "select distinct round, race_id from race_points", "1|2\n");
    must(world, "reopen 1");
    assert_sql(world, "select distinct round, race_id from race_points", "1|1\n2|2\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_page_of_scores_is_that_part_of_the_whole_list)
{
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    sim_reload(world,
               "[room league]\nsessions = race 1lap\nresults = 2s\nchampionship = a\n" ON_CALL CUP
               "[championship a]\n");
    run_weekend();
    json_t *whole = listing_rows(world->db, LISTING_SCORES, &(listing_filter){0});
    ck_assert_uint_eq(json_array_size(whole), 9);
    for (size_t offset = 0; offset < 11; offset++) {
        json_t *page =
            listing_rows(world->db, LISTING_SCORES, &(listing_filter){.offset = (int64_t)offset});
        ck_assert_uint_eq(json_array_size(page), offset < 9 ? 9 - offset : 0);
        ck_assert(offset >= 9 ||
                  json_equal(json_array_get(page, 0), json_array_get(whole, offset)));
        json_decref(page);
    }
    json_decref(whole);
    sim_destroy(world);
}
END_TEST

START_TEST(a_drivers_counts_follow_the_stewards)
{
    static const char *const decisions[] = {"sync",      "penalty 1 red 60", "disqualify 2 blue",
                                            "abandon 1", "reopen 1",         "final 2"};
    begin(ROOM("race 1lap") ON_CALL CUP);
    run_weekend();
    run_weekend();
    for (size_t i = 0; i < sizeof decisions / sizeof *decisions; i++) {
        char kept[128];
        must(world, decisions[i]);
        snprintf(kept, sizeof kept, "%s",
                 sim_sql_text(world, "select name, laps, races, wins, podiums from careers join "
                                     "drivers using (driver_id) order by 1"));
        assert_sql(
            world,
            "select driver, (select count(*) from lap_times l where l.driver = r.driver), "
            "count(*), "
            "sum(classified and position = 1), sum(classified) from race_results r group by 1",
            kept);
        assert_sql(world,
                   "select count(*), sum(races) = (select count(*) from race_results) from ratings",
                   "3|1\n");
    }
    sim_destroy(world);
}
END_TEST

START_TEST(pole_is_paid_once_and_follows_the_stewards)
{
    begin(ROOM("qualifying 10s, race 1lap, second") ON_CALL CUP
          "points = 0\npole = 5\n[session second]\nrun = race 1lap\ngrid = qualifying\n");
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    run_race();
    must(world, "penalty 1 red 60");
    run_race();
    assert_sql(world, GRID, "red blue green\n");
    assert_sql(world, "select race_id, driver, points from race_points where pole", "1|red|5\n");
    must(world, "abandon 1");
    assert_sql(world, "select race_id, driver, points from race_points where pole", "2|red|5\n");
    must(world, "final 2");
    must(world, "reopen 1");
    assert_sql(world, "select sum(points) from race_points", "5\n");
    must(world, "reopen 2");
    char line[32];
    snprintf(line, sizeof line, "void %d",
             (int)sim_sql_number(world, "select lap_id from lap_times where driver = 'red'"));
    must(world, line);
    assert_sql(world, "select race_id, driver, points from race_points where pole", "1|blue|5\n");
    sim_destroy(world);
}
END_TEST

START_TEST(pole_is_paid_to_a_driver_who_does_not_start)
{
    begin(ROOM("qualifying 10s, race 1lap") ON_CALL CUP "points = 3 2\npole = 1\n");
    must(world, "next league");
    run_until(CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    chicane_client_disconnect(red->sdk);
    run_race();
    assert_sql(world, "select driver, points, races from standings",
               "blue|3|1\ngreen|2|1\nred|1|0\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_grid_drop_lasts_through_restarts_until_a_race_stands)
{
    begin(ROOM("qualifying 10s, race 1lap") ON_CALL CUP);
    run_weekend();
    must(world, "grid-drop Cup red 3 crashed // and was rude");
    must(world, "grid-drop cup RED -2");
    must_refuse(world, "grid-drop Cup red -2", "only 1 places");
    sim_run(world, 200);
    ck_assert(was_told(blue, "red gets a 3-place grid drop: crashed") && !was_told(blue, "rude"));
    restart_server();
    must(world, "next league");
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    must(world, "restart league");
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
    assert_sql(world, GRID, "blue red green\n");
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
    run_weekend();
    assert_sql(world, GRID, "red blue green\n");
    sim_destroy(world);
}
END_TEST

START_TEST(stewards_points_and_reasons_are_public_up_to_a_private_note)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n[team Ants]\ndrivers = red, green\n");
    run_weekend();
    ck_assert_str_eq(must(world, "points Cup red -2 see https://a.example //second offence"),
                     "red: -2 points in Cup, now on 1");
    must(world, "points Cup ants +1");
    must(world, "warn Cup green // quietly");
    must_refuse(world, "points Cup red 1.5", "whole number");
    must_refuse(world, "points Cup nobody 1", "no driver or team named nobody");
    must_refuse(world, "warn Plate red", "no championship named Plate");
    assert_sql(world, TABLE, "blue|2\nred|1\ngreen|1\n");
    assert_sql(world, "select team, points, drivers from team_standings", "Ants|5|green, red\n");
    assert_sql(world,
               "select action, driver, team, what, reason from stewards_decisions order by log_id",
               "points|red||-2 points|see https://a.example\npoints||Ants|+1 point|\n"
               "warn|green||a warning|\n");
    assert_sql(world, "select warnings from entry_lists where driver = 'green'", "1\n");
    ck_assert_uint_eq(count_public(LISTING_DECISIONS), 3);
    sim_destroy(world);
}
END_TEST

START_TEST(a_private_rooms_season_is_in_no_public_listing)
{
    static const listing_kind kinds[] = {
        LISTING_STANDINGS,  LISTING_SCORES,    LISTING_TEAMS,
        LISTING_ENTRIES,    LISTING_CALENDAR,  LISTING_ROUNDS,
        LISTING_QUALIFYING, LISTING_DECISIONS, LISTING_CHAMPIONSHIPS};
#define REST                                                                                       \
    CUP "[team Ants]\ndrivers = red\n" ROUND("A", "1", DAY("03")) ROUND("B", "2", DAY("04"))
    begin(ROOM("qualifying 10s, race 1lap") REST);
    run_weekend();
    must(world, "warn Cup red");
    must(world, "penalty 1 red 1");
    must(world, "void 1");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        ck_assert_uint_gt(count_public(kinds[i]), 0);
    sim_reload(world, ROOM("qualifying 10s, race 1lap") "public = off\n" REST);
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        ck_assert_uint_eq(count_public(kinds[i]), 0);
    sim_destroy(world);
}
END_TEST

START_TEST(the_first_teams_take_past_points_and_later_changes_leave_them)
{
    begin(ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n");
    run_weekend();
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP
               "points = 3 2 1\n"
               "[team Ants]\ndrivers = red\ncolour = #ff8010\n[team Bees]\ndrivers = green\n"
               "[team Typo]\n");
    assert_sql(world, "select team, points, colour from team_standings",
               "Ants|3|#ff8010\nBees|1|\nTypo|0|\n");
    run_weekend();
    ck_assert_uint_eq(chicane_race_livery(green->race, chicane_race_own_car(red->race)).colour, 6);
    sim_reload(world, ROOM("race 2laps") ON_CALL CUP "points = 3 2 1\n"
                                                     "[team Bees]\ndrivers = red, blue\n");
    run_weekend();
    assert_sql(world, "select team, points from team_standings", "Bees|7\nAnts|6\n");
    sim_destroy(world);
}
END_TEST

START_TEST(stewards_points_count_in_one_class)
{
#define CLASSES(cars)                                                                              \
    ROOM("race 1lap")                                                                              \
    ON_CALL "car = " cars "\n" CUP "points = 10 6 4\n"                                             \
            "[team Ants]\ndrivers = red, blue\n"
    begin(CLASSES("touring, prototype"));
    must(world, "points Cup Ants 100");
    chicane_race_set_car(red->race, CHICANE_PROTOTYPE);
    sim_run(world, 500);
    run_weekend();
    must(world, "points Cup red -1");
    chicane_race_set_car(red->race, CHICANE_TOURING);
    sim_run(world, 500);
    run_weekend();
    ck_assert_str_eq(must(world, "points Cup red -2"), "red: -2 touring points in Cup, now on 8");
    must(world, "points Cup red/prototype -4");
    must_refuse(world, "points Cup Ants 3", "as in Ants/touring");
    must_refuse(world, "points Cup blue/prototype 3", "has not raced in the class");
    must(world, "points Cup Ants/Touring 3");
    assert_sql(world, "select class, stewards_points from standings where driver = 'red'",
               "prototype|-5\ntouring|-2\n");
    assert_sql(world, "select class, stewards_points from team_standings",
               "prototype|100\ntouring|3\n");
    must(world, "abandon 1");
    must(world, "abandon 2");
    assert_sql(world, TABLE, "red|-7\n");
    sim_destroy(world);
}
END_TEST

SUITE(championship_points, new_points_change_provisional_races_and_never_a_final_one,
      a_page_of_scores_is_that_part_of_the_whole_list, a_drivers_counts_follow_the_stewards,
      pole_is_paid_once_and_follows_the_stewards, pole_is_paid_to_a_driver_who_does_not_start,
      a_grid_drop_lasts_through_restarts_until_a_race_stands,
      stewards_points_and_reasons_are_public_up_to_a_private_note,
      a_private_rooms_season_is_in_no_public_listing,
      the_first_teams_take_past_points_and_later_changes_leave_them,
      stewards_points_count_in_one_class)
