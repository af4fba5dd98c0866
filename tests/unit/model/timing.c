#include "common/math/angle.h"
#include "common/race/pose.h"
#include "common/race/time_text.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#define SECOND TICKS_PER_SECOND

static const car_controls rolling = {.throttle = 1};
static const car_controls flat_out = {.throttle = 255, .gear = 1};

static rig *oval_with(double distance_m, double offset_m, double speed_m_s, int turn)
{
    rig *self = rig_on(test_course_oval(600, 80), false);
    racer placed = rig_racer(self->road, distance_m, offset_m, speed_m_s, turn);
    field_place(&self->field, 0, 0, &placed);
    self->controls[0] = rolling;
    return self;
}

START_TEST(times_round_to_the_nearest_millisecond)
{
    ck_assert_uint_eq(lap_time_ms(6000, 0), 100000);
    ck_assert_uint_eq(lap_time_ms(1, 0), 17);
    ck_assert_uint_eq(lap_time_ms(0, 2048), 8);
    ck_assert_uint_eq(lap_time_ms(24 * 3600 * 60, 0), 86400000);
}
END_TEST

START_TEST(two_cars_in_one_tick_are_told_apart_by_their_crossing)
{
    /* At 60 m/s a tick is a metre. */
    rig *self = oval_with(-0.25, 0, 60, 0);
    racer second = rig_racer(self->road, -0.75, 0, 60, 0);
    field_place(&self->field, 1, 1, &second);
    ck_assert_uint_eq(rig_run(self, 1, 0), RACER_LAP_STARTED);
    ck_assert_double_eq_tol(self->field.racers[0].lap.time_q12, 3072, 40);
    ck_assert_double_eq_tol(self->field.racers[1].lap.time_q12, 1024, 40);
    rig_free(self);
}
END_TEST

START_TEST(sectors_add_up_to_the_lap_and_laps_to_the_race)
{
    rig *self = rig_on(test_course_random(1, 1200, 0), false);
    racer placed;
    pilot driver;
    racer_init_on_grid(&placed, self->road, 5, CAR_DEFAULT_SETUP, 1, 1, true);
    field_place(&self->field, 0, 0, &placed);
    pilot_init(&driver, PILOT_MAX_SKILL, 1);
    ck_assert_int_lt(racer_distance_m_q16(&placed, self->road), 0);
    ck_assert_uint_eq(rig_run(self, 1, 0), RACER_LAP_STARTED);

    const racer_report *report = &self->field.reports[0];
    uint32_t sectors_ms = 0;
    uint32_t laps_ms = 0;
    for (uint32_t tick = 0; self->field.racers[0].lap.completed < 3; tick++) {
        self->controls[0] = pilot_drive_in_field(&driver, &self->line, &self->field, 0);
        uint32_t events = rig_run(self, 1, 0);
        sectors_ms += events & RACER_SECTOR_DONE ? report->sector_ms : 0;
        if (!(events & RACER_LAP_DONE))
            continue;
        laps_ms += report->lap.lap_ms;
        ck_assert_uint_eq(sectors_ms, laps_ms);
        ck_assert_uint_eq(report->lap.sector_ms[2], report->sector_ms);
        ck_assert_double_eq_tol(lap_time_ms(tick, report->crossing_q12), laps_ms, 2.1);
        ck_assert_uint_eq(report->lap.faults, 0);
    }
    rig_free(self);
}
END_TEST

START_TEST(a_held_car_waits_for_the_start_with_its_engine_revving)
{
    rig *self = oval_with(0, 0, 0, 0);
    racer placed;
    racer_init_on_grid(&placed, self->road, 0, CAR_DEFAULT_SETUP, 1, 3 * SECOND, true);
    field_place(&self->field, 0, 0, &placed);
    self->controls[0] = flat_out;
    ck_assert_int_eq(rig_run_until(self, ~0U, 10 * SECOND, 0), 3 * SECOND);
    ck_assert_int_eq(self->field.racers[0].car.z_m_q16, placed.car.z_m_q16);
    ck_assert_int_eq(racer_pose_of(&self->field.racers[0], self->road).revs, 140);
    ck_assert_uint_eq(rig_run(self, 3 * SECOND, 0), 0); /* The line starts no second lap. */
    ck_assert_int_gt(racer_distance_m_q16(&self->field.racers[0], self->road), 0);
    ck_assert_uint_eq(racer_lap_ms(&self->field.racers[0]), 3000);
    rig_free(self);
}
END_TEST

