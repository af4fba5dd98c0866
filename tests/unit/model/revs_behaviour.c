/* The whole car, against figures measured on the original program. */
#include "tests/support/suite.h"
#include "tests/unit/model/plane.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEAN_TICKS (2 * TICKS_PER_SECOND)
#define G_M_S2 9.80665

enum { BY_POWER, BY_FRONT, BY_REAR, BY_BOTH };

typedef struct {
    char scenario[64], metric[64];
    car_setup setup;
    double value;
} figure;

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static double number_after(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    ck_assert_msg(at, "no %s in %s", mark, text);
    return strtod(at + strlen(mark), NULL);
}

static double top_speed_mph(car_setup setup, int gear, car_surface surface)
{
    car_state car = plane_car(setup, 46 * M_S_PER_MPH, gear);
    car_controls controls = {.throttle = 255, .gear = (int8_t)gear};
    double sum = 0;
    plane_drive(&car, controls, (car_ground){.surface = surface}, 100 * TICKS_PER_SECOND);
    for (int second = 0; second < 20; second++) {
        plane_drive(&car, controls, (car_ground){.surface = surface}, TICKS_PER_SECOND);
        sum += plane_speed_m_s(&car);
    }
    return sum / 20 / M_S_PER_MPH;
}

static double best_speed_mph(car_setup setup, car_surface surface)
{
    double best = 0;
    for (int gear = 2; gear <= CONTROL_TOP_GEAR; gear++)
        best = fmax(best, top_speed_mph(setup, gear, surface));
    return best;
}

static double top_speed(const figure *row)
{
    if (starts(row->metric, "gear_"))
        return top_speed_mph(row->setup, (int)number_after(row->metric, "gear_"), CAR_ON_TARMAC);
    return best_speed_mph(row->setup,
                          starts(row->scenario, "grass") ? CAR_ON_GRASS : CAR_ON_TARMAC);
}

/* The time or distance to the speed or distance that the metric names. */
static double run_straight(const figure *row, car_state car, car_controls controls, bool shifting)
{
    bool to_speed = strstr(row->metric, "_mph") != NULL;
    double goal = number_after(row->metric, "_to_") * (to_speed ? M_S_PER_MPH : 1);
    for (int tick = 0; tick < 200 * TICKS_PER_SECOND; tick++) {
        double from_m = from_q16(car.z_m_q16);
        double before = to_speed ? plane_speed_m_s(&car) : from_m;
        if (shifting)
            controls.gear = (int8_t)fixed_max(
                car.gear, car_best_gear(CAR_DEFAULT_SETUP, car_speed_m_s_q16(&car)));
        plane_drive(&car, controls, TARMAC, 1);
        double after = to_speed ? plane_speed_m_s(&car) : from_q16(car.z_m_q16);
        if ((before < goal) == (after < goal))
            continue;
        double part = (goal - before) / (after - before);
        return starts(row->metric, "time") ? (tick + part) * TICK_S
                                           : from_m + part * (from_q16(car.z_m_q16) - from_m);
    }
    return INFINITY;
}

static double standing_start(const figure *row)
{
    car_state car = plane_car(row->setup, 0, 1);
    car.engine = CAR_CLUTCH_SLIPPING;
    car.revs_q8 = 100 << 8;
    return run_straight(row, car, (car_controls){.throttle = 255, .gear = 1}, true);
}

static double slowing(const figure *row)
{
    car_controls controls = {.gear = 5};
    if (starts(row->scenario, "drag_only"))
        controls = (car_controls){.throttle = 1};
    if (starts(row->scenario, "brake"))
        controls.brake = starts(row->scenario, "brake_full") ? 250 : 128;
    return run_straight(row, plane_car(row->setup, 120 * M_S_PER_MPH, controls.gear), controls,
                        false);
}

typedef struct {
    double speed_m_s, accel_g, wheel_mrad;
    int limit;
} circling;

