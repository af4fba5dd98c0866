#include "common/math/random.h"
#include "common/wire/cars.h"
#include "common/wire/inputs.h"
#include "server/core/base/rate.h"
#include "server/core/link/intake.h"
#include "tests/support/suite.h"

#include <math.h>

/* Zero as often as `calm` in four, since a mixture of small and large values codes worst. */
static int16_t any(uint32_t *random, uint32_t calm, int32_t low, int32_t high)
{
    return (int16_t)(random_below(random, 4) < calm ? 0 : random_between(random, low, high));
}

static cars_frame random_frame(uint32_t *random, uint32_t tick, uint32_t calm)
{
    cars_frame frame = {.tick = tick, .seats = random_next(random) % 2 ? ~0U : random_next(random)};
    for (cars_car *car = frame.cars; car < frame.cars + CARS_SEATS; car++) {
        car->x_m_q4 = any(random, calm, INT16_MIN, INT16_MAX) * 16;
        car->z_m_q4 = any(random, calm, INT16_MIN, INT16_MAX) * 16;
        car->y_m_q4 = any(random, calm, INT16_MIN, INT16_MAX);
        car->speed_m_s_q2 = any(random, calm, 0, 1023);
        car->course = any(random, calm, 0, 1023);
        car->turn_rad_s_q5 = any(random, calm, -128, 127);
        car->gain_2m_s2 = any(random, calm, -32, 31);
        car->climb_q6 = any(random, calm, -64, 63);
        car->slip = any(random, calm, -128, 127);
        car->steer = any(random, calm, -8, 7);
        car->flags = any(random, calm, 0, 127);
    }
    return frame;
}

static bool same_cars(const cars_frame *a, const cars_frame *b)
{
    bool same = a->seats == b->seats;
    for (uint32_t seat = 0; seat < CARS_SEATS; seat++) {
        const cars_car *p = &a->cars[seat], *q = &b->cars[seat];
        same &= !(a->seats >> seat & 1) ||
                (p->x_m_q4 == q->x_m_q4 && p->y_m_q4 == q->y_m_q4 && p->z_m_q4 == q->z_m_q4 &&
                 p->speed_m_s_q2 == q->speed_m_s_q2 && p->course == q->course &&
                 p->turn_rad_s_q5 == q->turn_rad_s_q5 && p->gain_2m_s2 == q->gain_2m_s2 &&
                 p->climb_q6 == q->climb_q6 && p->slip == q->slip && p->steer == q->steer &&
                 p->flags == q->flags);
    }
    return same;
}

START_TEST(any_frame_fits_and_comes_back_exactly_from_any_baseline)
{
    uint32_t unfit = 0;
    for (uint32_t seed = 0; seed < 2000; seed++) {
        uint32_t random = seed, age = seed % CARS_HISTORY;
        cars_frame old = random_frame(&random, UINT32_MAX - 5, random_below(&random, 5));
        cars_frame frame = random_frame(&random, old.tick + 3 * age, random_below(&random, 4)),
                   read;
        const cars_frame *baseline = age ? &old : NULL;
        uint8_t coded[CARS_MAX_BYTES];
        for (cars_coding coding = CARS_DENSE; coding <= CARS_SPARSE; coding++) {
            size_t bytes = cars_encode(&frame, baseline, coding, coded);
            unfit += bytes == 0;
            if (bytes == 0 && coding == CARS_SPARSE)
                continue;
            ck_assert(bytes > 0 && cars_baseline_age(coded, bytes) == age);
            ck_assert(cars_decode(coded, bytes, baseline, coding, &read) &&
                      same_cars(&frame, &read));
            ck_assert(!cars_decode(coded, bytes - 1, baseline, coding, &read));
        }
    }
    ck_assert_uint_lt(unfit, 1000);
}
END_TEST

START_TEST(cars_that_keep_to_their_prediction_cost_nothing)
{
    /* East at 40 m/s for 0.1 s is 4 m. The rest is 4 bits of age, 1 of seats and 11 codings of 2.
     */
    cars_frame old = {.tick = 10, .seats = 0xFFFFF}, frame = {.tick = 16, .seats = 0xFFFFF};
    for (int32_t seat = 0; seat < 20; seat++) {
        old.cars[seat] = (cars_car){.x_m_q4 = 100 * seat, .speed_m_s_q2 = 160, .course = 256};
        frame.cars[seat] = old.cars[seat];
        frame.cars[seat].x_m_q4 += 4 * 16;
    }
    uint8_t coded[CARS_MAX_BYTES];
    ck_assert_uint_eq(cars_encode(&frame, &old, CARS_DENSE, coded), 4);

    /* Sparse, with car 5 slipping by -1: age 0010, the same seats 0, three exact columns 000, then
     * 11 for one that is out by one, 1 101 for five cars, 0 for the miss, 00 to its end, and
     * 0000000. */
    frame.cars[5].slip = -1;
    ck_assert_uint_eq(cars_encode(&frame, &old, CARS_SPARSE, coded), 3);
    ck_assert_mem_eq(coded, "\x20\xF4\x00", 3);
}
END_TEST

