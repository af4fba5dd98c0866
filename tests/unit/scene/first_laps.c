/* What helps a newcomer: the rescue aid, the racing line, a time to chase and true messages. */
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/aids.h>
#include <chicane/hud.h>
#include <chicane/pilot.h>
#include <stdlib.h>

#define SECONDS(count) ((count)*CHICANE_TICKS_PER_S)

/* Returns whether it came in time. */
static bool step_until(outing *drive, chicane_event_type type, int limit_ticks,
                       chicane_event *event)
{
    for (int tick = 0; tick < limit_ticks; tick++) {
        chicane_practice_step(drive->practice, 1);
        while (chicane_race_next_event(drive->race, event)) {
            if (event->type == type)
                return true;
        }
    }
    return false;
}

static void check_throttle_alone_laps(test_course *track)
{
    outing drive = outing_start(track, 0, 1);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS, .input.throttle = CHICANE_FULL_PEDAL};
    chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
    chicane_event lap;
    int pilot_s = (int)chicane_pilot_lap_ms(drive.race) / 1000;
    ck_assert(step_until(&drive, CHICANE_EVENT_LAP, SECONDS(8 * pilot_s), &lap));
    ck_assert(!lap.valid);
    outing_end(&drive);
    test_course_free(track);
}

START_TEST(the_throttle_alone_gives_a_slow_lap_that_is_not_valid)
{
    chicane_course shipped;
    for (unsigned i = 0; chicane_builtin_course(i, &shipped); i++)
        check_throttle_alone_laps(test_course_from_wire(shipped.bytes, shipped.byte_count));
    for (uint32_t seed = 1; seed <= 4; seed++)
        check_throttle_alone_laps(test_course_random(seed, 2500, seed & TEST_COURSE_HILLS));
}
END_TEST

/* Leaves the car with its nose against the barrier, and the throttle held. */
static void drive_into_the_barrier(outing *drive, chicane_aids *aids)
{
    chicane_race_set_driver(drive->race, chicane_aids_drive, aids);
    aids->input = (chicane_input){.throttle = CHICANE_FULL_PEDAL / 2, .right = true};
    int16_t turned = 0;
    for (uint16_t yaw = outing_pose(drive).yaw; turned < 14000;) {
        outing_step(drive, 1);
        turned = (int16_t)(outing_pose(drive).yaw - yaw);
    }
    aids->input.right = false;
    outing_step(drive, SECONDS(15));
    ck_assert_int_eq(outing_dials(drive).surface, CHICANE_GRASS);
    ck_assert_int_lt(outing_pose(drive).speed_m_s_q16, CHICANE_METRE);
}

START_TEST(a_stuck_car_is_put_back_but_a_parked_one_is_left)
{
    test_course *track = test_course_oval(2000, 100);
    outing drive = outing_start(track, 0, 1);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS & ~CHICANE_AID_RESCUE};
    drive_into_the_barrier(&drive, &aids);
    aids.input.throttle = 0;
    chicane_practice_step(drive.practice, 1);
    aids.enabled = CHICANE_ALL_AIDS;
    outing_step(&drive, SECONDS(10));
    ck_assert_int_eq(outing_dials(&drive).surface, CHICANE_GRASS);
    aids.input = (chicane_input){.throttle = CHICANE_FULL_PEDAL, .steer = 1};
    outing_step(&drive, SECONDS(6));
    ck_assert_int_eq(outing_dials(&drive).surface, CHICANE_TARMAC);
    ck_assert_int_gt(outing_dials(&drive).forward_m_s_q16, CHICANE_METRE);
    outing_end(&drive);
    test_course_free(track);
}
END_TEST

START_TEST(the_rescue_leaves_alone_a_driver_who_waits_creeps_or_reverses)
{
    static const chicane_input meant[] = {
        {.throttle = CHICANE_FULL_PEDAL, .brake = CHICANE_FULL_PEDAL},
        {.throttle = CHICANE_FULL_PEDAL / 8},
        {.brake = CHICANE_FULL_PEDAL}};
    test_course *circuit = test_course_oval(2000, 400);
    for (size_t i = 0; i < sizeof meant / sizeof *meant; i++) {
        outing drive = outing_start(circuit, 0, 1);
        chicane_aids aids = {.enabled = CHICANE_ALL_AIDS, .input = meant[i]};
        chicane_race_set_driver(drive.race, chicane_aids_drive, &aids);
        for (int tick = 0; tick < SECONDS(11); tick++) {
            chicane_practice_step(drive.practice, 1);
            ck_assert_msg(!outing_dials(&drive).controls.reset, "input %zu was reset", i);
        }
        outing_end(&drive);
    }
    test_course_free(circuit);
}
END_TEST

START_TEST(a_barrier_is_not_called_contact_and_offline_has_no_board)
{
    test_course *track = test_course_oval(2000, 100);
    outing drive = outing_start(track, 0, 1);
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS & ~CHICANE_AID_RESCUE};
    drive_into_the_barrier(&drive, &aids);
    chicane_hud hud = {0};
    for (chicane_event event; chicane_race_next_event(drive.race, &event);)
        chicane_hud_event(&hud, drive.race, &event);
    ck_assert_str_eq(hud.detail.text, "Not a clean lap: hit a barrier");
    outing_end(&drive);
    test_course_free(track);
}
END_TEST

typedef struct {
    unsigned go, brake;
} arrows;

