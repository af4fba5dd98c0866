/* The whole server core, the store and real clients, through a day of racing. */
#include "common/math/random.h"
#include "tests/sim/sim.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum {
    HOURS = 24,
    REGULARS = 5,
    STEP_MS = 10000,
    STEPS_AN_HOUR = 360,
    QUIET_STEPS = 18,
    SLACK_BYTES = 16384
};

static const char config[] =
    "[server]\nkeep_proofs_mb = 1\nkeep_replays_mb = 1\n"
    "[room hotlap]\ncars = 2\ncopies = 4\ncontact = off\n"
    "[room race]\ncars = 3\ncopies = 4\nbots = 2\nsessions = qualifying 30s, race 2laps\n";

typedef struct {
    sim *world;
    sim_client *regulars[REGULARS], *stranger;
    char names[REGULARS][16], stranger_name[32];
    uint32_t random, strangers;
    size_t joins, resumes, time_outs;
} league_day;

/* Leaves out SQLite's page cache, which is bounded but takes hours to fill, and the harness's own
 * lists of events and log lines. */
static size_t heap_bytes(sim *world)
{
    sqlite3_db_release_memory(store_sqlite(world->db));
    struct mallinfo2 heap = mallinfo2();
    size_t bytes = heap.uordblks + heap.hblkhd - world->log_capacity;
    for (size_t i = 0; i < world->client_count; i++)
        bytes -= world->clients[i]->event_capacity * sizeof(chicane_event);
    return bytes;
}

static bool is_gone(const sim_client *client)
{
    return !client->running || chicane_client_state(client->sdk) == CHICANE_DISCONNECTED;
}

static void come_back(league_day *day, sim_client *client, const char *room)
{
    client->driver.join.room = room;
    client->driver.join.spectate = random_below(&day->random, 8) == 0;
    sim_restart(client);
}

static void upset(league_day *day, sim_client *client)
{
    switch (random_below(&day->random, 8)) {
    case 0:
    case 1:
        chicane_client_disconnect(client->sdk);
        break;
    case 2:
    case 3:
        sim_kill(client);
        break;
    case 4:
        sim_restart(client);
        break;
    case 5:
        client->peer.port++;
        break;
    case 6:
        chicane_client_request_board_rows(client->sdk, 1, 100);
        break;
    default:
        chicane_client_chat(client->sdk, "good race");
    }
}

/* A key, name and address never seen before, which vanishes during the handshake, the download or
 * its first metres. It saves no lap and starts no race, either of which would claim its name, and
 * the server keeps every claimed name in about 200 bytes. */
static void send_stranger(league_day *day)
{
    sim_client *client = day->stranger;
    uint8_t seed[IDENTITY_SEED_BYTES];
    sim_fill_random(&day->random, seed, sizeof seed);
    identity_noise_pair(seed, &client->identity);
    sim_fill_random(&day->random, &client->peer.address.bytes[14], 2);
    snprintf(day->stranger_name, sizeof day->stranger_name, "stranger %u", ++day->strangers);
    come_back(day, client, "hotlap");
    sim_run(day->world, random_below(&day->random, 700));
    sim_kill(client);
}

static void count_and_forget(league_day *day)
{
    sim *world = day->world;
    for (size_t i = 0; i < world->client_count; i++) {
        sim_client *client = world->clients[i];
        for (size_t at = 0; at < client->event_count; at++) {
            day->joins += client->events[at].type == CHICANE_EVENT_JOINED;
            day->resumes +=
                client->events[at].type == CHICANE_EVENT_JOINED && client->events[at].code == 1;
        }
        client->event_count = 0;
    }
    for (const char *at = world->log; (at = strstr(at, "timed out")); at++)
        day->time_outs++;
    world->log_bytes = 0;
    world->log[0] = '\0';
}

static void pass_time(league_day *day, uint32_t steps)
{
    for (uint32_t step = 0; step < steps; step++) {
        sim_run(day->world, STEP_MS);
        count_and_forget(day);
    }
}

/* Ends with all gone but the resident, and their cars given up. */
static size_t heap_bytes_after_an_hour(league_day *day)
{
    for (int step = 0; step < STEPS_AN_HOUR - QUIET_STEPS; step++) {
        sim_client *client = day->regulars[random_below(&day->random, REGULARS)];
        if (is_gone(client))
            come_back(day, client, random_below(&day->random, 2) ? "hotlap" : "race");
        else
            upset(day, client);
        if (step == STEPS_AN_HOUR / 2)
            sim_reload(day->world, config);
        send_stranger(day);
        pass_time(day, 1);
    }
    for (size_t i = 0; i < REGULARS; i++)
        sim_kill(day->regulars[i]);
    pass_time(day, QUIET_STEPS);
    return heap_bytes(day->world);
}

/* The store keeps each statement that it has used, and an incident is the rarest record here. */
static void race_until_an_incident(league_day *day)
{
    for (int hour = 0; !sim_sql_number(day->world, "select count(*) from incidents"); hour++) {
        ck_assert_int_lt(hour, HOURS);
        heap_bytes_after_an_hour(day);
    }
}

static sim_client *add_driver(sim *world, const char *name)
{
    return sim_add(world, &(sim_driver){.join.name = name,
                                        .frame_us = 33333,
                                        .network = {.delay_ms = 20, .loss_permille = 10}});
}

START_TEST(memory_is_flat_over_a_day_of_connections_opening_failing_and_resuming)
{
    league_day day = {.random = 1, .stranger_name = "stranger"};
    day.world = sim_create(&(sim_setup){.config = config, .state_dir = test_scratch_folder()});
    /* What is freed only when a room or the server empties would be a leak on a busy one. */
    const sim_client *resident = add_driver(day.world, "resident");
    for (size_t i = 0; i < REGULARS; i++) {
        snprintf(day.names[i], sizeof day.names[i], "car %zu", i + 1);
        day.regulars[i] = add_driver(day.world, day.names[i]);
    }
    day.stranger = add_driver(day.world, day.stranger_name);
    race_until_an_incident(&day);

    size_t bytes[HOURS];
    printf("heap each hour, in kB:");
    for (int hour = 0; hour < HOURS; hour++) {
        bytes[hour] = heap_bytes_after_an_hour(&day);
        printf(" %zu", bytes[hour] / 1000);
    }
    int64_t laps = sim_sql_number(day.world, "select count(*) from lap_times");
    int64_t races = sim_sql_number(day.world, "select count(distinct race_id) from race_results");
    printf("\n%zu joins, %zu resumed, %zu timed out, %lld laps, %lld races\n", day.joins,
           day.resumes, day.time_outs, (long long)laps, (long long)races);
    fflush(stdout);
    ck_assert(day.resumes > 100 && day.time_outs > 1000 && laps > 1000 && races > 100);
    ck_assert_uint_eq(chicane_client_state(resident->sdk), CHICANE_IN_ROOM);
    ck_assert_uint_le(bytes[HOURS - 1], bytes[0] + SLACK_BYTES);
    sim_destroy(day.world);
}
END_TEST

SUITE(day, memory_is_flat_over_a_day_of_connections_opening_failing_and_resuming)