START_TEST(extrapolation_follows_an_arc_and_never_brakes_into_reverse)
{
    /* 50 m/s at 0.5 rad/s is a 100 m circle, of which 12 ticks are 0.1 rad. */
    cars_motion motion;
    cars_extrapolate(&(cars_car){.speed_m_s_q2 = 200, .turn_rad_s_q5 = 16}, 12 * 256, &motion);
    ck_assert_double_eq_tol(motion.x_m_q16 / 65536.0, 100 * (1 - cos(0.1)), 0.01);
    ck_assert_double_eq_tol(motion.z_m_q16 / 65536.0, 100 * sin(0.1), 0.01);
    /* From 4 m/s at -16 m/s^2, a car stops after half a metre. */
    cars_extrapolate(&(cars_car){.speed_m_s_q2 = 16, .gain_2m_s2 = -8}, 60 * 256, &motion);
    ck_assert_double_eq_tol(motion.z_m_q16 / 65536.0, 0.5, 0.01);
    ck_assert_int_eq(motion.vz_m_s_q16, 0);
}
END_TEST

START_TEST(fresh_controls_always_fit_and_repeats_keep_to_their_size)
{
    for (uint32_t seed = 0; seed < 2000; seed++) {
        uint32_t random = seed, calm = seed % 5;
        car_controls sent[INPUTS_MAX], read[INPUTS_MAX];
        for (car_controls *one = sent; one < sent + INPUTS_MAX; one++) {
            *one = (car_controls){
                any(&random, calm, -511, 511),       (uint8_t)any(&random, calm, 0, 255),
                (uint8_t)any(&random, calm, 0, 255), (int8_t)any(&random, calm, -1, 5),
                (uint8_t)any(&random, calm, 0, 7),   0};
        }
        uint32_t fresh = seed % 2 ? 2 : INPUTS_MAX;
        uint8_t coded[INPUTS_MAX_BYTES];
        size_t bytes = inputs_encode(sent, INPUTS_MAX, fresh, coded);
        uint32_t count = inputs_decode(coded, bytes, INPUTS_MAX, read);
        ck_assert(count >= fresh && (count == fresh || bytes <= INPUTS_REPEAT_BYTES));
        ck_assert_mem_eq(read, sent, count * sizeof *read);
    }
}
END_TEST

static void offer(intake *self, uint32_t next_tick, uint32_t newest_tick, int16_t newest_steer)
{
    car_controls two[] = {{.steer = newest_steer}, {.steer = (int16_t)(newest_steer - 1)}};
    uint8_t coded[INPUTS_MAX_BYTES];
    ck_assert(
        intake_add(self, next_tick, newest_tick, coded, inputs_encode(two, 2, 2, coded), true));
}

static void expect(intake *self, uint32_t tick, intake_result result, int steer)
{
    car_controls used;
    ck_assert_int_eq(intake_use(self, tick, &used), result);
    ck_assert_int_eq(used.steer, steer);
}

START_TEST(a_missing_control_repeats_the_last_until_a_second_of_silence)
{
    intake self = {0};
    intake_start(&self);
    uint32_t tick = UINT32_MAX - 2;
    expect(&self, tick, INTAKE_AWAITED, 0);
    offer(&self, tick + 1, tick + 2, 12);
    offer(&self, tick + 1, tick + 2, 99); /* The first one heard stands. */
    offer(&self, tick + 1, tick + 5, 15);
    expect(&self, tick + 1, INTAKE_ON_TIME, 11);
    expect(&self, tick + 2, INTAKE_ON_TIME, 12);
    expect(&self, tick + 3, INTAKE_LATE, 12);
    ck_assert_int_eq(intake_take_margin(&self, tick + 3), 2);
    expect(&self, tick + 4, INTAKE_ON_TIME, 14);
    expect(&self, tick + 5, INTAKE_ON_TIME, 15);
    expect(&self, tick + 6, INTAKE_LATE, 15);
    offer(&self, tick + 7, tick + 6, 16);
    ck_assert_int_eq(intake_take_margin(&self, tick + 6), -1);
    for (uint32_t i = 0; i < 60; i++)
        expect(&self, tick + 7 + i, INTAKE_LATE, 16);
    expect(&self, tick + 67, INTAKE_SILENT, 16);
}
END_TEST

START_TEST(a_limit_allows_its_burst_and_then_its_rate_even_if_the_clock_is_set_back)
{
    rate_rule rate = {.interval_ms = 100, .burst = 5};
    rate_debt debt = 0;
    uint32_t allowed = 0;
    int64_t start_ms = UINT32_MAX - 450;
    for (uint32_t ms = 0; ms < 1000; ms++)
        allowed += rate_take(&debt, rate, start_ms + ms);
    ck_assert_uint_eq(allowed, 5 + 9);
    ck_assert(rate_take(&debt, rate, start_ms - 3600000));
}
END_TEST

SUITE(codecs, any_frame_fits_and_comes_back_exactly_from_any_baseline,
      cars_that_keep_to_their_prediction_cost_nothing,
      extrapolation_follows_an_arc_and_never_brakes_into_reverse,
      fresh_controls_always_fit_and_repeats_keep_to_their_size,
      a_missing_control_repeats_the_last_until_a_second_of_silence,
      a_limit_allows_its_burst_and_then_its_rate_even_if_the_clock_is_set_back)
