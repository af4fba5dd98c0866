#include "common/math/angle.h"
#include "common/math/random.h"
#include "tests/support/suite.h"
#include "tests/unit/model/rig.h"

#include <string.h>

#define INERTIA_M2 1.63
#define SECOND TICKS_PER_SECOND

static double energy(const contact_body *body, const contact_push *push)
{
    return (pow(from_q16(body->velocity_x_m_s_q16 + push->velocity_x_m_s_q16), 2) +
            pow(from_q16(body->velocity_z_m_s_q16 + push->velocity_z_m_s_q16), 2) +
            INERTIA_M2 * pow(from_q16(body->yaw_rate_rad_s_q16 + push->yaw_rate_rad_s_q16), 2)) /
           2;
}

static contact_body any_body(uint32_t *seed, int32_t top_m_s_q16)
{
    contact_body body = {0};
    body.x_m_q16 = random_between(seed, to_q16(-2), to_q16(2));
    body.z_m_q16 = random_between(seed, to_q16(-2), to_q16(2));
    body.velocity_x_m_s_q16 = random_between(seed, -top_m_s_q16, top_m_s_q16);
    body.velocity_z_m_s_q16 = random_between(seed, -top_m_s_q16, top_m_s_q16);
    body.yaw_rate_rad_s_q16 = random_between(seed, -top_m_s_q16 / 10, top_m_s_q16 / 10);
    body.yaw = (uint16_t)(random_next(seed) & (random_below(seed, 4) ? 0xFFFF : 0xC000));
    return body;
}

