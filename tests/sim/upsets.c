/* Stalls, drifting clocks, new routes, restarts and counters that wrap. */
#include "client-sdk/core/online/client.h"
#include "tests/sim/scenario.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

#define MINUTE_MS 60000

/* After 5 s to recover, a whole lap goes by with no correction and no late control. */
static void assert_drives_cleanly(sim *world, sim_client *client)
{
    sim_run(world, 5000);
    ck_assert_int_eq(chicane_client_state(client->sdk), CHICANE_IN_ROOM);
    ck_assert_ptr_nonnull(sim_run_until_event(world, client, CHICANE_EVENT_LAP_SAVED, MINUTE_MS));
    chicane_link_stats before = sim_stats(client);
    const chicane_event *saved =
        sim_run_until_event(world, client, CHICANE_EVENT_LAP_SAVED, MINUTE_MS);
    ck_assert(saved && saved->valid);
    ck_assert_uint_eq(sim_stats(client).corrections, before.corrections);
    ck_assert_uint_eq(sim_stats(client).late_inputs, before.late_inputs);
    ck_assert_uint_eq(sim_count_events(client, CHICANE_EVENT_DISCONNECTED), 0);
    ck_assert_uint_ge(sim_verify(world), 2);
}

static const uint32_t pauses_ms[] = {100, 1000, 5000};
#define PAUSES 3

START_TEST(a_client_that_stalls_carries_on)
{
    for (uint32_t seed = 0; seed < PAUSES * scenario_seeds(2); seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 30});
        sim_run(world, 3000 + seed * 777 % 9000);
        uint32_t pause_ms = pauses_ms[seed % PAUSES];
        sim_stall(red, pause_ms);
        sim_run(world, pause_ms + 500);
        /* The server guessed for about as long, and stopped counting when the car fell silent. */
        uint64_t late = server_counted(world->core)->late_controls;
        ck_assert_uint_eq(sim_stats(red).late_inputs, late);
        ck_assert_uint_le(late, (pause_ms < 1000 ? pause_ms : 1000) * 60 / 1000 + 6);
        ck_assert_uint_le(sim_stats(red).lead_ticks, 12);
        assert_drives_cleanly(world, red);
        sim_destroy(world);
    }
}
END_TEST

/* To the client, a stalled bridge is a link that goes dead in both directions. */
START_TEST(a_link_that_goes_dead_carries_on)
{
    for (uint32_t seed = 0; seed < 3 * PAUSES * scenario_seeds(1); seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 30});
        sim_run(world, 3000 + seed * 777 % 9000);
        uint32_t directions = seed / PAUSES % 3 + 1;
        red->up.loss_permille = directions & 1 ? 1000 : 0;
        red->down.loss_permille = directions & 2 ? 1000 : 0;
        sim_run(world, pauses_ms[seed % PAUSES]);
        red->up.loss_permille = red->down.loss_permille = 0;
        assert_drives_cleanly(world, red);
        ck_assert_uint_le(sim_stats(red).lead_ticks, 10);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_server_that_misses_ticks_is_followed)
{
    static const uint32_t stalls_ms[] = {100, 400, 1000, 5000};
    for (uint32_t seed = 0; seed < 4 * scenario_seeds(1); seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 30});
        sim_run(world, 3000 + seed * 777 % 9000);
        sim_stall_server(world, stalls_ms[seed % 4]);
        sim_run(world, stalls_ms[seed % 4] + 10000);
        ck_assert_uint_le(sim_stats(red).lead_ticks, 14);
        assert_drives_cleanly(world, red);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_new_route_with_another_delay_is_followed)
{
    for (uint32_t seed = 0; seed < scenario_seeds(2); seed++) {
        sim *world = sim_create(&(sim_setup){.seed = seed});
        sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 10});
        sim_run(world, 5000 + seed * 777 % 9000);
        red->peer.address.bytes[14]++;
        red->up.delay_ms = red->down.delay_ms = 60 + 50 * (seed % 3);
        assert_drives_cleanly(world, red);
        ck_assert_uint_le(sim_stats(red).late_inputs, 120);

        red->peer.address.bytes[14]--;
        red->up.delay_ms = red->down.delay_ms = 10;
        assert_drives_cleanly(world, red);
        ck_assert_uint_le(sim_stats(red).lead_ticks, 7);
        sim_destroy(world);
    }
}
END_TEST

static void note_worst_lead(sim_client *client)
{
    unsigned *worst = client->context, lead = sim_stats(client).lead_ticks;
    *worst = lead > *worst ? lead : *worst;
}