/* Holds the circle about the origin; `hand` is 1 to the right and -1 to the left. */
static car_controls circle_controls(const car_state *car, double radius_m, int hand,
                                    double want_m_s)
{
    double x = from_q16(car->x_m_q16);
    double z = from_q16(car->z_m_q16);
    double speed = plane_speed_m_s(car);
    double outward_m_s =
        (x * from_q16(car->velocity_x_m_s_q16) + z * from_q16(car->velocity_z_m_s_q16)) /
        hypot(x, z);
    double curvature =
        1 / radius_m + (hypot(x, z) - radius_m + 1.5 * outward_m_s) / (speed * speed);
    double lateral = speed * speed / radius_m;
    double needed = from_q16(car_drag_m_s2_q16(car->setup, to_q16(speed))) +
                    0.0936 * lateral * lateral / speed + (want_m_s - speed);
    double pedal =
        255 * needed / from_q16(car_drive_m_s2_q16(CAR_DEFAULT_SETUP, car->gear, to_q16(speed)));
    return (car_controls){.steer = controls_steer_for(to_q16(hand * curvature * 2.67)),
                          .throttle = (uint8_t)fmin(fmax(pedal, 1), 255),
                          .gear = (int8_t)car->gear};
}

static circling circle_one_way(car_setup setup, double radius_m, int hand)
{
    double want_m_s = sqrt(0.7 * G_M_S2 * radius_m);
    car_state car = plane_car(setup, want_m_s, 1);
    car.x_m_q16 = to_q16(-hand * radius_m);
    car.yaw_rate_rad_s_q16 = to_q16(hand * want_m_s / radius_m);
    circling recent[MEAN_TICKS] = {0};
    circling mean = {0};
    for (int tick = 0; !mean.limit && plane_speed_m_s(&car) > want_m_s - 3; tick++) {
        want_m_s += tick > 10 * TICKS_PER_SECOND ? 0.1 * TICK_S : 0;
        car.gear = car_best_gear(CAR_DEFAULT_SETUP, car_speed_m_s_q16(&car));
        plane_drive(&car, circle_controls(&car, radius_m, hand, want_m_s), TARMAC, 1);
        double speed = plane_speed_m_s(&car);
        recent[tick % MEAN_TICKS] =
            (circling){speed, speed * hand * from_q16(car.yaw_rate_rad_s_q16) / G_M_S2,
                       1000 * hand * from_q16(controls_wheel_angle_rad_q16(car.steer)), 0};
        mean.limit =
            (car.skid_ticks[CAR_FRONT] ? BY_FRONT : 0) | (car.skid_ticks[CAR_REAR] ? BY_REAR : 0);
    }
    for (int i = 0; i < MEAN_TICKS; i++) {
        mean.speed_m_s += recent[i].speed_m_s / MEAN_TICKS;
        mean.accel_g += recent[i].accel_g / MEAN_TICKS;
        mean.wheel_mrad += recent[i].wheel_mrad / MEAN_TICKS;
    }
    return mean;
}

static double circle(const figure *row)
{
    double radius_m = number_after(row->scenario, "circle_");
    circling left = circle_one_way(row->setup, radius_m, -1);
    circling right = circle_one_way(row->setup, radius_m, 1);
    if (starts(row->metric, "limit_speed"))
        return (left.speed_m_s + right.speed_m_s) / 2 / M_S_PER_MPH;
    if (starts(row->metric, "lateral_accel"))
        return (left.accel_g + right.accel_g) / 2;
    if (starts(row->metric, "steer_angle"))
        return (left.wheel_mrad + right.wheel_mrad) / 2;
    return left.limit == right.limit ? left.limit : BY_BOTH;
}

static double steer_one_way(const figure *row, int hand)
{
    double wheel_rad = hand * number_after(row->scenario, "steer_") / 1000;
    car_state car = plane_car(row->setup, 100 * M_S_PER_MPH, 4);
    car_controls controls = {controls_steer_for(to_q16(wheel_rad)), .throttle = 128, .gear = 4};
    double course_deg = 0;
    double peak_slip_deg = 0;
    for (int tick = 0; tick < MEAN_TICKS; tick++) {
        plane_drive(&car, controls, TARMAC, 1);
        course_deg = atan2(car.velocity_x_m_s_q16, car.velocity_z_m_s_q16) * 180 / M_PI;
        double slip_deg = remainder(car_yaw(&car) * 360.0 / 65536 - course_deg, 360);
        peak_slip_deg = fmax(peak_slip_deg, fabs(slip_deg));
    }
    if (starts(row->metric, "peak_body_slip"))
        return peak_slip_deg;
    return starts(row->metric, "course") ? hand * course_deg : plane_speed_m_s(&car) / M_S_PER_MPH;
}

