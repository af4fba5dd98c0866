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
    uint32_t untouched = 0;
    for (uint32_t seed = 0; seed < scenario_seeds(3); seed++) {
        test_course *made = test_course_oval(500, 70);
        sim *world = sim_create(
            &(sim_setup){.course = made,
                         .seed = seed,
                         .first_tick = 0U - 3000 - seed,
                         .config = "[room cup]\nsessions = race 3laps\nbots = 0\n" EVERY_RULE});
        unsigned towed_frames = 0;
        for (int car = 0; car < 2; car++) {
            sim_client *added = sim_add(world, &(sim_driver){.join.name = car ? "blue" : "red",
                                                             .join.snapshots_per_s = car ? 10 : 20,
                                                             .skill = car ? 85 : 90,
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
            if (scenario_count_events(world, CHICANE_EVENT_CONTACT) == 0) {
                untouched++;
                ck_assert_uint_eq(sim_stats(world->clients[car]).corrections, before[car]);
            }
        }
        ck_assert_uint_ge(sim_verify(world), 6);
        ck_assert_int_eq(sim_sql_number(world, "select count(*) from all_boards"), 0);
        sim_destroy(world);
        test_course_free(made);
    }
    ck_assert_uint_ge(untouched, scenario_seeds(3));
}
END_TEST

static sim_client *add_in(sim *world, const char *name, chicane_car_kind kind)
{
    sim_client *added = sim_add(world, &(sim_driver){.join.name = name});
    chicane_race_set_car(added->race, kind);
    return added;
}

START_TEST(each_class_has_its_own_grid_positions_and_points)
{
    sim *world = sim_create(&(sim_setup){
        .config = "[room cup]\nsessions = qualifying 1min, race 4laps\ncar = touring, prototype\n"
                  "championship = Cup\n" EVERY_RULE "[championship Cup]\npoints = 10, 6\n"});
    sim_client *slow = add_in(world, "slow", CHICANE_TOURING);
    add_in(world, "fast", CHICANE_PROTOTYPE);
    sim_client *late = add_in(world, "late", CHICANE_REVS);
    chicane_pilot_engage(late->race, 10, 1);
    ck_assert(sim_run_until_phase(world, slow, CHICANE_QUALIFYING, CHICANE_PHASE_RUNNING, 120000));
    chicane_race_set_car(slow->race, CHICANE_PROTOTYPE);
    run_race_to(world, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    ck_assert_str_eq(
        sim_sql_text(world,
                     "select driver, car, grid, class_position, points, stops from race_results "
                     "join race_points using (driver) order by race_results.position"),
        "fast|prototype|1|1|10|1\nslow|touring|2|1|10|1\nlate|touring|3|2|6|1\n");
    ck_assert_str_eq(sim_sql_text(world, "select class, position, driver from standings"),
                     "prototype|1|fast\ntouring|1|slow\ntouring|2|late\n");
    ck_assert_uint_eq(own_stint(late).class_position, 2);
    ck_assert_int_eq(sim_sql_number(world, "select lane_ms from pit_stops where driver = 'late'"),
                     own_stint(late).last_lane_ms);
    ck_assert_uint_gt(sim_verify(world), 10);
    sim_destroy(world);
}
END_TEST

static sim *two_in_each_class(const char *config)
{
    sim *world = sim_create(&(sim_setup){.config = config});
    add_in(world, "p1", CHICANE_PROTOTYPE);
    chicane_pilot_engage(add_in(world, "p2", CHICANE_PROTOTYPE)->race, 10, 1);
    add_in(world, "t1", CHICANE_TOURING);
    chicane_pilot_engage(add_in(world, "t2", CHICANE_TOURING)->race, 10, 1);
    run_race_to(world, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    return world;
}

START_TEST(a_reversed_grid_turns_round_the_top_of_each_class)
{
    sim *world = two_in_each_class("[room r]\nsessions = qualifying 1min, race 1laps\n"
                                   "car = touring, prototype\ngrid = reversed 2\ncontact = off\n");
    ck_assert_str_eq(sim_sql_text(world, "select driver from race_results order by grid"),
                     "p2\np1\nt2\nt1\n");
    sim_destroy(world);
}
END_TEST

START_TEST(skill_is_won_and_lost_within_a_class)
{
    sim *world = two_in_each_class(
        "[room r]\nsessions = race 3laps\ncar = touring, prototype\ncontact = off\n");
    /* Between two newcomers, Glicko moves each by 162. */
    ck_assert_str_eq(sim_sql_text(world, "select driver, skill from ratings order by driver"),
                     "p1|1662\np2|1338\nt1|1662\nt2|1338\n");
    sim_destroy(world);
}
END_TEST

static bool is_in_its_box(sim *world, void *context)
{
    (void)world;
    const sim_client *client = context;
    chicane_condition now;
    return chicane_race_condition(client->race, chicane_race_own_car(client->race), &now) &&
           now.pit == CHICANE_PIT_STOPPED;
}

START_TEST(a_driver_who_drops_out_in_the_box_comes_back_to_the_same_race)
{
    sim *world = sim_create(&(sim_setup){
        .config = "[room r]\nsessions = race 3laps\ncar = revs, touring\n" EVERY_RULE});
    sim_client *red = add_in(world, "red", CHICANE_TOURING);
    run_race_to(world, CHICANE_PHASE_RUNNING);
    chicane_race_order_pit(
        red->race,
        &(chicane_pit_order){.call = CHICANE_PIT_STOP, .tyres = CHICANE_HARD, .fuel_percent = 100});
    ck_assert(sim_run_until(world, is_in_its_box, red, 120000));
    sim_kill(red);
    sim_run(world, 25000);
    sim_restart(red);
    run_race_to(world, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    ck_assert_str_eq(sim_sql_text(world, "select car, laps, stops, penalty_ms from race_results"),
                     "touring|3|1|0\n");
    ck_assert_str_eq(sim_sql_text(world, "select old_tyres, tyres from pit_stops"), "soft|hard\n");
    ck_assert_uint_eq(sim_verify(world), 3);
    sim_destroy(world);
}
END_TEST

START_TEST(each_car_has_its_own_board)
{
    sim *world =
        sim_create(&(sim_setup){.config = "[room r]\ncar = revs, touring\ncontact = off\n"});
    add_in(world, "red", CHICANE_REVS);
    sim_client *blue = add_in(world, "blue", CHICANE_TOURING);
    sim_run(world, 70000);
    ck_assert_str_eq(sim_sql_text(world, "select driver from leaderboard"), "red\n");
    ck_assert_str_eq(sim_sql_text(world, "select car, rank, driver from all_boards"),
                     "revs|1|red\ntouring|1|blue\n");
    chicane_client_request_board(blue->sdk, 1);
    ck_assert_ptr_nonnull(sim_run_until_event(world, blue, CHICANE_EVENT_BOARD, 5000));
    ck_assert_str_eq(chicane_client_board(blue->sdk)->rows[0].driver, "blue");
    ck_assert_uint_gt(sim_verify(world), 2);
    sim_destroy(world);
}
END_TEST

static void stay_out(sim_client *client)
{
    if (chicane_race_pit_order(client->race).call)
        chicane_race_order_pit(client->race, &(chicane_pit_order){.call = CHICANE_STAY_OUT});
}

START_TEST(a_stop_that_is_not_made_costs_a_minute_which_verify_derives)
{
    sim *world =
        sim_create(&(sim_setup){.config = "[room r]\nsessions = race 2laps\npit_stops = 1\n"});
    sim_client *red = add_in(world, "red", CHICANE_REVS);
    red->on_frame = stay_out;
    run_race_to(world, CHICANE_PHASE_RESULTS);
    sim_run(world, 500);
    ck_assert_str_eq(sim_sql_text(world, "select penalty_ms, stops from race_results"),
                     "60000|0\n");
    ck_assert_str_eq(sim_last_event(red, CHICANE_EVENT_PENALTY)->text, "required stop not made");
    ck_assert_uint_ge(sim_verify(world), 2);
    sim_destroy(world);
}
END_TEST

START_TEST(a_reload_that_changes_the_rules_restarts_practice_under_them)
{
    sim *world = sim_create(&(sim_setup){.config = "[room r]\n"});
    sim_client *red = add_in(world, "red", CHICANE_TOURING);
    sim_run(world, 3000);
    ck_assert_int_eq(own_stint(red).kind, CHICANE_REVS);
    sim_reload(world, "[room r]\ncar = touring\ntyre_wear = on\n");
    sim_run(world, 3000);
    chicane_condition now;
    ck_assert(chicane_race_condition(red->race, chicane_race_own_car(red->race), &now));
    ck_assert_int_eq(now.tyres, CHICANE_MEDIUM);
    ck_assert_int_eq(own_stint(red).kind, CHICANE_TOURING);
    sim_destroy(world);
}
END_TEST

SUITE(strategy, a_reload_that_changes_the_rules_restarts_practice_under_them,
      each_class_has_its_own_grid_positions_and_points, each_car_has_its_own_board,
      a_reversed_grid_turns_round_the_top_of_each_class, skill_is_won_and_lost_within_a_class,
      a_driver_who_drops_out_in_the_box_comes_back_to_the_same_race,
      a_stop_that_is_not_made_costs_a_minute_which_verify_derives,
      a_tow_and_a_stop_need_no_correction_at_150_ms)
