#include "tests/support/suite.h"
#include "tests/unit/model/plane.h"

#define SECOND TICKS_PER_SECOND

START_TEST(steering_follows_a_square_law_and_inverts)
{
    ck_assert_int_eq(controls_wheel_angle_rad_q16(256), 9316);
    ck_assert_int_eq(controls_wheel_angle_rad_q16(-511), -37118);
    for (int32_t steer = 8; steer <= CONTROL_MAX_STEER; steer++)
        ck_assert_int_eq(controls_steer_for(controls_wheel_angle_rad_q16(-steer)), -steer);
    ck_assert_int_eq(controls_steer_for(INT32_MIN), -CONTROL_MAX_STEER);
}
END_TEST

START_TEST(stopping_in_gear_stalls_unless_the_clutch_is_in)
{
    car_state stalled = plane_car(CAR_DEFAULT_SETUP, 10, 1);
    car_state running = stalled;
    plane_drive(&stalled, (car_controls){.brake = 200, .gear = 1}, TARMAC, 2 * SECOND);
    plane_drive(&running, (car_controls){.brake = 200, .gear = 1, .flags = CONTROL_CLUTCH}, TARMAC,
                2 * SECOND);
    ck_assert_int_eq(stalled.engine, CAR_ENGINE_OFF);
    ck_assert_int_eq(running.revs_q8, CAR_IDLE_REVS << 8);

    plane_drive(&stalled, (car_controls){.throttle = 255, .gear = 1}, TARMAC, SECOND);
    ck_assert_int_eq(car_speed_m_s_q16(&stalled), 0);
    plane_drive(&stalled, (car_controls){.throttle = 255, .gear = 1, .flags = CONTROL_STARTER},
                TARMAC, 5 * SECOND);
    ck_assert_double_gt(plane_speed_m_s(&stalled), 10);
}
END_TEST

START_TEST(a_rolling_car_bump_starts_in_gear_only)
{
    car_state car = plane_car(CAR_DEFAULT_SETUP, 15, CONTROL_NEUTRAL);
    car.engine = CAR_ENGINE_OFF;
    plane_drive(&car, (car_controls){0}, TARMAC, SECOND);
    ck_assert_int_eq(car.engine, CAR_ENGINE_OFF);
    plane_drive(&car, (car_controls){.gear = 2}, TARMAC, 7);
    ck_assert_int_eq(car.engine, CAR_ENGINE_ON);
}
END_TEST

START_TEST(a_change_of_gear_cuts_the_drive_for_six_ticks)
{
    car_state car = plane_car(CAR_DEFAULT_SETUP, 30, 1);
    car_controls second = {.throttle = 255, .gear = 2};
    plane_drive(&car, second, TARMAC, 6);
    ck_assert_int_lt(car.accel_z_m_s2_q8, 0);
    plane_drive(&car, second, TARMAC, 1);
    ck_assert_int_gt(car.accel_z_m_s2_q8, 0);
    /* 31 m/s is 38.08 units, and the ratio 66 / 32. */
    ck_assert_int_eq(car_revs_at(CAR_DEFAULT_SETUP, 2, to_q16(31)), 78);
}
END_TEST

START_TEST(full_power_on_grass_spins_the_rear_wheels)
{
    car_state car = plane_car(CAR_DEFAULT_SETUP, 15, 1);
    car.velocity_x_m_s_q16 = to_q16(0.2);
    plane_drive(&car, (car_controls){.throttle = 255, .gear = 1},
                (car_ground){.surface = CAR_ON_GRASS}, 1);
    ck_assert_int_gt(car.skid_ticks[CAR_REAR], 0);
    ck_assert_int_eq(car.skid_ticks[CAR_FRONT], 0);
    ck_assert_int_gt(car.bump, 0);
    /* Only the front resists the drift, so the car turns away from it. */
    ck_assert_int_lt(car.yaw_rate_rad_s_q16, 0);
}
END_TEST

