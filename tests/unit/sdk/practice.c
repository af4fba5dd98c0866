/* Offline driving, through the public headers alone. */
#include "tests/support/courses.h"
#include "tests/support/suite.h"

#include <chicane/pilot.h>
#include <chicane/practice.h>
#include <stdlib.h>

#define RADIUS_M 40

typedef struct {
    chicane_practice *practice;
    chicane_race *race;
    uint32_t now_us;
    unsigned counts[CHICANE_EVENT_NOTICE + 1];
} outing;

static outing go_out(chicane_practice_config config)
{
    test_course *oval = test_course_oval(150, RADIUS_M);
    config.course = (chicane_course){"oval", oval->course.wire, oval->course.wire_bytes};
    config.front_wing = config.rear_wing = CHICANE_DEFAULT_WING;
    outing made = {0};
    size_t bytes = chicane_practice_bytes(600);
    ck_assert_int_eq(chicane_practice_init(malloc(bytes), bytes, &config, &made.practice),
                     CHICANE_OK);
    test_course_free(oval);
    made.race = chicane_practice_race(made.practice);
    chicane_pilot_engage(made.race, CHICANE_MAX_SKILL, 0);
    chicane_practice_update(made.practice, 0);
    return made;
}

static void run(outing *out, uint32_t ms, uint32_t frame_us)
{
    for (uint32_t end_us = out->now_us + ms * 1000; out->now_us < end_us;) {
        chicane_practice_update(out->practice, out->now_us += frame_us);
        for (chicane_event event; chicane_race_next_event(out->race, &event);)
            out->counts[event.type]++;
    }
}

static chicane_dials dials_of(const outing *out)
{
    chicane_dials dials;
    ck_assert(chicane_race_dials(out->race, chicane_race_own_car(out->race), &dials));
    return dials;
}

START_TEST(a_race_runs_from_the_lights_to_a_result_in_order_of_time)
{
    outing out =
        go_out((chicane_practice_config){.rivals = 7, .skill = 90, .laps = 2, .contact = true});
    chicane_session session;
    run(&out, 4900, 20000);
    chicane_race_session(out.race, &session);
    ck_assert(session.phase == CHICANE_PHASE_GRID && session.lights == CHICANE_START_LIGHTS);
    ck_assert(dials_of(&out).held);
    ck_assert_uint_eq(chicane_race_car_standing(out.race, 0)->position, 8);
    ck_assert_int_eq(chicane_race_restart_lap(out.race), CHICANE_ERR_STATE);

    for (int look = 0; look < 900; look++) {
        run(&out, 100, 20000);
        for (unsigned i = 1; i < 8; i++) {
            const chicane_standing *above = chicane_race_standing(out.race, i - 1);
            ck_assert(above->status != CHICANE_RUNNING ||
                      above->gap_ms <= chicane_race_standing(out.race, i)->gap_ms);
        }
    }
    chicane_race_session(out.race, &session);
    ck_assert(session.phase == CHICANE_PHASE_RESULTS && session.flag == CHICANE_FLAG_CHEQUERED);
    ck_assert_uint_eq(out.counts[CHICANE_EVENT_LIGHTS], CHICANE_START_LIGHTS + 1);
    ck_assert_uint_eq(out.counts[CHICANE_EVENT_LAP], 16);
    ck_assert_uint_eq(out.counts[CHICANE_EVENT_FINISHED], 8);
    const chicane_standing *winner = chicane_race_standing(out.race, 0);
    for (unsigned i = 1; i < 8; i++) {
        const chicane_standing *row = chicane_race_standing(out.race, i);
        ck_assert_uint_gt(row->total_ms, chicane_race_standing(out.race, i - 1)->total_ms);
        ck_assert_uint_eq(row->gap_ms, row->total_ms - winner->total_ms);
    }
    free(out.practice);
}
END_TEST

START_TEST(laps_do_not_depend_on_the_frame_rate_and_a_pause_takes_no_time)
{
    outing slow = go_out((chicane_practice_config){0}), fast = go_out((chicane_practice_config){0});
    run(&slow, 60000, 100000);
    run(&fast, 30000, 2500);
    chicane_practice_update(fast.practice, fast.now_us += 7000000);
    run(&fast, 30000, 2500);
    ck_assert_uint_eq(chicane_race_tick(slow.race), 3600);
    ck_assert_uint_eq(chicane_race_tick(fast.race), 3600);
    ck_assert_uint_gt(dials_of(&slow).best_lap_ms, 0);
    ck_assert_uint_eq(dials_of(&slow).best_lap_ms, dials_of(&fast).best_lap_ms);
    free(slow.practice);
    free(fast.practice);
}
END_TEST

