#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/aids.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REACTION_TICKS 12 /* 200 ms */
#define TURN 6.283185307

/* A newcomer: looks down the road, and presses a key if that point is off to one side. */
typedef struct {
    double look_ahead_s, tolerance_rad;
    bool brakes;    /* For a bend in sight; otherwise the throttle is simply held. */
    int hold_ticks; /* Between glances. */
} habits;

static const habits newcomers[] = {
    {0.9, 0.03, false, 1}, {0.7, 0.05, true, 3},   {1.1, 0.04, false, 6},
    {0.5, 0.04, false, 1}, {1.6, 0.04, false, 12},
};

static chicane_input decide(const outing *drive, const habits *style)
{
    const chicane_track *track = chicane_race_track(drive->race);
    chicane_pose pose = outing_pose(drive);
    double speed_m_s = pose.speed_m_s_q16 / 65536.0;
    int32_t ahead_m_q16 = (int32_t)((6 + speed_m_s * style->look_ahead_s) * 65536);
    chicane_road_section aim = chicane_track_section(track, pose.along_m_q16 + ahead_m_q16);
    double off_rad = remainder(atan2(aim.centre_m_q16.x - pose.position_m_q16.x,
                                     aim.centre_m_q16.z - pose.position_m_q16.z) -
                                   pose.yaw * TURN / 65536,
                               TURN);
    bool brake =
        style->brakes && fabs(aim.curvature_per_m_q16 / 65536.0) * speed_m_s * speed_m_s > 14;
    return (chicane_input){
        .left = off_rad<-style->tolerance_rad, .right = off_rad> style->tolerance_rad,
        .throttle = brake ? 0 : CHICANE_FULL_PEDAL,
        .brake = brake ? CHICANE_FULL_PEDAL : 0};
}

/* Returns how many of its laps were valid. With no habits, it just holds what it starts with. */
static int valid_laps(const test_course *track, const habits *style, chicane_input decided,
                      int laps, const char *name)
{
    outing drive = outing_start(track, 0, 0);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS};
    chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
    chicane_input pending[REACTION_TICKS] = {0};
    int valid = 0, limit = (track->road.length_m_q16 >> 16) * (laps + 1) * 4;
    for (int tick = 0; laps > 0 && tick < limit; tick++) {
        if (style && tick % style->hold_ticks == 0)
            decided = decide(&drive, style);
        aids.input = pending[tick % REACTION_TICKS];
        pending[tick % REACTION_TICKS] = decided;
        outing_step(&drive, 1);
        for (chicane_event event; chicane_race_next_event(drive.race, &event);) {
            if (event.type == CHICANE_EVENT_LAP_FAULT && style)
                printf("%s: %s at %d m\n", name, event.text, outing_pose(&drive).along_m_q16 >> 16);
            if (event.type != CHICANE_EVENT_LAP)
                continue;
            printf("%s: lap of %.3f s\n", name, event.time_ms / 1000.0);
            valid += event.valid;
            laps--;
        }
    }
    fflush(stdout);
    outing_end(&drive);
    return valid;
}

START_TEST(slow_fingers_lap_every_shipped_track_validly)
{
    chicane_course shipped;
    unsigned count = 0;
    for (; chicane_builtin_course(count, &shipped); count++) {
        test_course *track = test_course_from_wire(shipped.bytes, shipped.byte_count);
        for (size_t i = 0; i < sizeof newcomers / sizeof *newcomers; i++)
            ck_assert_msg(valid_laps(track, &newcomers[i], (chicane_input){0}, 2, shipped.name) ==
                              2,
                          "newcomer %zu spoiled a lap of %s", i, shipped.name);
        test_course_free(track);
    }
    ck_assert_uint_gt(count, 0);
}
END_TEST

START_TEST(slow_fingers_lap_tracks_that_the_aids_were_not_tuned_on)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        test_course *track = test_course_random(seed, 2500, seed & TEST_COURSE_HILLS);
        ck_assert_int_eq(valid_laps(track, &newcomers[0], (chicane_input){0}, 1, "random"), 1);
        test_course_free(track);
    }
}
END_TEST

START_TEST(aids_neither_go_nor_steer_by_themselves)
{
    test_course *track = test_course_load("club");
    outing drive = outing_start(track, 0, 0);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS};
    chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
    outing_step(&drive, 300);
    ck_assert_int_lt(outing_pose(&drive).speed_m_s_q16, CHICANE_METRE / 100);
    outing_end(&drive);
    for (int key = -1; key <= 1; key++) {
        chicane_input held = {.left = key == -1, .right = key == 1, .throttle = CHICANE_FULL_PEDAL};
        ck_assert_int_eq(valid_laps(track, NULL, held, 2, "keys held"), 0);
    }
    test_course_free(track);
}
END_TEST

START_TEST(the_brake_stops_without_a_stall_and_then_reverses)
{
    test_course *track = test_course_oval(2000, 100);
    outing drive = outing_start(track, 0, 0);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS, .input.throttle = CHICANE_FULL_PEDAL};
    chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
    outing_step(&drive, 600);
    ck_assert_int_ge(outing_dials(&drive).gear, 3);
    aids.input = (chicane_input){.brake = CHICANE_FULL_PEDAL};
    outing_step(&drive, 420);
    ck_assert(outing_dials(&drive).engine_on);
    ck_assert_int_lt(outing_dials(&drive).forward_m_s_q16, -CHICANE_METRE);
    aids.input = (chicane_input){.throttle = CHICANE_FULL_PEDAL};
    outing_step(&drive, 240);
    ck_assert_int_gt(outing_dials(&drive).forward_m_s_q16, 5 * CHICANE_METRE);
    outing_end(&drive);
    test_course_free(track);
}
END_TEST

START_TEST(by_hand_each_press_is_one_gear)
{
    test_course *track = test_course_oval(2000, 100);
    outing drive = outing_start(track, 0, 0);
    chicane_aids aids = {.input.throttle = CHICANE_FULL_PEDAL / 2};
    chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
    chicane_dials before = outing_dials(&drive);
    for (int press = 0; press < 4; press++) {
        aids.input.shift_up = press % 2 == 0;
        outing_step(&drive, 120);
    }
    ck_assert_int_eq(outing_dials(&drive).gear, before.gear + 2);
    ck_assert_int_gt(outing_dials(&drive).forward_m_s_q16, 5 * CHICANE_METRE);
    outing_end(&drive);
    test_course_free(track);
}
END_TEST

SUITE(aids, slow_fingers_lap_every_shipped_track_validly,
      slow_fingers_lap_tracks_that_the_aids_were_not_tuned_on,
      aids_neither_go_nor_steer_by_themselves, the_brake_stops_without_a_stall_and_then_reverses,
      by_hand_each_press_is_one_gear)