START_TEST(a_jump_start_is_reported_once_and_stops_at_the_line)
{
    rig *self = oval_with(0, 0, 0, 0);
    racer placed;
    racer_init_on_grid(&placed, self->road, 0, CAR_DEFAULT_SETUP, 1, 20 * SECOND, false);
    field_place(&self->field, 0, 0, &placed);
    self->controls[0] = (car_controls){.throttle = 255, .gear = 1, .flags = CONTROL_CLUTCH};
    ck_assert_uint_eq(rig_run(self, SECOND / 2, 0), 0);
    self->controls[0] = (car_controls){.throttle = 16, .gear = 1};
    ck_assert_uint_eq(rig_run(self, SECOND / 2, 0), 0);
    ck_assert_int_eq(self->field.racers[0].car.z_m_q16, placed.car.z_m_q16);
    self->controls[0] = flat_out;
    ck_assert_uint_eq(rig_run(self, SECOND, 0), RACER_JUMPED_START);
    ck_assert_uint_eq(rig_run(self, 18 * SECOND, 0), RACER_LAP_STARTED | RACER_LAP_LOST);
    ck_assert_uint_eq(self->field.reports[0].new_faults, LAP_JUMP_START);
    ck_assert_int_lt(racer_distance_m_q16(&self->field.racers[0], self->road), to_q16(10));
    rig_free(self);
}
END_TEST

START_TEST(the_driver_is_told_in_the_tick_after_the_last_wheel_leaves)
{
    rig *self = oval_with(-1, 0, 30, 1000);
    const racer *driven = &self->field.racers[0];
    ck_assert_int_gt(rig_run_until(self, RACER_LAP_LOST, 5 * SECOND, 0), 0);
    ck_assert_double_eq_tol(from_q16(driven->place.offset_m_q16), 6.75 + 0.05, 0.05);
    ck_assert_str_eq(lap_fault_text(self->field.reports[0].new_faults), "off the track");
    ck_assert(racer_pose_of(driven, self->road).flags & POSE_ON_GRASS);
    ck_assert_uint_eq(rig_run(self, SECOND / 2, 0), 0);
    rig_free(self);
}
END_TEST

static uint32_t faults_after_run_up(double seconds)
{
    /* One tick on the grass, and then back on the road. */
    rig *self = oval_with(-20 * seconds, 6.76, 20, -300);
    racer *driven = &self->field.racers[0];
    for (int tick = 0; !(driven->flags & RACER_TIMING); tick++) {
        driven->car.velocity_z_m_s_q16 = to_q16(20);
        rig_run(self, 1, 0);
    }
    uint32_t faults = driven->lap.faults;
    rig_free(self);
    return faults;
}

START_TEST(an_incident_spoils_the_next_lap_for_five_seconds)
{
    ck_assert_uint_eq(faults_after_run_up(4.9), LAP_RUN_UP);
    ck_assert_uint_eq(faults_after_run_up(5.1), 0);
    ck_assert(lap_is_valid(LAP_RUN_UP | LAP_CONTACT) && !lap_is_for_board(LAP_RUN_UP));
}
END_TEST

/* Takes the bend of radius 80 m on the grass, `offset_m` from the centre line, and rejoins. */
static uint32_t bend_on_grass(double offset_m, uint32_t *gained_ms)
{
    rig *self = oval_with(290, 0, 0, 0);
    racer *driven = &self->field.racers[0];
    uint32_t events = 0;
    double step_m = 20 * TICK_S * 80 / (80 - offset_m);
    for (int tick = 0; tick * step_m < 250; tick++) {
        double out_m = tick * step_m < 240 ? offset_m : 0;
        driven->car = rig_racer(self->road, 305 + tick * step_m, out_m, 20, 0).car;
        driven->place =
            road_follow(self->road, driven->place.sample, driven->car.x_m_q16, driven->car.z_m_q16);
        events |= rig_run(self, 1, 0);
    }
    *gained_ms = self->field.reports[0].gained_ms;
    rig_free(self);
    return events;
}

START_TEST(a_cut_is_the_time_saved_on_the_inside_of_a_bend)
{
    /* Three radians at 6 m inside the limit save 18 m, which is 0.9 s at 20 m/s. */
    uint32_t gained_ms;
    ck_assert_uint_eq(bend_on_grass(12.75, &gained_ms), RACER_CUT);
    ck_assert_double_eq_tol(gained_ms, 900, 60);
    ck_assert_uint_eq(bend_on_grass(-12.75, &gained_ms), 0);
}
END_TEST