START_TEST(any_contact_keeps_momentum_adds_no_energy_and_has_no_order)
{
    const track_road road = {.length_m_q16 = to_q16(1000)};
    const contact_push none = {0};
    uint32_t seed = 1;
    int touches = 0;
    int wrong = 0;
    for (uint32_t i = 0; i < rig_seeds(100000); i++) {
        contact_body a = any_body(&seed, CAR_MAX_SPEED_M_S_Q16 >> i % 12);
        contact_body b = any_body(&seed, CAR_MAX_SPEED_M_S_Q16 >> i % 12);
        contact_push on[2] = {0};
        contact_push swapped[2] = {0};
        touches += contact_between(&road, &a, &b, &on[0], &on[1]);
        contact_between(&road, &b, &a, &swapped[1], &swapped[0]);
        wrong += memcmp(on, swapped, sizeof on) != 0;
        wrong += on[0].velocity_x_m_s_q16 != -on[1].velocity_x_m_s_q16 ||
                 on[0].velocity_z_m_s_q16 != -on[1].velocity_z_m_s_q16;
        wrong += energy(&a, &on[0]) + energy(&b, &on[1]) > energy(&a, &none) + energy(&b, &none);
        double moment = INERTIA_M2 * from_q16(on[0].yaw_rate_rad_s_q16 + on[1].yaw_rate_rad_s_q16) +
                        from_q16(on[0].velocity_x_m_s_q16) * from_q16(a.z_m_q16 - b.z_m_q16) -
                        from_q16(on[0].velocity_z_m_s_q16) * from_q16(a.x_m_q16 - b.x_m_q16);
        wrong += fabs(moment) > 0.05;
    }
    ck_assert_int_gt(touches, 50000);
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(cars_that_are_called_clear_never_touch)
{
    const track_road road = {.length_m_q16 = to_q16(1000)};
    uint32_t seed = 1;
    int wrong = 0;
    for (uint32_t i = 0; i < rig_seeds(100000); i++) {
        contact_body a = any_body(&seed, 0);
        contact_body b = any_body(&seed, 0);
        a.x_m_q16 += a.x_m_q16 / 5;
        a.z_m_q16 += a.z_m_q16 / 5;
        b.yaw = (uint16_t)(a.yaw + ((int16_t)b.yaw >> i % 16));
        contact_push on[2];
        wrong += contact_is_clear(b.x_m_q16 - a.x_m_q16, b.z_m_q16 - a.z_m_q16, a.yaw, b.yaw) &&
                 contact_between(&road, &a, &b, &on[0], &on[1]);
    }
    ck_assert_int_eq(wrong, 0);
    /* A car is 1.7 m by 4 m. */
    ck_assert(contact_is_clear(to_q16(1.71), to_q16(1), 0, 0));
    ck_assert(contact_is_clear(to_q16(1), to_q16(-4.01), 0, 0));
    ck_assert(!contact_is_clear(to_q16(1.69), to_q16(3.99), 0, 0));
}
END_TEST

START_TEST(bodies_are_oriented_boxes)
{
    const track_road road = {.length_m_q16 = to_q16(1000)};
    contact_body a = {0};
    contact_body b = {.x_m_q16 = to_q16(1.8)};
    contact_push on[2];
    ck_assert(!contact_between(&road, &a, &b, &on[0], &on[1]));
    b.yaw = ANGLE_QUARTER_TURN;
    ck_assert(contact_between(&road, &a, &b, &on[0], &on[1]));

    /* Nose to tail at 10 m/s: each takes half of 1.2 times that, and neither turns. */
    a.velocity_z_m_s_q16 = to_q16(10);
    b = (contact_body){.z_m_q16 = to_q16(3.9)};
    ck_assert(contact_between(&road, &a, &b, &on[0], &on[1]));
    ck_assert_double_eq_tol(from_q16(on[1].velocity_z_m_s_q16), 6, 0.001);
    ck_assert_int_eq(on[0].yaw_rate_rad_s_q16, 0);

    /* A push on the left of the tail turns the car ahead to the right. */
    b.x_m_q16 = to_q16(1.2);
    ck_assert(contact_between(&road, &a, &b, &on[0], &on[1]));
    ck_assert_int_gt(on[1].yaw_rate_rad_s_q16, 0);
}
END_TEST

static void seat_racer(rig *self, uint32_t seat, racer placed)
{
    field_place(&self->field, seat, seat, &placed);
}

START_TEST(a_pile_up_adds_no_energy_and_is_the_same_in_any_seats)
{
    rig *one = rig_on(test_course_oval(600, 80), true);
    rig *other = rig_on(test_course_oval(600, 80), true);
    int pile_ups = 0;
    for (uint32_t round = 0, seed = 2; round < rig_seeds(40); round++) {
        for (uint32_t seat = 0; seat < 8; seat++) {
            double distance_m = 50 + random_below(&seed, 800) / 100.0;
            double offset_m = random_between(&seed, -300, 300) / 100.0;
            double speed_m_s = random_below(&seed, 40);
            racer placed = rig_racer(one->road, distance_m, offset_m, speed_m_s, (int)seed >> 16);
            seat_racer(one, seat, placed);
            seat_racer(other, (seat * 13 + 7) % FIELD_SEATS, placed);
        }
        for (int tick = 0; tick < SECOND; tick++) {
            contact_body before[8];
            for (uint32_t seat = 0; seat < 8; seat++)
                before[seat] = racer_body(&one->field.racers[seat]);
            rig_run(one, 1, 0);
            rig_run(other, 1, 0);
            double gain = 0;
            for (uint32_t seat = 0; seat < 8; seat++) {
                gain += energy(&before[seat], &one->field.inputs[seat].push) -
                        energy(&before[seat], &(contact_push){0});
                pile_ups += __builtin_popcount(one->field.touching[seat]) > 2;
            }
            ck_assert_double_le(gain, 0);
        }
        for (uint32_t seat = 0; seat < 8; seat++)
            ck_assert_mem_eq(&one->field.racers[seat],
                             &other->field.racers[(seat * 13 + 7) % FIELD_SEATS], sizeof(racer));
    }
    ck_assert_int_gt(pile_ups, 100);
    rig_free(one);
    rig_free(other);
}
END_TEST

START_TEST(cars_meeting_head_on_at_top_speed_do_not_pass_through)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    for (int phase = 0; phase < 24; phase++) {
        seat_racer(self, 0, rig_racer(self->road, 50, 0, 70, 0));
        seat_racer(self, 1, rig_racer(self->road, 70 + phase / 10.0, 0.1, 70, ANGLE_HALF_TURN));
        ck_assert(rig_run(self, 30, 0) & RACER_HIT_CAR);
        ck_assert_int_lt(self->field.racers[0].car.z_m_q16 + to_q16(3),
                         self->field.racers[1].car.z_m_q16);
    }
    rig_free(self);
}
END_TEST

START_TEST(the_two_levels_of_a_crossover_do_not_touch)
{
    rig *self = rig_on(test_course_random(3, 1500, TEST_COURSE_CROSSOVER), true);
    const track_road *road = self->road;
    uint32_t crossings = 0;
    for (uint32_t i = 0; i < road->sample_count; i++) {
        for (uint32_t j = i + 50; j < road->sample_count - 50 + (i < 50 ? i : 50); j++) {
            if (fixed_length(road->samples[i].x_m_q16 - road->samples[j].x_m_q16,
                             road->samples[i].z_m_q16 - road->samples[j].z_m_q16) > to_q16(1.6))
                continue;
            seat_racer(self, 0, rig_racer(road, i * from_q16(road->spacing_m_q16), 0, 1, 0));
            seat_racer(self, 1, rig_racer(road, j * from_q16(road->spacing_m_q16), 0, 1, 0));
            ck_assert_uint_eq(rig_run(self, 10, 0), 0);
            crossings++;
        }
    }
    ck_assert_uint_gt(crossings, 0);
    rig_free(self);
}
END_TEST

