#include <stdio.h>

#include "common/math/angle.h"
#include "tests/unit/league/rig.h"

#define ROOM "[room a]\ntracks = club\ncontact = off\n"
#define RESULTS "select driver, laps, status from race_results"

static rig_driver *red, *blue, *green;

static rig *start_race(rig *self)
{
    red = rig_join(self, "red", "a");
    blue = rig_join(self, "blue", "a");
    green = rig_join(self, "green", "a");
    RIG_UNTIL(self, 30, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
    return self;
}

static void expect_results(rig *self, rig_driver *watcher, const char *expected)
{
    RIG_UNTIL(self, 700, rig_is_in(watcher, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, RESULTS), expected);
}

/* Makes a car a copy of `model`, this fraction of a tick's travel short of the line. */
static void put_before_the_line(rig_driver *driver, racer model, int32_t short_q8)
{
    room_parts *room = rig_room(driver);
    int32_t short_m_q16 = car_speed_m_s_q16(&model.car) / TICKS_PER_SECOND * short_q8 / 256;
    model.place = road_place_at(&room->track->road, -short_m_q16, model.place.offset_m_q16);
    road_point point = road_point_of(&room->track->road, &model.place);
    model.car.x_m_q16 = point.x_m_q16;
    model.car.z_m_q16 = point.z_m_q16;
    field_place(&room->cars.field, (uint32_t)driver->seat, driver->grid, &model);
    driver->brain = red->brain;
}

static bool is_about_to_finish(const rig_driver *driver)
{
    const racer *car = rig_car(driver);
    return car->lap.sector == ROAD_SECTORS - 1 && car->flags & RACER_TIMING &&
           rig_room(driver)->track->road.length_m_q16 - car->place.distance_m_q16 < 5 << 16;
}

START_TEST(a_finish_within_one_tick_goes_by_the_crossing_and_an_exact_tie_by_the_grid)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 1lap"));
    blue->top_speed_m_s = green->top_speed_m_s = 30;
    RIG_UNTIL(self, 120, is_about_to_finish(red));
    blue->top_speed_m_s = green->top_speed_m_s = 0;
    racer leader = *rig_car(red);
    put_before_the_line(red, leader, 160);
    put_before_the_line(blue, leader, 160);
    put_before_the_line(green, leader, 96);
    expect_results(self, red, "green|1|finished;red|1|finished;blue|1|finished");
    ck_assert_uint_eq(green->crossings[0] / LAP_TICK_Q12, red->crossings[0] / LAP_TICK_Q12);
    ck_assert_uint_eq(blue->crossings[0], red->crossings[0]);
    ck_assert_uint_lt(green->lap_ms[0], red->lap_ms[0]);
    ck_assert_str_eq(rig_sql(self, "select total_ms - best_lap_ms from race_results"), "0;0;0");
    ck_assert_uint_eq(red->rows[red->seat].total_ms, red->lap_ms[0]);
    ck_assert_mem_eq(red->order, ((uint8_t[]){2, 0, 1}), 3);
    rig_close(self);
}
END_TEST

START_TEST(a_lapped_car_sees_blue_and_finishes_a_lap_down_and_a_parked_one_holds_nobody_up)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 3laps"));
    blue->top_speed_m_s = 15;
    green->style = RIG_PARKS;
    expect_results(self, red, "red|3|finished;blue|2|finished;green|0|unfinished");
    ck_assert(blue->flags_seen & 1 << CHICANE__FLAG__FLAG_BLUE);
    ck_assert_uint_eq(red->flags_seen, 1 << CHICANE__FLAG__FLAG_CHEQUERED);
    ck_assert_uint_eq(red->rows[blue->seat].laps_down, 1);
    ck_assert_uint_lt((self->tick - red->session.start_tick) - blue->crossings[1] / LAP_TICK_Q12,
                      60);
    rig_close(self);
}
END_TEST

