/* What the judge makes of cars that are carried along set paths, on a straight. */
#include <stdlib.h>

#include "common/incidents/judge.h"
#include "tests/support/courses.h"
#include "tests/support/suite.h"

typedef struct {
    double at_m, offset_m, speed_m_s, turns;
} pose;
typedef pose script(uint32_t seat, double time_s);

typedef struct {
    uint32_t count;
    race_incident first;
} findings;

static void note(void *context, const race_incident *incident)
{
    findings *found = context;
    if (found->count++ == 0)
        found->first = *incident;
}

static void carry(race_field *field, uint32_t seat, pose to)
{
    racer car;
    road_place place =
        road_place_at(field->road, (int32_t)(to.at_m * 65536), (int32_t)(to.offset_m * 65536));
    racer_init_at(&car, field->road, place, CAR_DEFAULT_SETUP, 1);
    car.intangible_ticks = 0;
    car.flags = road_surface_at(field->road, &place) == ROAD_GRASS ? RACER_OFF_TRACK : 0;
    car.car.velocity_z_m_s_q16 = (int32_t)(to.speed_m_s * 65536);
    car.car.yaw_q16 = (uint32_t)(to.turns * 65536) << 16;
    field_place(field, seat, seat, &car);
}

static findings watch(script *pose_at)
{
    test_course *oval = test_course_oval(3000, 200);
    void *memory = malloc(pilot_line_bytes(&oval->road));
    static race_judge judge;
    static race_field field;
    pilot_line line;
    findings found = {0};
    ck_assert(pilot_line_build(&line, &oval->road, memory, pilot_line_bytes(&oval->road)));
    field_init(&field, &oval->road, true);
    judge_init(&judge, &line);
    for (int32_t tick = 0; tick < 20 * TICKS_PER_SECOND; tick++) {
        for (uint32_t seat = 0; seat < 2; seat++)
            carry(&field, seat, pose_at(seat, (double)tick / TICKS_PER_SECOND));
        judge_watch(&judge, &field, field.present, tick, &(judge_hooks){&found, NULL, note});
    }
    free(memory);
    test_course_free(oval);
    return found;
}

static pose spin(uint32_t seat, double time_s)
{
    bool is_spinning = seat == 0 && time_s >= 5 && time_s < 7;
    return (pose){100 * seat + 30 * time_s, 0, is_spinning ? 15 : 30, is_spinning ? 0.25 : 0};
}

START_TEST(a_spin_is_stored_with_its_time_place_and_loss_and_blames_nobody)
{
    findings found = watch(spin);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_int_eq(found.first.kind, INCIDENT_SPIN);
    ck_assert(!incident_is_blamed(found.first.reason));
    ck_assert_int_eq(found.first.ticks, 301);
    ck_assert_uint_eq(found.first.at_m, 150);
    ck_assert_uint_eq(found.first.lost_ms[0], 1000); /* Two seconds at half speed. */
}
END_TEST

/* The first car is back on the tarmac at 4 s, and the second comes by a second later. */
static pose rejoin(uint32_t seat, double time_s)
{
    if (seat == 0)
        return (pose){200 + 10 * time_s, time_s < 4.5 ? 10 - time_s : 5.5, 10, 0};
    return (pose){50 + 40 * time_s, 3, 40, 0};
}

static pose rejoin_in_a_gap(uint32_t seat, double time_s)
{
    pose at = rejoin(seat, time_s);
    at.at_m += seat == 0 ? 200 : 0;
    return at;
}

START_TEST(a_rejoin_is_unsafe_only_just_ahead_of_a_faster_car)
{
    findings found = watch(rejoin);
    ck_assert_uint_eq(found.count, 1);
    ck_assert_int_eq(found.first.kind, INCIDENT_REJOIN);
    ck_assert_int_eq(found.first.reason, REASON_REJOINED);
    ck_assert_uint_eq(found.first.seats[0], 0);
    ck_assert_uint_eq(watch(rejoin_in_a_gap).count, 0);
}
END_TEST

/* Taps at 4, 5 and 6 s, and at 14 s. */
static pose taps(uint32_t seat, double time_s)
{
    int tenths = (int)(time_s * 10);
    bool is_tapping = tenths == 40 || tenths == 50 || tenths == 60 || tenths == 140;
    return seat == 0 ? (pose){30 * time_s + (is_tapping ? 6.1 : 5), 0, 32, 0}
                     : (pose){30 * time_s + 10, 0, 30, 0};
}

START_TEST(taps_that_belong_together_are_one_incident)
{
    findings found = watch(taps);
    ck_assert_uint_eq(found.count, 2);
    ck_assert_int_eq(found.first.reason, REASON_RAN_INTO);
    /* Closing at 2 m/s and rebounding at a fifth of that, each changes speed by 1.2 m/s. */
    ck_assert_double_eq_tol(found.first.impact_mm_s, 1200, 5);
}
END_TEST

SUITE(judge, a_spin_is_stored_with_its_time_place_and_loss_and_blames_nobody,
      a_rejoin_is_unsafe_only_just_ahead_of_a_faster_car,
      taps_that_belong_together_are_one_incident)