START_TEST(going_the_wrong_way_is_reported_after_ten_metres)
{
    rig *self = oval_with(100, 0, 20, ANGLE_HALF_TURN);
    ck_assert_int_eq(rig_run_until(self, RACER_WRONG_WAY, SECOND, 0), 31);
    ck_assert_uint_eq(rig_run(self, SECOND, 0), 0);
    rig_free(self);
}
END_TEST

START_TEST(a_reset_goes_back_to_where_the_car_left_the_road_once_a_press)
{
    rig *self = oval_with(50, 8, 30, 0);
    const racer *driven = &self->field.racers[0];
    rig_run(self, 2 * SECOND, 0);
    self->controls[0].flags = CONTROL_RESET;
    ck_assert_int_gt(rig_run_until(self, RACER_WAS_RESET, 10 * SECOND, 0), 3 * SECOND);
    ck_assert_double_eq_tol(from_q16(driven->place.distance_m_q16), 46, 0.1);
    ck_assert_double_eq_tol(from_q16(driven->place.offset_m_q16), 4, 0.1);
    ck_assert_int_eq(car_speed_m_s_q16(&driven->car), 0);
    ck_assert_uint_eq(rig_run(self, 10 * SECOND, 0), 0);
    rig_free(self);
}
END_TEST

START_TEST(a_lap_too_long_to_prove_is_lost_but_still_timed)
{
    rig *self = oval_with(-0.1, 0, 10, 0);
    self->controls[0] = (car_controls){.brake = 100};
    rig_run(self, 1, 0);
    ck_assert_int_eq(rig_run_until(self, RACER_LAP_LOST, 2 * LAP_MAX_TICKS, 0), LAP_MAX_TICKS);
    ck_assert_uint_eq(self->field.reports[0].new_faults, LAP_TOO_LONG);
    ck_assert_double_eq_tol(racer_lap_ms(&self->field.racers[0]), 1200007, 2);
    rig_free(self);
}
END_TEST

START_TEST(a_pose_gives_the_motion_along_the_course)
{
    rig *self = oval_with(50, 0, 40, 0);
    self->controls[0] = (car_controls){.steer = 60, .brake = 60};
    rig_run(self, SECOND / 2, 0);
    racer_pose before = racer_pose_of(&self->field.racers[0], self->road);
    rig_run(self, 1, 0);
    racer_pose after = racer_pose_of(&self->field.racers[0], self->road);
    ck_assert_double_eq_tol(from_q16(after.accel_m_s2_q16),
                            from_q16(after.speed_m_s_q16 - before.speed_m_s_q16) / TICK_S, 0.05);
    ck_assert_double_eq_tol(from_q16(after.turn_rad_s_q16),
                            angle_turn(before.course, after.course) / TICK_S / ANGLE_PER_RADIAN,
                            0.01);
    ck_assert(after.slip > 0 && after.pitch < 0 && after.flags == POSE_BRAKING);
    rig_free(self);
}
END_TEST

START_TEST(times_read_with_no_leading_zeros_or_always_in_minutes)
{
    static const struct {
        uint32_t time_ms;
        const char *shortest, *minutes;
    } cases[] = {{5, "0.005", "0:00.005"},
                 {59999, "59.999", "0:59.999"},
                 {60000, "1:00.000", "1:00.000"},
                 {3605006, "1:00:05.006", "60:05.006"},
                 {UINT32_MAX, "1193:02:47.295", "71582:47.295"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[TIME_TEXT_SIZE];
        time_text(cases[i].time_ms, TIME_SHORTEST, text);
        ck_assert_str_eq(text, cases[i].shortest);
        time_text(cases[i].time_ms, TIME_MINUTES, text);
        ck_assert_str_eq(text, cases[i].minutes);
    }
}
END_TEST

SUITE(timing, times_read_with_no_leading_zeros_or_always_in_minutes,
      times_round_to_the_nearest_millisecond, two_cars_in_one_tick_are_told_apart_by_their_crossing,
      sectors_add_up_to_the_lap_and_laps_to_the_race,
      a_held_car_waits_for_the_start_with_its_engine_revving,
      a_jump_start_is_reported_once_and_stops_at_the_line,
      the_driver_is_told_in_the_tick_after_the_last_wheel_leaves,
      an_incident_spoils_the_next_lap_for_five_seconds,
      a_cut_is_the_time_saved_on_the_inside_of_a_bend,
      going_the_wrong_way_is_reported_after_ten_metres,
      a_reset_goes_back_to_where_the_car_left_the_road_once_a_press,
      a_lap_too_long_to_prove_is_lost_but_still_timed, a_pose_gives_the_motion_along_the_course)