/* The clients' microseconds wrap on the way, as they do every 71 minutes. */
START_TEST(clocks_one_percent_off_keep_step_for_an_hour)
{
    sim *world = sim_create(NULL);
    sim_client *clients[2];
    unsigned worst_lead = 0;
    for (int i = 0; i < 2; i++)
        clients[i] = sim_add(world, &(sim_driver){.join.name = i ? "fast" : "slow",
                                                  .network.delay_ms = 30,
                                                  .clock_ppm = i ? 10000 : -10000,
                                                  .first_us = UINT32_MAX / 2});
    sim_run(world, 30000);
    for (int i = 0; i < 2; i++) {
        clients[i]->on_frame = note_worst_lead;
        clients[i]->context = &worst_lead;
    }
    sim_run(world, 30 * MINUTE_MS);
    world->unix_offset_ms -= 60 * MINUTE_MS; /* The server's wall clock is set back. */
    sim_run(world, 30 * MINUTE_MS);

    ck_assert_uint_le(worst_lead, 10);
    ck_assert_uint_eq(server_counted(world->core)->late_controls, 0);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(sim_stats(clients[i]).corrections, 0);
        ck_assert_int_lt(abs((int)sim_stats(clients[i]).ticks - 3630 * 60), 60);
        ck_assert_uint_gt(sim_count_events(clients[i], CHICANE_EVENT_LAP_SAVED), 100);
    }
    sim_destroy(world);
}
END_TEST

/* Runs a short weekend with every clock `before_ms` short of its wrap, or else from zero. */
static char *results_of_weekend(uint32_t before_ms)
{
    const uint64_t wrap = 1ULL << 32;
    sim *world = sim_create(&(sim_setup){
        .config = "[room race]\nsessions = qualifying 30s, race 2laps\nbots = 0\ncontact = off\n",
        .first_tick = 0U - before_ms * 60 / 1000,
        .first_us = before_ms ? (wrap - before_ms) * 1000 : 0});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red",
                                                   .network.delay_ms = 40,
                                                   .first_us = 0U - before_ms * 1000});
    red->sdk->watch.ms = 0U - before_ms;
    ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 5 * MINUTE_MS));
    sim_run(world, 1000);
    ck_assert_uint_eq(server_counted(world->core)->late_controls, 0);
    ck_assert_uint_eq(sim_count_events(red, CHICANE_EVENT_LIGHTS), CHICANE_START_LIGHTS + 1);
    ck_assert_uint_ge(sim_verify(world), 3);
    char *results = strdup(sim_sql_text(
        world, "select lap_ms from lap_times union all select total_ms from race_results"));
    sim_destroy(world);
    return results;
}

START_TEST(laps_are_the_same_across_every_wrap)
{
    char *expected = results_of_weekend(0);
    for (uint32_t before_ms = 250; before_ms < 120000; before_ms += 15000 / scenario_seeds(1)) {
        char *results = results_of_weekend(before_ms);
        ck_assert_str_eq(results, expected);
        free(results);
    }
    free(expected);
}
END_TEST

START_TEST(a_client_rejoins_a_server_that_crashed)
{
    sim *world = sim_create(NULL);
    sim_client *red = scenario_start_lap(world, (sim_driver){.config.reconnects = true});
    sim_stop_server(world, true);
    sim_run(world, 3000);
    ck_assert_uint_eq(sim_stats(red).quality, 0);
    world->tick = 1 << 30;
    sim_start_server(world);
    const chicane_event *lost = sim_run_until_event(world, red, CHICANE_EVENT_RECONNECTING, 15000);
    ck_assert(lost && lost->code == CHICANE_REASON_TIMED_OUT);
    assert_drives_cleanly(world, red);
    ck_assert_uint_eq(sim_count_events(red, CHICANE_EVENT_TRACK), 1); /* It had kept the course. */
    sim_destroy(world);
}
END_TEST