START_TEST(full_brakes_hold_in_a_straight_line_and_lock_in_a_bend)
{
    car_state straight = plane_car(CAR_DEFAULT_SETUP, 50, 5);
    car_state turning = straight;
    plane_drive(&straight, (car_controls){.brake = 250, .gear = 5}, TARMAC, SECOND / 2);
    plane_drive(&turning, (car_controls){.steer = 90, .brake = 250, .gear = 5}, TARMAC, SECOND / 2);
    ck_assert_int_eq(straight.skid_ticks[CAR_FRONT] + straight.skid_ticks[CAR_REAR], 0);
    ck_assert_int_gt(turning.skid_ticks[CAR_REAR], 0);
}
END_TEST

START_TEST(braking_moves_grip_to_the_front)
{
    /* Sliding sideways with even wings, any difference in grip turns the car. */
    car_state coasting = plane_car(CAR_DEFAULT_SETUP, 40, CONTROL_NEUTRAL);
    coasting.velocity_x_m_s_q16 = to_q16(10);
    car_state braking = coasting;
    plane_drive(&coasting, (car_controls){0}, TARMAC, 5);
    plane_drive(&braking, (car_controls){.brake = 150}, TARMAC, 5);
    ck_assert_int_eq(coasting.yaw_rate_rad_s_q16, 0);
    ck_assert_int_lt(braking.yaw_rate_rad_s_q16, -to_q16(0.02));
}
END_TEST

START_TEST(a_slope_pulls_with_its_share_of_gravity_and_brakes_hold_on_it)
{
    const car_ground uphill = {.rise_z_q14 = 1638}; /* One in ten. */
    car_state level = plane_car(CAR_DEFAULT_SETUP, 30, 3);
    car_state climbing = level;
    plane_drive(&level, (car_controls){.throttle = 100, .gear = 3}, TARMAC, 6);
    plane_drive(&climbing, (car_controls){.throttle = 100, .gear = 3}, uphill, 6);
    ck_assert_double_eq_tol(plane_speed_m_s(&level) - plane_speed_m_s(&climbing), 0.098, 0.002);

    car_state parked = plane_car(CAR_DEFAULT_SETUP, 0, CONTROL_NEUTRAL);
    plane_drive(&parked, (car_controls){.brake = 100}, uphill, 10 * SECOND);
    ck_assert_int_eq(parked.z_m_q16, 0);
    plane_drive(&parked, (car_controls){0}, uphill, 10 * SECOND);
    ck_assert_int_lt(parked.z_m_q16, -to_q16(1));
}
END_TEST

START_TEST(a_kerb_costs_a_sixteenth_of_the_grip)
{
    car_state tarmac = plane_car(CAR_DEFAULT_SETUP, 0, CONTROL_NEUTRAL);
    tarmac.velocity_x_m_s_q16 = to_q16(5);
    car_state kerb = tarmac;
    plane_drive(&tarmac, (car_controls){0}, TARMAC, 1);
    plane_drive(&kerb, (car_controls){0}, (car_ground){.surface = CAR_ON_KERB}, 1);
    ck_assert_double_eq_tol((double)kerb.accel_x_m_s2_q8 / tarmac.accel_x_m_s2_q8, 0.9375, 0.002);
}
END_TEST

START_TEST(a_verge_struck_sideways_throws_the_car_up_and_it_lands)
{
    car_state car = plane_car(CAR_DEFAULT_SETUP, 40, 4);
    car_state brushing = car;
    car_ground verge = {.surface = CAR_HALF_ON_GRASS, .crossing_m_s_q16 = to_q16(5)};
    plane_drive(&brushing, (car_controls){.gear = 4}, verge, 10);
    ck_assert_int_eq(brushing.height_m_q16, 0);
    verge.crossing_m_s_q16 = to_q16(-12);
    plane_drive(&car, (car_controls){.brake = 255, .gear = 4}, verge, 30);
    ck_assert_double_eq_tol(from_q16(car.height_m_q16), 1.23, 0.05); /* From 5 m/s, after 0.5 s. */
    ck_assert_int_eq(car.pitch_load_q8, 0);
    plane_drive(&car, (car_controls){.gear = 4}, verge, 3 * SECOND);
    ck_assert_int_eq(car.height_m_q16, 0);
}
END_TEST