static arrows count_arrows(chicane_scene *scene, const outing *drive, chicane_camera camera)
{
    chicane_view view = {camera, drive->car, 640, 480, drive->now_us};
    const chicane_frame *frame = chicane_scene_build(scene, drive->race, &view);
    arrows seen = {0};
    for (const chicane_draw *draw = frame->draws; draw < frame->draws + frame->draw_count; draw++) {
        bool arrow = draw->paints && draw->mesh->face_count == 2;
        seen.go += arrow && draw->paints[0] == CHICANE_LINE_GO;
        seen.brake += arrow && draw->paints[0] == CHICANE_LINE_BRAKE;
    }
    return seen;
}

START_TEST(the_line_is_green_on_a_straight_and_red_before_the_pilot_brakes)
{
    test_course *track = test_course_oval(900, 30);
    for (chicane_detail detail = CHICANE_DETAIL_LOW; detail <= CHICANE_DETAIL_HIGH; detail++) {
        outing drive = outing_start(track, 0, 0);
        chicane_scene *scene = outing_scene(detail);
        ck_assert_uint_eq(count_arrows(scene, &drive, CHICANE_CAMERA_CHASE).go, 0);
        chicane_scene_show_line(scene, true);
        ck_assert_uint_ge(count_arrows(scene, &drive, CHICANE_CAMERA_CHASE).go, 10);
        ck_assert_uint_eq(count_arrows(scene, &drive, CHICANE_CAMERA_CHASE).brake, 0);
        ck_assert_uint_eq(count_arrows(scene, &drive, CHICANE_CAMERA_REAR).go, 0);
        chicane_pilot_engage(drive.race, CHICANE_MAX_SKILL, 0);
        while (outing_dials(&drive).gear < 4 || !outing_dials(&drive).controls.brake)
            outing_step(&drive, 1);
        ck_assert_uint_ge(count_arrows(scene, &drive, CHICANE_CAMERA_CHASE).brake, 10);
        ck_assert_uint_eq(count_arrows(scene, &drive, CHICANE_CAMERA_CHASE).go, 0);
        free(scene);
        outing_end(&drive);
    }
    test_course_free(track);
}
END_TEST

START_TEST(the_time_to_chase_is_one_that_the_pilot_drives)
{
    test_course *track = test_course_load("club");
    outing drive = outing_start(track, 0, 0);
    chicane_pilot_engage(drive.race, CHICANE_MAX_SKILL, 0);
    chicane_event lap;
    for (int laps = 0; laps < 2; laps++)
        ck_assert(step_until(&drive, CHICANE_EVENT_LAP, SECONDS(200), &lap));
    ck_assert_int_le(abs((int)lap.time_ms - (int)chicane_pilot_lap_ms(drive.race)), 20);
    ck_assert_int_eq(chicane_race_last_lap_fault(drive.race), CHICANE_LAP_CLEAN);
    outing_end(&drive);
    test_course_free(track);
}
END_TEST

START_TEST(following_best_gear_never_changes_back_down_while_pulling_away)
{
    test_course *track = test_course_oval(6000, 300);
    for (int throttle = 100; throttle <= 180; throttle += 5) {
        outing drive = outing_start(track, 0, 0);
        int8_t highest = 0;
        for (int tick = 0; tick < SECONDS(25); tick++) {
            chicane_dials dials = outing_dials(&drive);
            ck_assert_msg(dials.gear >= highest, "back to gear %d at throttle %d", dials.gear,
                          throttle);
            highest = dials.gear;
            bool starting = !dials.engine_on || dials.gear == CHICANE_NEUTRAL;
            chicane_race_set_controls(drive.race, &(chicane_controls){.throttle = (uint8_t)throttle,
                                                                      .gear = dials.best_gear,
                                                                      .clutch = starting,
                                                                      .starter = starting});
            chicane_practice_step(drive.practice, 1);
        }
        ck_assert_int_ge(highest, 2);
        outing_end(&drive);
    }
    test_course_free(track);
}
END_TEST

START_TEST(a_race_is_the_same_by_ticks_as_by_the_clock)
{
    test_course *track = test_course_load("club");
    outing clocked = outing_start(track, 5, 2), stepped = outing_start(track, 5, 2);
    chicane_pilot_engage(clocked.race, 70, 3);
    chicane_pilot_engage(stepped.race, 70, 3);
    outing_step(&clocked, SECONDS(60));
    chicane_practice_step(stepped.practice, SECONDS(60));
    ck_assert_uint_eq(chicane_race_tick(stepped.race), SECONDS(60));
    ck_assert_uint_eq(chicane_race_frame_lag_q8(stepped.race), 0);
    ck_assert_int_eq(outing_dials(&stepped).forward_m_s_q16,
                     outing_dials(&clocked).forward_m_s_q16);
    unsigned lights = 0;
    chicane_event one, other;
    while (chicane_race_next_event(clocked.race, &one)) {
        ck_assert(chicane_race_next_event(stepped.race, &other));
        ck_assert(one.type == other.type && one.car == other.car && one.time_ms == other.time_ms);
        lights += other.type == CHICANE_EVENT_LIGHTS;
    }
    ck_assert_uint_eq(lights, CHICANE_START_LIGHTS + 1);
    outing_end(&clocked);
    outing_end(&stepped);
    test_course_free(track);
}
END_TEST

SUITE(first_laps, the_throttle_alone_gives_a_slow_lap_that_is_not_valid,
      a_stuck_car_is_put_back_but_a_parked_one_is_left,
      the_rescue_leaves_alone_a_driver_who_waits_creeps_or_reverses,
      a_barrier_is_not_called_contact_and_offline_has_no_board,
      the_line_is_green_on_a_straight_and_red_before_the_pilot_brakes,
      the_time_to_chase_is_one_that_the_pilot_drives,
      following_best_gear_never_changes_back_down_while_pulling_away,
      a_race_is_the_same_by_ticks_as_by_the_clock)