static double steer(const figure *row)
{
    return (steer_one_way(row, -1) + steer_one_way(row, 1)) / 2;
}

typedef struct {
    const char *scenario, *metric; /* Prefixes. */
    double (*measure)(const figure *row);
    double allowed_percent;
} group;

static const group groups[] = {
    {"top_speed", "", top_speed, 2},      {"standing_start", "", standing_start, 4},
    {"grass", "", top_speed, 5},          {"coast", "", slowing, 5},
    {"drag_only", "", slowing, 5},        {"brake", "", slowing, 5},
    {"circle", "limit_speed", circle, 4}, {"circle", "lateral_accel", circle, 8},
    {"circle", "steer_angle", circle, 4}, {"circle", "limited_by", circle, 0},
    {"steer_20mrad", "", steer, 10}};

static bool read_figure(FILE *file, figure *row)
{
    char value[32];
    if (fscanf(file, " %63[^,],%63[^,],%31[^,],%*s", row->scenario, row->metric, value) != 3)
        return false;
    const char *rear = strrchr(row->scenario, '_');
    const char *front = rear ? memrchr(row->scenario, '_', (size_t)(rear - row->scenario)) : NULL;
    if (front)
        row->setup =
            CAR_WINGS((int32_t)number_after(front, "_f"), (int32_t)number_after(rear, "_r"));
    row->value = strtod(value, NULL);
    return true;
}

static bool is_in_group(const figure *row, const group *set)
{
    /* With even wings, which axle lets go first is a matter of rounding. */
    if (starts(row->metric, "limited_by") && abs(row->setup.front_wing - row->setup.rear_wing) < 40)
        return false;
    return starts(row->scenario, set->scenario) && starts(row->metric, set->metric);
}

static bool group_holds(const group *set)
{
    FILE *file = fopen(test_data_path("revs/behaviour.csv"), "r");
    ck_assert_ptr_nonnull(file);
    figure row = {0};
    figure worst = {0};
    double worst_percent = -1;
    int rows = 0;
    while (read_figure(file, &row)) {
        if (!is_in_group(&row, set))
            continue;
        rows++;
        double percent = 100 * fabs(set->measure(&row) / row.value - 1);
        if (!(percent <= worst_percent)) {
            worst_percent = percent;
            worst = row;
        }
    }
    fclose(file);
    printf("%-14s %-13s worst gap %4.1f%% in %2d rows (%2.0f%% allowed): %s %s\n", set->scenario,
           set->metric, worst_percent, rows, set->allowed_percent, worst.scenario, worst.metric);
    return rows > 0 && worst_percent <= set->allowed_percent;
}

START_TEST(the_car_behaves_as_the_original_does)
{
    int missed = 0;
    for (size_t i = 0; i < sizeof groups / sizeof groups[0]; i++)
        missed += !group_holds(&groups[i]);
    fflush(stdout);
    ck_assert_int_eq(missed, 0);
}
END_TEST

static double slip_past_the_limit_deg(int front_wing, int rear_wing)
{
    return steer(&(figure){"steer_60mrad", "peak_body_slip", CAR_WINGS(front_wing, rear_wing), 0});
}

START_TEST(past_the_limit_the_wings_decide_between_a_spin_and_running_wide)
{
    ck_assert_double_gt(slip_past_the_limit_deg(40, 0), 90);
    ck_assert_double_gt(slip_past_the_limit_deg(20, 20), 15);
    ck_assert_double_lt(slip_past_the_limit_deg(20, 20), slip_past_the_limit_deg(40, 0));
    ck_assert_double_lt(slip_past_the_limit_deg(0, 40), 5);
}
END_TEST

DATA_SUITE(revs_behaviour, the_car_behaves_as_the_original_does,
           past_the_limit_the_wings_decide_between_a_spin_and_running_wide)