START_TEST(the_abilities_are_what_the_car_does)
{
    const car_setup setup = CAR_WINGS(10, 30);
    for (int speed_m_s = 15; speed_m_s <= 60; speed_m_s += 15) {
        int gear = car_best_gear(CAR_DEFAULT_SETUP, to_q16(speed_m_s));
        car_state driving = plane_car(setup, speed_m_s, gear);
        car_state braking = driving;
        int32_t speed = to_q16(speed_m_s);
        plane_drive(&driving, (car_controls){.throttle = 255, .gear = (int8_t)gear}, TARMAC, 1);
        ck_assert_double_eq_tol(driving.accel_z_m_s2_q8 / 256.0,
                                from_q16(car_drive_m_s2_q16(CAR_DEFAULT_SETUP, gear, speed) -
                                         car_drag_m_s2_q16(setup, speed)),
                                0.02);
        plane_drive(&braking, (car_controls){.brake = 255, .gear = (int8_t)gear}, TARMAC, 2);
        ck_assert_double_eq_tol(
            braking.accel_z_m_s2_q8 / -256.0,
            from_q16(car_braking_m_s2_q16(setup, speed) + car_drag_m_s2_q16(setup, speed)), 0.1);
    }
    ck_assert_double_eq_tol(from_q16(car_grip_m_s2_q16(setup, 0)) / 9.81, 1.47, 0.01);
    ck_assert_int_eq(car_best_gear(CAR_DEFAULT_SETUP, 0), 1);
    ck_assert_int_eq(car_best_gear(CAR_DEFAULT_SETUP, CAR_MAX_SPEED_M_S_Q16), CONTROL_TOP_GEAR);
}
END_TEST

static void drive_automatically(car_state *car, car_controls pedals, int ticks)
{
    for (int tick = 0; tick < ticks; tick++) {
        car_controls controls = pedals;
        car_shift_automatically(car, &controls);
        plane_drive(car, controls, TARMAC, 1);
        ck_assert_int_ne(car->engine, CAR_ENGINE_OFF);
    }
}

START_TEST(the_automatic_gearbox_goes_up_down_and_backwards_without_stalling)
{
    car_state car = plane_car(CAR_DEFAULT_SETUP, 0, CONTROL_NEUTRAL);
    drive_automatically(&car, (car_controls){.throttle = 255}, 20 * SECOND);
    ck_assert_int_eq(car.gear, CONTROL_TOP_GEAR);
    drive_automatically(&car, (car_controls){.brake = 220}, 6 * SECOND);
    ck_assert_int_eq(car.gear, 1);
    drive_automatically(&car, (car_controls){.throttle = 150, .gear = CONTROL_REVERSE}, 2 * SECOND);
    ck_assert_int_lt(car.velocity_z_m_s_q16, -to_q16(3));
    drive_automatically(&car, (car_controls){.throttle = 150}, 4 * SECOND);
    ck_assert_int_gt(car.velocity_z_m_s_q16, to_q16(3));
}
END_TEST

SUITE(car, steering_follows_a_square_law_and_inverts,
      stopping_in_gear_stalls_unless_the_clutch_is_in, a_rolling_car_bump_starts_in_gear_only,
      a_change_of_gear_cuts_the_drive_for_six_ticks, full_power_on_grass_spins_the_rear_wheels,
      full_brakes_hold_in_a_straight_line_and_lock_in_a_bend, braking_moves_grip_to_the_front,
      a_slope_pulls_with_its_share_of_gravity_and_brakes_hold_on_it,
      a_kerb_costs_a_sixteenth_of_the_grip, a_verge_struck_sideways_throws_the_car_up_and_it_lands,
      the_abilities_are_what_the_car_does,
      the_automatic_gearbox_goes_up_down_and_backwards_without_stalling)
