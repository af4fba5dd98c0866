/* The transport under real races, with the SDK at the other end. */
#include "common/math/random.h"
#include "server/core/league/view.h"
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

#define CARS 20

static void drive_with_shaking_hands(void *random, chicane_race *race, chicane_controls *controls)
{
    (void)race;
    controls->steer = (int16_t)random_between(random, -12, 12);
    controls->throttle = (uint8_t)random_between(random, 100, 110);
    controls->gear = 1;
}

static void expect_budgets(const test_course *made, sim_network network, unsigned most_down_b_s,
                           unsigned most_up_b_s)
{
    sim *world = sim_create(&(sim_setup){
        .course = made, .config = "[room r]\nsessions = race 9laps\ncars = 20\ncontact = on\n"});
    for (unsigned i = 0; i < CARS; i++) {
        static char names[CARS][8];
        snprintf(names[i], sizeof names[i], "car %u", i);
        sim_add(world, &(sim_driver){.join.name = names[i],
                                     .skill = 60 + 2 * i,
                                     .no_pilot = i == 0,
                                     .network = network});
    }
    uint32_t random = 0;
    chicane_race_set_driver(world->clients[0]->race, drive_with_shaking_hands, &random);
    ck_assert(
        sim_run_until_phase(world, world->clients[1], CHICANE_RACE, CHICANE_PHASE_RUNNING, 200000));
    for (unsigned i = 0; i < CARS; i++)
        world->clients[i]->bytes_up = world->clients[i]->bytes_down = 0;
    sim_run(world, 40000);

    uint64_t down = 0, most_up = 0;
    for (unsigned i = 0; i < CARS; i++) {
        down += world->clients[i]->bytes_down;
        most_up = world->clients[i]->bytes_up > most_up ? world->clients[i]->bytes_up : most_up;
    }
    printf("%3u ms round trip: %4u B/s down, at most %4u up\n", 2 * network.delay_ms,
           (unsigned)(down / CARS / 40), (unsigned)(most_up / 40));
    ck_assert_uint_le(down / CARS / 40, most_down_b_s);
    ck_assert_uint_le(most_up / 40, most_up_b_s);
    sim_destroy(world);
}

START_TEST(twenty_cars_in_contact_keep_to_the_byte_budgets)
{
    test_course *made = test_course_random(5, 3000, TEST_COURSE_HILLS);
    expect_budgets(made, (sim_network){0}, 1400, 850);
    expect_budgets(made, (sim_network){.delay_ms = 30}, 1600, 850);
    expect_budgets(made, (sim_network){.delay_ms = 50, .jitter_ms = 5, .loss_permille = 10}, 2250,
                   1500);
    expect_budgets(made, (sim_network){.delay_ms = 75, .jitter_ms = 30, .loss_permille = 50}, 2250,
                   1500);
    test_course_free(made);
    made = test_course_load("airfield");
    expect_budgets(made, (sim_network){.delay_ms = 30}, 1400, 850);
    test_course_free(made);
}
END_TEST

static uint64_t count_messages_in_a_second(sim *world)
{
    uint64_t before = server_counted(world->core)->datagrams_in;
    sim_run(world, 10000);
    return (server_counted(world->core)->datagrams_in - before + 5) / 10;
}

START_TEST(a_link_carries_20_messages_a_second_but_30_for_five_minutes_after_a_loss)
{
    sim *world = sim_create(NULL);
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 30});
    sim_run(world, 7000);
    ck_assert_uint_eq(count_messages_in_a_second(world), 20);
    ck_assert_uint_eq(server_counted(world->core)->late_controls, 0);

    red->up.loss_permille = 1000;
    sim_run(world, 50);
    red->up.loss_permille = 0;
    sim_run(world, 285000);
    ck_assert_uint_eq(count_messages_in_a_second(world), 30);
    sim_run(world, 10000);
    ck_assert_uint_eq(count_messages_in_a_second(world), 20);
    ck_assert_uint_le(server_counted(world->core)->late_controls, WIRE_SNAPSHOT_TICKS);
    sim_destroy(world);
}
END_TEST

START_TEST(one_stall_is_forgiven_in_seconds_and_the_next_only_in_five_minutes)
{
    sim *world = sim_create(NULL);
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 30});
    sim_run(world, 7000);
    for (unsigned stalls = 1; stalls <= 2; stalls++) {
        ck_assert_uint_eq(count_messages_in_a_second(world), 20);
        sim_stall(red, 150);
        sim_run(world, 7000);
    }
    sim_run(world, 280000);
    ck_assert_uint_eq(count_messages_in_a_second(world), 30);
    sim_run(world, 10000);
    ck_assert_uint_eq(count_messages_in_a_second(world), 20);
    sim_destroy(world);
}
END_TEST

/* A client reads and writes only at its frames, which adds up to a tick to each end's figure. */
START_TEST(a_steady_link_is_timed_truly_and_needs_no_more_lead_than_its_round_trip_and_three_ticks)
{
    for (uint32_t trip_ms = 0; trip_ms <= 200; trip_ms += 22) {
        sim *world = sim_create(&(sim_setup){.seed = trip_ms});
        sim_client *red = sim_add(
            world, &(sim_driver){.join.name = "red",
                                 .clock_ppm = (int32_t)trip_ms * 5,
                                 .network = {.delay_ms = trip_ms / 2, .jitter_ms = trip_ms / 50}});
        sim_run(world, 60000);
        league_view *view = league_view_take(sim_league(world), LEAGUE_VIEW_ADMIN);
        double at_server_ms = view->rooms[0].drivers[0].link.round_trip_ms;
        free(view);
        ck_assert_double_eq_tol(at_server_ms, trip_ms + 8, 13);
        ck_assert_double_eq_tol(sim_stats(red).round_trip_us / 1000.0, trip_ms + 8, 13);
        ck_assert_uint_le(sim_stats(red).lead_ticks, (trip_ms * 60 + 999) / 1000 + 3);
        ck_assert_uint_eq(server_counted(world->core)->late_controls, 0);
        ck_assert_uint_eq(sim_stats(red).corrections, 0);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_lap_survives_a_new_port_and_then_a_new_address)
{
    for (uint32_t seed = 0; seed < 4; seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_network network = {
            .delay_ms = 25 * seed, .jitter_ms = 5 * seed, .loss_permille = 20 * seed};
        sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network = network});
        ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 90000));
        sim_run(world, 4000);
        red->peer.port += 1000;
        sim_run(world, 4000);
        red->peer.address = (league_address){{0x20, 0x01, 0x0D, 0xB8, [15] = 1}};
        ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 30000));

        ck_assert_uint_eq(server_counted(world->core)->address_changes, 2);
        ck_assert_uint_eq(server_counted(world->core)->handshakes, 1);
        ck_assert_int_eq(sim_sql_number(world, "select count(*) from lap_times where valid"), 2);
        ck_assert_uint_eq(sim_verify(world), 2);
        sim_destroy(world);
    }
}
END_TEST

SUITE(racing, twenty_cars_in_contact_keep_to_the_byte_budgets,
      a_link_carries_20_messages_a_second_but_30_for_five_minutes_after_a_loss,
      one_stall_is_forgiven_in_seconds_and_the_next_only_in_five_minutes,
      a_steady_link_is_timed_truly_and_needs_no_more_lead_than_its_round_trip_and_three_ticks,
      a_lap_survives_a_new_port_and_then_a_new_address)