START_TEST(the_default_grace_lets_a_slow_car_finish_a_short_race_and_a_set_one_is_kept)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 1lap"));
    green->top_speed_m_s = 10;
    expect_results(self, red, "red|1|finished;blue|1|finished;green|1|finished");
    rig_close(self);

    self = start_race(rig_open(ROOM "sessions = race 1lap\ngrace = 10s"));
    green->top_speed_m_s = 10;
    expect_results(self, red, "red|1|finished;blue|1|finished;green|0|unfinished");
    ck_assert_uint_eq(
        (self->tick - red->session.start_tick - red->crossings[0] / LAP_TICK_Q12) / 60, 10);
    rig_close(self);
}
END_TEST

START_TEST(the_race_goes_on_when_its_leader_leaves)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 2laps"));
    green->top_speed_m_s = 25;
    RIG_UNTIL(self, 120, red->laps == 1);
    rig_drop(red, true);
    expect_results(self, blue, "blue|2|finished;green|2|finished;red|1|retired");
    rig_close(self);
}
END_TEST

START_TEST(a_race_that_nobody_finishes_still_ends)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 5laps"));
    blue->top_speed_m_s = 25;
    green->top_speed_m_s = 20;
    RIG_UNTIL(self, 120, green->laps == 1);
    red->style = blue->style = RIG_PARKS;
    rig_drop(green, false);
    expect_results(self, red, "red|1|unfinished;blue|1|unfinished;green|1|retired");
    rig_close(self);
}
END_TEST

START_TEST(a_race_by_time_ends_as_the_leader_next_crosses_the_line)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 50s"));
    green->top_speed_m_s = 20;
    ck_assert_uint_eq(red->session.end_tick - red->session.start_tick, 50 * 60);
    RIG_UNTIL(self, 300, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    uint64_t time_up = 50 * 60 * LAP_TICK_Q12, flag = red->crossings[red->laps - 1];
    ck_assert(red->crossings[red->laps - 2] < time_up && flag >= time_up);
    ck_assert(green->crossings[green->laps - 1] > flag);
    ck_assert(green->laps == 1 || green->crossings[green->laps - 2] < flag);
    ck_assert_str_eq(rig_sql(self, "select distinct status from race_results"), "finished");
    rig_close(self);
}
END_TEST

START_TEST(everyone_starts_on_one_tick_and_a_jump_costs_time_unless_cars_are_held)
{
    for (int held = 0; held < 2; held++) {
        rig *self = start_race(rig_open(held ? ROOM "sessions = race 1lap\njump_start = hold"
                                             : ROOM "sessions = race 1lap"));
        red->style = RIG_JUMPS_THE_START;
        ck_assert_uint_eq(red->session.start_tick, green->session.start_tick);
        RIG_UNTIL(self, 10, rig_car(green)->flags & RACER_TIMING);
        ck_assert_uint_eq(self->tick + 1, green->session.start_tick);
        RIG_UNTIL(self, 120, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
        ck_assert_str_eq(rig_sql(self, "select driver, position, penalty_ms from race_results "
                                       "where grid = 1"),
                         held ? "red|1|0" : "red|3|5000");
        rig_close(self);
    }
}
END_TEST

static void move_car(rig_driver *driver, int32_t offset_m_q16, uint16_t turn)
{
    const track_road *road = &rig_room(driver)->track->road;
    racer moved = *rig_car(driver);
    moved.place.offset_m_q16 = offset_m_q16;
    road_point point = road_point_of(road, &moved.place);
    uint16_t yaw = (uint16_t)(point.heading + turn);
    moved.car.x_m_q16 = point.x_m_q16;
    moved.car.z_m_q16 = point.z_m_q16;
    moved.car.yaw_q16 = (uint32_t)yaw << 16;
    moved.car.velocity_x_m_s_q16 = angle_sin_q16(yaw) * 30;
    moved.car.velocity_z_m_s_q16 = angle_cos_q16(yaw) * 30;
    field_place(&rig_room(driver)->cars.field, (uint32_t)driver->seat, driver->grid, &moved);
}

START_TEST(driving_the_wrong_way_and_cutting_are_penalised_and_logged)
{
    rig *self = start_race(rig_open(ROOM "sessions = race 1lap"));
    rig_run(self, 8);
    for (int tick = 0; tick < 180; tick++) {
        move_car(red, 0, 32768);
        rig_step(self);
    }
    /* Round the inside of every bend, on the grass, faster than the road allows. */
    const track_road *road = &rig_room(blue)->track->road;
    for (int tick = 0; tick < 3000 && !(green->penalties_seen & 2); tick++) {
        const road_sample *at = &road->samples[rig_car(blue)->place.sample];
        int32_t bend = at->curvature_per_m_q16, inside = (at->edge_m_q8[bend > 0] + 5 * 256) * 256;
        move_car(blue, abs(bend) < 600 ? 0 : bend > 0 ? inside : -inside, 0);
        rig_step(self);
    }
    ck_assert_uint_eq(green->penalties_seen, 1 << CHICANE__PENALTY__REASON__CUTTING |
                                                 1 << CHICANE__PENALTY__REASON__WRONG_WAY);
    RIG_UNTIL(self, 300, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select driver, min(penalty_ms, 3000) from race_results "
                                   "order by grid"),
                     "red|3000;blue|3000;green|0");
    ck_assert_str_eq(rig_sql(self, "select distinct subject from stewards_log where race_id = 1"),
                     "red;blue");
    rig_close(self);
}
END_TEST

