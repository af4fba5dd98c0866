/* A push before the line never makes a lap on a board quicker. */
#include "common/race/shove.h"
#include "common/car/ability.h"
#include "common/math/random.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

enum { STRAIGHT_M = 9000, TIMED_M = 2000 };

typedef struct {
    double before_line_m, speed_m_s, closing_m_s; /* Not closing: there is no second car. */
    int brake_ticks;                              /* From two seconds in. */
} run_up;

typedef struct {
    uint32_t model_faults, faults, time_ms; /* Of the first TIMED_M of the lap. */
} outcome;

static outcome drive(run_up how)
{
    rig *self = rig_on(test_course_oval(STRAIGHT_M, 100), true);
    racer cars[] = {
        rig_racer(self->road, -how.before_line_m, 0, how.speed_m_s, 0),
        rig_racer(self->road, -how.before_line_m - 4.5, 0, how.speed_m_s + how.closing_m_s, 0)};
    for (uint32_t seat = 0; seat < (how.closing_m_s > 0 ? 2 : 1); seat++) {
        cars[seat].car.gear = car_best_gear(CAR_DEFAULT_SETUP, to_q16(how.speed_m_s));
        cars[seat].car.revs_q8 =
            car_revs_at(CAR_DEFAULT_SETUP, cars[seat].car.gear, to_q16(how.speed_m_s)) << 8;
        field_place(&self->field, seat, seat, &cars[seat]);
    }
    const racer *car = &self->field.racers[0];
    racer_report *report = &self->field.reports[0];
    shove watch = {0};
    outcome seen = {0};
    for (int tick = 0; !(car->flags & RACER_TIMING) || car->place.distance_m_q16 < to_q16(TIMED_M);
         tick++) {
        bool brakes = tick >= 120 && tick < 120 + how.brake_ticks;
        self->controls[0] = (car_controls){.throttle = 255, .brake = brakes ? 150 : 0, .gear = 1};
        car_shift_automatically(&car->car, &self->controls[0]);
        self->controls[1] = (car_controls){.brake = tick > 30 ? 100 : 0};
        field_step(&self->field, self->controls);
        shove_watch(&watch, car, &self->field.inputs[0], report);
        seen.faults |= report->events & RACER_LAP_LOST ? report->new_faults : 0;
    }
    double past_m = from_q16(car->place.distance_m_q16) - TIMED_M;
    seen.time_ms =
        racer_lap_ms(car) - (uint32_t)(1000 * past_m / from_q16(car_speed_m_s_q16(&car->car)));
    seen.model_faults = car->lap.faults;
    racer_report end = {.events = RACER_LAP_DONE};
    shove_watch(&watch, car, &(racer_input){0}, &end);
    ck_assert_uint_eq(end.lap.faults, seen.faults);
    rig_free(self);
    return seen;
}

START_TEST(a_push_that_ends_over_five_seconds_before_the_line_still_spoils_the_lap)
{
    outcome alone = drive((run_up){380, 55, 0, 0}), pushed = drive((run_up){380, 55, 8, 0});
    ck_assert_uint_eq(alone.faults, 0);
    ck_assert_uint_eq(pushed.model_faults, 0);
    ck_assert_uint_lt(pushed.time_ms + 50, alone.time_ms);
    ck_assert_uint_eq(pushed.faults, LAP_RUN_UP);
}
END_TEST

START_TEST(braking_gives_the_speed_back)
{
    ck_assert_uint_eq(drive((run_up){500, 55, 8, 40}).faults, 0);
}
END_TEST

START_TEST(no_lap_that_is_let_on_a_board_is_quicker_for_a_push)
{
    uint32_t random = 1, let_on = 0;
    for (uint32_t run = 0; run < rig_seeds(60); run++) {
        run_up how = {random_between(&random, 400, 4000), random_between(&random, 25, 65),
                      random_between(&random, 2, 12), random_between(&random, 0, 25)};
        outcome pushed = drive(how);
        if (pushed.faults)
            continue;
        let_on++;
        outcome best_alone = drive((run_up){how.before_line_m, how.speed_m_s, 0, 0});
        ck_assert_uint_ge(pushed.time_ms + 2, best_alone.time_ms); /* Both are rounded twice. */
    }
    ck_assert_uint_gt(let_on, 10);
}
END_TEST

SUITE(shove, a_push_that_ends_over_five_seconds_before_the_line_still_spoils_the_lap,
      braking_gives_the_speed_back, no_lap_that_is_let_on_a_board_is_quicker_for_a_push)
