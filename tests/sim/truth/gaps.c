/* Live gaps, and the events that tell of laps and finishes. */
#include <chicane/practice.h>
#include <stdio.h>
#include <string.h>

#include "tests/sim/truth/field.h"

START_TEST(gaps_are_live_from_the_first_metres_and_true_at_the_line)
{
    sim *world = field_gather_on(CUP "sessions = race 2laps", test_course_random(3, 3000, 0));
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    sim_run(world, 600);
    unsigned changes = 0;
    uint32_t gap_ms = 0;
    for (int tenth = 0; field_row(green)->laps == 0; tenth++) {
        truth_expect_rising_gaps(fan->race);
        ck_assert_uint_gt(field_row(green)->gap_ms, 0);
        changes += tenth < 100 && field_row(green)->gap_ms != gap_ms;
        gap_ms = field_row(green)->gap_ms;
        sim_run(world, 100);
    }
    ck_assert_uint_ge(changes, 25);
    int64_t at_the_line_ms = sim_sql_number(world, "select max(lap_ms) - min(lap_ms) from laps");
    ck_assert_int_gt(at_the_line_ms, 2000);
    ck_assert_int_le(llabs(at_the_line_ms - field_row(green)->gap_ms), 40);
    field_leave(world);
}
END_TEST

START_TEST(a_car_that_stops_falls_laps_down_and_a_leader_that_retires_hands_over)
{
    sim *world = field_gather(CUP "sessions = race 9laps");
    field_await_lap(world, green, 1);
    uint32_t interval_ms = field_row(green)->gap_ms - field_row(blue)->gap_ms;
    chicane_client_disconnect(red->sdk);
    sim_run(world, 400);
    ck_assert_str_eq(field_order(), "blue green red");
    ck_assert_uint_eq(field_row(blue)->gap_ms, 0);
    ck_assert_int_le(abs((int)(field_row(green)->gap_ms - interval_ms)), 300);

    truth_park(green);
    sim_run(world, 4000);
    uint32_t gap_ms = field_row(green)->gap_ms;
    sim_run(world, 2000);
    ck_assert_int_le(abs((int)(field_row(green)->gap_ms - gap_ms) - 2000), 300);
    field_await_lap(world, blue, 4);
    ck_assert_uint_eq(field_row(green)->laps_behind, 2);
    ck_assert_uint_eq(field_row(red)->laps_behind, 2);
    truth_expect_agreement(world);
    field_leave(world);
}
END_TEST

START_TEST(offline_gaps_stay_small_and_rising)
{
    chicane_practice_config config = {.rivals = 7, .skill = 80, .laps = 3};
    for (unsigned i = 0; chicane_builtin_course(i, &config.course); i++)
        if (strcmp(config.course.name, "club") == 0)
            break;
    size_t bytes = chicane_practice_bytes(CHICANE_MAX_COURSE_M);
    void *memory = malloc(bytes);
    for (config.seed = 10; config.seed < 16; config.seed++) {
        chicane_practice *practice;
        ck_assert_int_eq(chicane_practice_init(memory, bytes, &config, &practice), CHICANE_OK);
        chicane_race *race = chicane_practice_race(practice);
        chicane_pilot_engage(race, 80, config.seed);
        uint32_t widest_ms = 0;
        for (int tick = 0; tick < 6000; tick++) {
            chicane_practice_step(practice, 1);
            truth_expect_rising_gaps(race);
            uint32_t gap_ms = chicane_race_standing(race, 7)->gap_ms;
            widest_ms = gap_ms > widest_ms ? gap_ms : widest_ms;
        }
        ck_assert_msg(widest_ms > 1000 && widest_ms < 15000, "%u ms", widest_ms);
        ck_assert_int_eq(chicane_race_standing(race, 7)->status, CHICANE_FINISHED);
    }
    free(memory);
}
END_TEST

START_TEST(a_spectator_hears_of_a_lap_before_its_driver_leaves)
{
    sim *world = field_gather("[room a]\ncontact = off\n");
    sim_client *drivers[] = {red, blue, green};
    for (int i = 0; i < 3; i++) {
        if (!sim_count_events(drivers[i], CHICANE_EVENT_LAP_SAVED))
            ck_assert_ptr_nonnull(
                sim_run_until_event(world, drivers[i], CHICANE_EVENT_LAP_SAVED, 30000));
        chicane_client_disconnect(drivers[i]->sdk);
    }
    sim_run(world, 1000);
    unsigned lapped = 0, left = 0;
    for (const chicane_event *event = fan->events; event < fan->events + fan->event_count;
         event++) {
        lapped |= event->type == CHICANE_EVENT_LAP ? 1U << event->car : 0;
        left |= event->type == CHICANE_EVENT_CAR_LEFT ? 1U << event->car : 0;
        ck_assert_uint_eq(left & ~lapped, 0);
    }
    ck_assert_uint_eq(left, 7);
    field_leave(world);
}
END_TEST

static void expect_finishes_in_order(sim *world, size_t first_event, const char *stored_sql)
{
    char told[2048] = "", *end = told;
    for (size_t i = first_event; i < fan->event_count; i++)
        if (fan->events[i].type == CHICANE_EVENT_FINISHED)
            end += sprintf(end, "%u|%s|%u\n", fan->events[i].code, fan->events[i].name,
                           fan->events[i].time_ms);
    ck_assert_uint_gt(strlen(told), 24 * 10);
    ck_assert_str_eq(told, sim_sql_text(world, stored_sql));
}

START_TEST(a_spectator_hears_of_every_finish_in_order_with_its_time)
{
    sim *world = field_gather_on("[room a]\nsessions = qualifying 40s, race 2laps\ncars = 24\n"
                                 "bots = 21\ncontact = off",
                                 test_course_oval(150, 40));
    field_await(world, CHICANE_QUALIFYING, CHICANE_PHASE_RESULTS);
    expect_finishes_in_order(world, 0,
                             "select position, driver, best_lap_ms from qualifying_results");
    size_t first_event = fan->event_count;
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    truth_command(world, "penalty 1 red 3");
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RESULTS);
    expect_finishes_in_order(world, first_event,
                             "select position, driver, total_ms from race_results");
    field_leave(world);
}
END_TEST

SUITE(gaps, gaps_are_live_from_the_first_metres_and_true_at_the_line,
      a_car_that_stops_falls_laps_down_and_a_leader_that_retires_hands_over,
      offline_gaps_stay_small_and_rising, a_spectator_hears_of_a_lap_before_its_driver_leaves,
      a_spectator_hears_of_every_finish_in_order_with_its_time)