/* Both before the old connection has timed out, and after. */
START_TEST(a_restarted_client_gets_its_car_and_laps_back)
{
    for (uint32_t away_ms = 1000; away_ms <= 20000; away_ms += 19000) {
        sim *world =
            sim_create(&(sim_setup){.config = "[room race]\nsessions = race 3laps\nbots = 0\n"});
        sim_client *red =
            sim_add(world, &(sim_driver){.join.name = "red", .network = {75, 30, 50, 20, 20}});
        ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_GRID, MINUTE_MS));
        ck_assert_ptr_nonnull(sim_run_until_event(world, red, CHICANE_EVENT_LAP, MINUTE_MS));
        sim_kill(red);
        sim_run(world, away_ms);
        sim_restart(red);
        ck_assert(sim_run_until_settled(world, 10000));
        ck_assert_uint_eq(sim_last_event(red, CHICANE_EVENT_JOINED)->code, 1);
        ck_assert_uint_eq(chicane_race_standing(red->race, 0)->laps, 1);
        ck_assert(
            sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 3 * MINUTE_MS));
        ck_assert_str_eq(sim_sql_text(world, "select laps, status from race_results"),
                         "3|finished\n");
        ck_assert_uint_ge(sim_verify(world), 3);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_kick_and_a_changed_key_each_give_their_reason)
{
    sim *world = sim_create(NULL);
    sim_client *red = scenario_start_lap(world, (sim_driver){.network = {75, 30, 50, 20, 20}});
    sim_client *wary =
        sim_add(world, &(sim_driver){.join.name = "wary", .pinned_key = red->identity.public_key});
    ck_assert(sim_command(world, "kick red too rough").ok);
    sim_run(world, 3000);
    ck_assert_uint_eq(sim_count_events(red, CHICANE_EVENT_DISCONNECTED), 1);
    ck_assert_int_eq(chicane_client_reason(red->sdk), CHICANE_REASON_KICKED);
    ck_assert_ptr_nonnull(strstr(chicane_client_reason_text(red->sdk), "too rough"));
    ck_assert_int_eq(chicane_client_reason(wary->sdk), CHICANE_REASON_SERVER_KEY_CHANGED);
    sim_destroy(world);
}
END_TEST

START_TEST(silence_and_shutdown_each_give_their_reason)
{
    for (int crash = 0; crash < 2; crash++) {
        sim *world = sim_create(NULL);
        sim_client *red = scenario_start_lap(world, (sim_driver){0});
        sim_stop_server(world, crash);
        sim_run(world, crash ? 16000 : 100);
        ck_assert_int_eq(chicane_client_state(red->sdk), CHICANE_DISCONNECTED);
        ck_assert_uint_eq(sim_count_events(red, CHICANE_EVENT_DISCONNECTED), 1);
        ck_assert_str_eq(chicane_client_reason_text(red->sdk),
                         crash ? "the connection timed out" : "the server is shutting down");
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_low_rate_and_budget_are_kept_to)
{
    sim *world = sim_create(&(sim_setup){.config = "[room r]\nsessions = practice\nbots = 12\n"});
    sim_client *red =
        scenario_start_lap(world, (sim_driver){.join = {.snapshots_per_s = 5, .bytes_per_s = 1500},
                                               .network.delay_ms = 30});
    uint64_t bytes = red->bytes_down;
    uint32_t snapshots = sim_stats(red).snapshots;
    sim_run(world, 40000);
    ck_assert_uint_le(red->bytes_down - bytes, 40 * 1500);
    ck_assert_int_le(abs((int)(sim_stats(red).snapshots - snapshots) - 200), 2);
    ck_assert_uint_eq(sim_stats(red).late_inputs, 0);
    ck_assert_uint_eq(sim_stats(red).loss_permille, 0);
    ck_assert_uint_ge(sim_count_events(red, CHICANE_EVENT_LAP_SAVED), 1);
    sim_destroy(world);
}
END_TEST

START_TEST(link_statistics_describe_the_link)
{
    sim *world = sim_create(NULL);
    sim_client *red = scenario_start_lap(world, (sim_driver){.network.delay_ms = 20});
    sim_run(world, 10000);
    chicane_link_stats good = sim_stats(red);
    ck_assert_int_lt(abs((int)good.round_trip_us - 40000), 25000); /* Frames and ticks add some. */
    ck_assert_uint_eq(good.loss_permille, 0);
    ck_assert_uint_eq(good.quality, 4);

    red->up = red->down = (sim_network){.delay_ms = 120, .jitter_ms = 20, .loss_permille = 100};
    sim_run(world, 60000);
    chicane_link_stats bad = sim_stats(red);
    ck_assert_int_lt(abs((int)bad.round_trip_us - 240000), 35000);
    ck_assert_int_lt(abs(bad.loss_permille - 100), 50);
    ck_assert_uint_gt(bad.jitter_us, good.jitter_us);
    ck_assert_uint_eq(bad.quality, 2);
    sim_destroy(world);
}
END_TEST

SUITE(upsets, a_client_that_stalls_carries_on, a_link_that_goes_dead_carries_on,
      a_server_that_misses_ticks_is_followed, a_new_route_with_another_delay_is_followed,
      clocks_one_percent_off_keep_step_for_an_hour, laps_are_the_same_across_every_wrap,
      a_client_rejoins_a_server_that_crashed, a_restarted_client_gets_its_car_and_laps_back,
      a_kick_and_a_changed_key_each_give_their_reason, silence_and_shutdown_each_give_their_reason,
      a_low_rate_and_budget_are_kept_to, link_statistics_describe_the_link)