START_TEST(standing_still_adds_its_time_to_the_gap_and_a_restart_keeps_the_best_lap)
{
    outing out = go_out((chicane_practice_config){0});
    run(&out, 20000, 20000);
    ck_assert(!dials_of(&out).has_gap);
    while (dials_of(&out).best_lap_ms == 0 || dials_of(&out).lap_ms < 1000)
        run(&out, 20, 20000);
    ck_assert(dials_of(&out).has_gap);
    chicane_pilot_release(out.race);
    chicane_race_set_controls(out.race, &(chicane_controls){.brake = 200, .clutch = true});
    run(&out, 8000, 20000);
    chicane_dials stopped = dials_of(&out);
    run(&out, 2000, 20000);
    ck_assert_int_le(abs(dials_of(&out).gap_ms - stopped.gap_ms - 2000), 2);

    ck_assert_int_eq(chicane_race_restart_lap(out.race), CHICANE_OK);
    run(&out, 20, 20000);
    ck_assert(!dials_of(&out).timing && dials_of(&out).best_lap_ms == stopped.best_lap_ms);
    free(out.practice);
}
END_TEST

/* The oval runs clockwise, and starts half way along a straight that heads north. */
START_TEST(the_road_and_poses_use_the_documented_axes)
{
    outing out = go_out((chicane_practice_config){0});
    const chicane_track *track = chicane_race_track(out.race);
    chicane_road_section line = chicane_track_section(track, 0);
    chicane_road_section ahead = chicane_track_section(track, 10 * CHICANE_METRE);
    ck_assert_int_le(abs((int16_t)line.yaw), 20);
    ck_assert_int_le(abs(ahead.centre_m_q16.z - line.centre_m_q16.z - 10 * CHICANE_METRE), 2000);
    ck_assert_int_le(abs(line.left_m_q16 + line.right_m_q16 - 12 * CHICANE_METRE), 9000);
    chicane_road_section apex = chicane_track_section(track, (75 + 63) * CHICANE_METRE);
    ck_assert_int_le(abs(apex.yaw - 16384), 300);
    ck_assert_int_le(abs(apex.curvature_per_m_q16 - CHICANE_METRE / RADIUS_M), 200);

    chicane_pose pose = {0};
    while (!dials_of(&out).timing || pose.along_m_q16 / CHICANE_METRE != 75 + 63) {
        run(&out, 10, 10000);
        ck_assert(chicane_race_pose(out.race, 0, &pose));
    }
    ck_assert(pose.velocity_m_s_q16.x > 0 && pose.steer > 0 && dials_of(&out).yaw_per_s > 0);
    ck_assert_int_lt(pose.roll, 0); /* It leans out of the bend. */
    ck_assert_int_le(abs(apex.centre_m_q16.z - pose.across_m_q16 - pose.position_m_q16.z), 20000);
    free(out.practice);
}
END_TEST

START_TEST(every_built_in_course_loads_and_bad_set_ups_are_refused)
{
    size_t bytes = chicane_practice_bytes(0);
    void *memory = malloc(bytes);
    chicane_practice *practice;
    chicane_practice_config config = {0};
    ck_assert_int_eq(chicane_practice_init(memory, bytes, &config, &practice),
                     CHICANE_ERR_MALFORMED);
    unsigned count = 0;
    for (; chicane_builtin_course(count, &config.course); count++)
        ck_assert_int_eq(chicane_practice_init(memory, bytes, &config, &practice), CHICANE_OK);
    ck_assert_uint_gt(count, 0);
    ck_assert_int_eq(chicane_practice_init(memory, chicane_practice_bytes(300), &config, &practice),
                     CHICANE_ERR_MEMORY);
    config.rivals = CHICANE_MAX_CARS;
    ck_assert_int_eq(chicane_practice_init(memory, bytes, &config, &practice),
                     CHICANE_ERR_ARGUMENT);
    free(memory);
}
END_TEST

SUITE(practice, a_race_runs_from_the_lights_to_a_result_in_order_of_time,
      laps_do_not_depend_on_the_frame_rate_and_a_pause_takes_no_time,
      standing_still_adds_its_time_to_the_gap_and_a_restart_keeps_the_best_lap,
      the_road_and_poses_use_the_documented_axes,
      every_built_in_course_loads_and_bad_set_ups_are_refused)
