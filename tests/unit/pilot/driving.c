/* The pilot on generated courses, alone and in trouble. */
#include "common/math/angle.h"
#include "tests/support/suite.h"
#include "tests/unit/pilot/outing.h"

static void place(outing *self, uint32_t seat, int32_t distance_m, int32_t offset_m, unsigned skill)
{
    const track_road *road = &self->course->road;
    racer car;
    racer_init_at(&car, road, road_place_at(road, distance_m * 65536, offset_m * 65536),
                  CAR_DEFAULT_SETUP, seat);
    outing_add(self, seat, &car, skill);
}

static void run(outing *self, int seconds)
{
    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++)
        outing_step(self);
}

static lap_result second_lap(outing *self, car_setup setup, unsigned skill)
{
    racer car;
    racer_init_for_run_up(&car, &self->course->road, 0, setup, 1);
    outing_add(self, 0, &car, skill);
    for (int tick = 0; tick < LAP_MAX_TICKS && self->field.racers[0].lap.completed < 2; tick++)
        outing_step(self);
    ck_assert_int_eq(self->field.racers[0].lap.completed, 2);
    return self->field.reports[0].lap;
}

START_TEST(any_course_is_lapped_cleanly_with_any_wings)
{
    static const car_setup setups[] = {CAR_WINGS(0, 0),  CAR_WINGS(20, 20), CAR_WINGS(40, 40),
                                       CAR_WINGS(40, 0), CAR_WINGS(0, 40),  CAR_WINGS(12, 31)};
    for (uint32_t seed = 0; seed < 18; seed++) {
        int length_m = 400 + 170 * (int)seed;
        outing *alone =
            outing_on(test_course_random(seed, length_m, length_m > 1200 ? seed % 4 : 0));
        lap_result lap = second_lap(alone, setups[seed % 6], PILOT_MAX_SKILL);
        ck_assert_msg(lap.faults == 0, "seed %u: %s", seed, lap_fault_text(lap.faults));
        outing_free(alone);
    }
}
END_TEST

START_TEST(more_skill_is_faster)
{
    outing *alone = outing_on(test_course_random(3, 2000, 0));
    uint32_t slower_ms = UINT32_MAX;
    for (unsigned skill = 0; skill <= PILOT_MAX_SKILL; skill += 25) {
        uint32_t lap_ms = second_lap(alone, CAR_DEFAULT_SETUP, skill).lap_ms;
        ck_assert_uint_lt(lap_ms, slower_ms);
        slower_ms = lap_ms;
    }
    outing_free(alone);
}
END_TEST

START_TEST(a_stopped_car_is_passed_without_contact)
{
    for (int32_t offset_m = -4; offset_m <= 4; offset_m++) {
        outing *pair = outing_on(test_course_oval(1200, 60));
        place(pair, 0, 10, 0, PILOT_MAX_SKILL);
        place(pair, 1, 350, offset_m, 0);
        pair->driven = 1;
        run(pair, 20);
        ck_assert_int_gt(pair->field.racers[0].place.distance_m_q16 >> 16, 400);
        ck_assert_uint_eq(pair->contacts, 0);
        outing_free(pair);
    }
}
END_TEST

START_TEST(a_blocked_road_is_waited_at)
{
    outing *queue = outing_on(test_course_oval(1200, 60));
    place(queue, 0, 10, 0, PILOT_MAX_SKILL);
    for (uint32_t seat = 1; seat <= 5; seat++)
        place(queue, seat, 350, 2 * (int32_t)seat - 6, 0);
    queue->driven = 1;
    run(queue, 18);
    ck_assert_int_gt(queue->field.racers[0].place.distance_m_q16 >> 16, 335);
    ck_assert_uint_eq(queue->contacts, 0);
    outing_free(queue);
}
END_TEST

START_TEST(a_faster_pilot_overtakes_cleanly)
{
    outing *pair = outing_on(test_course_oval(400, 50));
    place(pair, 0, 10, 0, PILOT_MAX_SKILL);
    place(pair, 1, 60, 0, 0);
    run(pair, 60);
    const track_road *road = &pair->course->road;
    ck_assert_int_gt(racer_distance_m_q16(&pair->field.racers[0], road),
                     racer_distance_m_q16(&pair->field.racers[1], road));
    ck_assert_uint_eq(pair->contacts, 0);
    outing_free(pair);
}
END_TEST

START_TEST(a_spun_car_gets_going_again)
{
    for (int32_t spin_rad_s = -9; spin_rad_s <= 9; spin_rad_s += 2) {
        outing *alone = outing_on(test_course_random(5, 3000, 0));
        racer *car = &alone->field.racers[0];
        place(alone, 0, 10, 0, PILOT_MAX_SKILL);
        run(alone, 12 + spin_rad_s / 2);
        car->car.yaw_rate_rad_s_q16 = spin_rad_s * FIXED_ONE_Q16;
        car->car.yaw_q16 += (uint32_t)(spin_rad_s * ANGLE_QUARTER_TURN / 8) << 16;
        int32_t spun_at_m_q16 = car->place.distance_m_q16;
        run(alone, 35);
        ck_assert_int_gt((car->place.distance_m_q16 - spun_at_m_q16) >> 16, 400);
        ck_assert_int_le(road_beyond_edge_m_q16(&alone->course->road, &car->place), 0);
        outing_free(alone);
    }
}
END_TEST

START_TEST(a_full_grid_races_on_a_hilly_figure_of_eight)
{
    outing *race =
        outing_on(test_course_random(8, 2000, TEST_COURSE_HILLS | TEST_COURSE_CROSSOVER));
    ck_assert_uint_eq(outing_race(race, FIELD_SEATS, 3, 1), FIELD_SEATS);
    ck_assert_uint_gt(race->overtakes, 0);
    ck_assert_uint_ge(race->valid_laps * 10, race->laps * 8);
    outing_free(race);
}
END_TEST

SUITE(driving, any_course_is_lapped_cleanly_with_any_wings, more_skill_is_faster,
      a_stopped_car_is_passed_without_contact, a_blocked_road_is_waited_at,
      a_faster_pilot_overtakes_cleanly, a_spun_car_gets_going_again,
      a_full_grid_races_on_a_hilly_figure_of_eight)