START_TEST(a_reset_does_not_land_on_a_rival)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    seat_racer(self, 0, rig_racer(self->road, 100, 0, 0, 0));
    seat_racer(self, 1, rig_racer(self->road, 100, 3, 0, 0));
    seat_racer(self, 2, rig_racer(self->road, 95, 0, 0, 0));
    self->controls[0].flags = self->controls[1].flags = CONTROL_RESET;
    ck_assert(rig_run(self, 3 * SECOND, 0) & RACER_WAS_RESET);
    for (uint32_t seat = 0; seat < 3; seat++) {
        contact_body body = racer_body(&self->field.racers[seat]);
        contact_body next = racer_body(&self->field.racers[(seat + 1) % 3]);
        ck_assert(!contact_is_near(self->road, &body, &next));
        ck_assert_int_lt(body.distance_m_q16, to_q16(97));
    }
    ck_assert_uint_eq(rig_run(self, 5 * SECOND, 0), 0);
    ck_assert(racer_is_solid(&self->field.racers[0]));
    rig_free(self);
}
END_TEST

START_TEST(an_absent_car_brakes_is_driven_through_and_turns_solid_when_clear)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    const racer *absent = &self->field.racers[0];
    seat_racer(self, 0, rig_racer(self->road, 50, 0, 30, 0));
    self->controls[0] = (car_controls){.throttle = 255, .gear = 2, .flags = CONTROL_ABSENT};
    rig_run(self, 4 * SECOND, 0);
    ck_assert_int_eq(car_speed_m_s_q16(&absent->car), 0);

    seat_racer(self, 1, rig_racer(self->road, from_q16(absent->place.distance_m_q16) + 1, 0, 0, 0));
    self->controls[0] = (car_controls){0};
    ck_assert_uint_eq(rig_run(self, SECOND, 0), 0);
    ck_assert(!racer_is_solid(absent));
    ck_assert_uint_eq(self->field.disturbed, 1);

    self->controls[0] = (car_controls){.throttle = 200, .gear = 1};
    ck_assert_uint_eq(rig_run(self, 3 * SECOND, 0), 0);
    ck_assert(racer_is_solid(absent));
    rig_free(self);
}
END_TEST

START_TEST(an_intangible_car_does_not_turn_solid_in_the_path_of_another)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    racer faint = rig_racer(self->road, 75, 0, 0, 0);
    faint.intangible_ticks = 1;
    seat_racer(self, 0, faint);
    seat_racer(self, 1, rig_racer(self->road, 50, 0, 60, 0));
    ck_assert_uint_eq(rig_run(self, SECOND, 0), 0);
    ck_assert(racer_is_solid(&self->field.racers[0]));
    rig_free(self);
}
END_TEST

START_TEST(intangible_cars_on_one_spot_turn_solid_one_at_a_time)
{
    rig *self = rig_on(test_course_oval(600, 80), true);
    for (uint32_t seat = 0; seat < 2; seat++) {
        seat_racer(self, seat, rig_racer(self->road, 50 + seat, 0, 0, 0));
        field_set_intangible(&self->field, seat, true);
    }
    ck_assert_uint_eq(rig_run(self, SECOND, 0), 0);
    field_set_intangible(&self->field, 0, false);
    field_set_intangible(&self->field, 1, false);
    ck_assert_uint_eq(rig_run(self, SECOND, 0), 0);
    ck_assert(!racer_is_solid(&self->field.racers[0]) && racer_is_solid(&self->field.racers[1]));
    field_remove(&self->field, 1);
    rig_run(self, 1, 0);
    ck_assert(racer_is_solid(&self->field.racers[0]));
    rig_free(self);
}
END_TEST

SUITE(contact, any_contact_keeps_momentum_adds_no_energy_and_has_no_order,
      cars_that_are_called_clear_never_touch, bodies_are_oriented_boxes,
      a_pile_up_adds_no_energy_and_is_the_same_in_any_seats,
      cars_meeting_head_on_at_top_speed_do_not_pass_through,
      the_two_levels_of_a_crossover_do_not_touch, a_reset_does_not_land_on_a_rival,
      an_absent_car_brakes_is_driven_through_and_turns_solid_when_clear,
      an_intangible_car_does_not_turn_solid_in_the_path_of_another,
      intangible_cars_on_one_spot_turn_solid_one_at_a_time)