START_TEST(qualifying_sets_the_grid_and_a_latecomer_watches_until_the_next_session)
{
    for (int reversed = 0; reversed < 2; reversed++) {
        rig *self = rig_open(reversed ? ROOM "sessions = qualifying 20s, race 1lap\ngrid = reversed"
                                      : ROOM "sessions = qualifying 20s, race 1lap");
        green = rig_join(self, "green", "");
        red = rig_join(self, "red", "");
        blue = rig_join(self, "blue", "");
        green->style = RIG_PARKS;
        red->top_speed_m_s = 30;
        RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
        ck_assert_uint_eq(blue->grid, reversed ? 2 : 1);
        ck_assert_uint_eq(red->grid, reversed ? 1 : 2);
        ck_assert_uint_eq(green->grid, 3);

        rig_driver *late = rig_join(self, "late", "");
        ck_assert(late->stage && late->role == CHICANE__SEAT__ROLE__WAITING_FOR_SESSION);
        RIG_UNTIL(self, 200, late->role == CHICANE__SEAT__ROLE__DRIVING);
        ck_assert_str_eq(rig_sql(self, "select count(*) from race_results"), "3");
        rig_close(self);
    }
}
END_TEST

START_TEST(a_crash_keeps_a_classification_from_the_saved_laps)
{
    rig *self = start_race(rig_open_lasting(ROOM "sessions = race 9laps", RIG_UNIX_S));
    red->top_speed_m_s = 20;
    green->top_speed_m_s = 25;
    RIG_UNTIL(self, 200, green->laps == 2);
    rig_restart(self, ROOM "sessions = race 1lap", true, 5);
    ck_assert_str_eq(rig_sql(self, RESULTS " where interrupted"),
                     "blue|2|unfinished;green|2|unfinished;red|1|unfinished");
    start_race(self);
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select distinct race_id from race_results"), "1;2");
    rig_close(self);
}
END_TEST

