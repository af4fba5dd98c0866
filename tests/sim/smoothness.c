/* What the player sees and feels when the server disagrees. */
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <math.h>

/* How far a car's drawn position strays in one frame from where its velocity was taking it. */
typedef struct {
    int car; /* Or CHICANE_NO_CAR for the own one. */
    bool seen;
    chicane_pose last;
    double worst_m;
} jolts;

static void watch_for_jolts(sim_client *client)
{
    jolts *watch = client->context;
    int car = watch->car == CHICANE_NO_CAR ? chicane_race_own_car(client->race) : watch->car;
    chicane_pose pose;
    ck_assert(chicane_race_pose(client->race, car, &pose));
    const chicane_vec3 *from = &watch->last.position_m_q16, *velocity = &pose.velocity_m_s_q16;
    double frame_s = client->driver.frame_us / 1e6;
    double jolt_m = hypot(pose.position_m_q16.x - from->x - velocity->x * frame_s,
                          pose.position_m_q16.z - from->z - velocity->z * frame_s) /
                    CHICANE_METRE;
    watch->worst_m = watch->seen ? fmax(watch->worst_m, jolt_m) : 0;
    watch->last = pose;
    watch->seen = true;
}

START_TEST(the_own_car_moves_evenly_at_any_frame_rate)
{
    static const uint32_t frames_us[] = {4167, 6944, 13333, 16667, 20000};
    for (uint32_t seed = 0; seed < 5; seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_client *red = scenario_start_lap(
            world, (sim_driver){.frame_us = frames_us[seed], .network.delay_ms = 40});
        sim_run(world, 5000);
        jolts watch = {.car = CHICANE_NO_CAR};
        red->on_frame = watch_for_jolts;
        red->context = &watch;
        sim_run(world, 20000);
        ck_assert_double_lt(watch.worst_m, 0.02);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_correction_is_spread_over_many_frames)
{
    sim *world = sim_create(NULL);
    sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 60});
    jolts watch = {.car = CHICANE_NO_CAR};
    red->on_frame = watch_for_jolts;
    red->context = &watch;
    double largest_m = 0;
    for (int outage = 0; outage < 30; outage++) {
        red->up.loss_permille = red->down.loss_permille = 1000;
        sim_run(world, 400);
        red->up.loss_permille = red->down.loss_permille = 0;
        for (int i = 0; i < 150; i++) {
            sim_run(world, 17);
            largest_m = fmax(largest_m, sim_stats(red).last_correction_m_q16 / 65536.0);
        }
    }
    ck_assert_double_gt(largest_m, 0.25);
    ck_assert_msg(watch.worst_m < largest_m / 3, "%f of %f m", watch.worst_m, largest_m);
    sim_destroy(world);
}
END_TEST

START_TEST(a_rival_moves_evenly_for_a_driver_and_for_a_spectator)
{
    for (int spectate = 0; spectate < 2; spectate++) {
        sim *world = sim_create(NULL);
        sim_client *red = scenario_start_lap(world, (sim_driver){0});
        sim_client *blue =
            sim_add(world, &(sim_driver){.join = {.name = "blue", .spectate = spectate},
                                         .frame_us = 6944,
                                         .network = {50, 10, 10, 0, 0}});
        sim_run(world, 10000);
        jolts watch = {.car = chicane_race_own_car(red->race)};
        blue->on_frame = watch_for_jolts;
        blue->context = &watch;
        sim_run(world, 20000);
        ck_assert_double_lt(watch.worst_m, 0.06);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_spectator_takes_half_the_snapshots_and_seldom_answers)
{
    sim *world = sim_create(NULL);
    scenario_start_lap(world, (sim_driver){0});
    sim_client *blue = sim_add(world, &(sim_driver){.join.name = "blue", .network.delay_ms = 30});
    for (int turn = 0; turn < 3; turn++) {
        bool spectate = turn != 1;
        sim_run(world, 2000);
        ck_assert_int_eq(chicane_client_spectate(blue->sdk, spectate), CHICANE_OK);
        sim_run(world, 2000);
        uint32_t snapshots = sim_stats(blue).snapshots;
        blue->bytes_up = 0;
        sim_run(world, 10000);
        ck_assert_double_eq_tol(sim_stats(blue).snapshots - snapshots, spectate ? 100 : 200, 2);
        ck_assert_uint_eq(sim_stats(blue).loss_permille, 0);
        /* A bare acknowledgement is 25 bytes, so this is under five a second. */
        ck_assert(!spectate || blue->bytes_up < 1250);
    }
    sim_destroy(world);
}
END_TEST

static void creep_forward(void *context, chicane_race *race, chicane_controls *controls)
{
    const chicane_pose *target = context;
    chicane_pose own;
    ck_assert(chicane_race_pose(race, chicane_race_own_car(race), &own));
    double bearing = atan2((double)target->position_m_q16.x - own.position_m_q16.x,
                           (double)target->position_m_q16.z - own.position_m_q16.z);
    double turn = remainder(bearing - own.yaw * M_PI / 32768, 2 * M_PI);
    *controls = (chicane_controls){
        .steer = (int16_t)copysign(fmin(sqrt(fabs(turn)) * 600, CHICANE_FULL_LOCK), turn),
        .throttle = 140,
        .gear = 1,
        .starter = true};
}

/* The client runs ahead of the server, so only prediction can tell of a bump before it happens. */
START_TEST(contact_is_felt_before_the_server_has_run_it)
{
    sim *world = sim_create(
        &(sim_setup){.config = "[room r]\nsessions = race 9laps\nrace_control = advice\n"});
    sim_client *parked = sim_add(world, &(sim_driver){.join.name = "parked", .no_pilot = true});
    sim_run(world, 1000);
    sim_client *red = sim_add(
        world, &(sim_driver){.join.name = "red", .no_pilot = true, .network.delay_ms = 100});
    ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RUNNING, 120000));
    sim_run(world, 500);
    int parked_car = chicane_race_own_car(parked->race);
    chicane_pose target, now;
    ck_assert(chicane_race_pose(parked->race, parked_car, &target));
    chicane_race_set_driver(red->race, creep_forward, &target);

    const chicane_event *bump = sim_run_until_event(world, red, CHICANE_EVENT_CONTACT, 20000);
    ck_assert_ptr_nonnull(bump);
    ck_assert_int_eq(bump->car, parked_car);
    uint32_t felt_tick = chicane_race_tick(red->race);
    ck_assert_int_ge((int32_t)(felt_tick - world->tick), 6);
    ck_assert(chicane_race_pose(parked->race, parked_car, &now));
    ck_assert_int_eq(now.speed_m_s_q16, 0);

    sim_run(world, 600);
    ck_assert(chicane_race_pose(parked->race, parked_car, &now));
    ck_assert_int_gt(now.speed_m_s_q16, CHICANE_METRE / 2);
    ck_assert_int_lt(sim_stats(red).last_correction_m_q16, CHICANE_METRE / 4);
    ck_assert_uint_ge(sim_count_events(parked, CHICANE_EVENT_CONTACT), 1);
    sim_destroy(world);
}
END_TEST

SUITE(smoothness, the_own_car_moves_evenly_at_any_frame_rate,
      a_correction_is_spread_over_many_frames,
      a_rival_moves_evenly_for_a_driver_and_for_a_spectator,
      a_spectator_takes_half_the_snapshots_and_seldom_answers,
      contact_is_felt_before_the_server_has_run_it)