START_TEST(bots_fill_the_grid_only_while_a_person_is_there)
{
    rig *self = rig_open("");
    red = rig_join(self, "red", "race");
    blue = rig_join(self, "blue", "race");
    RIG_UNTIL(self, 200, rig_is_in(red, SESSION_RACE, ROOM_RESULTS));
    ck_assert_str_eq(rig_sql(self, "select count(*), sum(bot), min(laps) from race_results"),
                     "20|18|2");
    ck_assert_str_eq(rig_sql(self, "select distinct driver from lap_times order by 1"), "blue;red");
    RIG_UNTIL(self, 20, strcmp(red->track, import_shipped_name(1)) == 0 && red->seat >= 0);
    rig_drop(red, true);
    rig_drop(blue, true);
    ck_assert(league_is_idle(self->all));
    rig_close(self);
}
END_TEST

static void race_in_rooms(unsigned rooms, char results[2][1024])
{
    rig *self = rig_open("[room a]\nsessions = qualifying 15s, race 1lap\nbots = 3\nresults = 3s\n"
                         "[room b]\nsessions = race 2laps\nbots = 4\ntracks = club");
    rig_driver *people[2] = {0};
    for (unsigned room = 0; room < 2; room++) {
        if (rooms >> room & 1)
            people[room] = rig_join(self, room ? "blue" : "red", room ? "b" : "a");
        rig_run(self, 7);
    }
    rig_run(self, 220);
    for (unsigned room = 0; room < 2; room++)
        if (people[room])
            snprintf(results[room], sizeof results[room], "%s",
                     rig_sql(self,
                             "select started_at, position, driver, laps, total_ms, best_lap_ms, "
                             "grid from race_results where room = '%c'",
                             "ab"[room]));
    rig_close(self);
}

START_TEST(rooms_running_together_give_the_same_results_as_each_alone)
{
    char together[2][1024], alone[2][1024];
    race_in_rooms(3, together);
    race_in_rooms(1, alone);
    race_in_rooms(2, alone);
    for (int room = 0; room < 2; room++) {
        ck_assert_uint_gt(strlen(together[room]), 150);
        ck_assert_str_eq(together[room], alone[room]);
    }
}
END_TEST

START_TEST(rows_carry_gaps_within_a_lap_only_while_a_client_of_release_1_0_is_there)
{
    for (int is_old = 0; is_old <= 1; is_old++) {
        rig *self = rig_open(ROOM "sessions = race 2laps\n");
        red = rig_ask(rig_connect(self, "red"),
                      (Chicane__Join){.name = "red", .room = "a", .knows_rules = !is_old});
        blue = rig_ask(rig_connect(self, "blue"),
                       (Chicane__Join){.name = "blue", .room = "a", .knows_rules = true});
        blue->top_speed_m_s = 15;
        RIG_UNTIL(self, 30, rig_is_in(red, SESSION_RACE, ROOM_RUNNING));
        rig_run(self, 2);
        uint32_t first_gap_ms = red->rows[blue->seat].gap_ms;
        RIG_UNTIL(self, 200, red->laps == 1);
        ck_assert_int_eq(red->rows[blue->seat].gap_ms > first_gap_ms, is_old);
        rig_close(self);
    }
}
END_TEST

SUITE(races, a_finish_within_one_tick_goes_by_the_crossing_and_an_exact_tie_by_the_grid,
      a_lapped_car_sees_blue_and_finishes_a_lap_down_and_a_parked_one_holds_nobody_up,
      the_default_grace_lets_a_slow_car_finish_a_short_race_and_a_set_one_is_kept,
      rows_carry_gaps_within_a_lap_only_while_a_client_of_release_1_0_is_there,
      the_race_goes_on_when_its_leader_leaves, a_race_that_nobody_finishes_still_ends,
      a_race_by_time_ends_as_the_leader_next_crosses_the_line,
      everyone_starts_on_one_tick_and_a_jump_costs_time_unless_cars_are_held,
      driving_the_wrong_way_and_cutting_are_penalised_and_logged,
      qualifying_sets_the_grid_and_a_latecomer_watches_until_the_next_session,
      a_crash_keeps_a_classification_from_the_saved_laps,
      bots_fill_the_grid_only_while_a_person_is_there,
      rooms_running_together_give_the_same_results_as_each_alone)
