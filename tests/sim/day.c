/* The whole server core, the store and real clients, through a day of racing. */
#include "common/math/random.h"
#include "tests/sim/sim.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <malloc.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

enum { REGULARS = 5, STEP_MS = 10000, STEPS_AN_HOUR = 360, SLACK_BYTES = 16384 };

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

/* SQLite's page cache is bounded, but takes hours to fill. */
static size_t heap_bytes(sim *world)
{
    sqlite3_db_release_memory(store_sqlite(world->db));
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd - world->log_capacity;
}

static bool is_gone(const sim_client *client)
{
    return !client->running || chicane_client_state(client->sdk) == CHICANE_DISCONNECTED;
}

static void come_back(league_day *day, sim_client *client)
{
    client->up = client->down = client->driver.network;
    client->driver.join.room = random_below(&day->random, 2) ? "hotlap" : "race";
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
 * its first metres. It saves no lap, so the server has no cause to remember it. */
static void send_stranger(league_day *day)
{
    sim_client *client = day->stranger;
    uint8_t seed[IDENTITY_SEED_BYTES];
    sim_fill_random(&day->random, seed, sizeof seed);
    identity_noise_pair(seed, &client->identity);
    sim_fill_random(&day->random, &client->peer.address.bytes[14], 2);
    snprintf(day->stranger_name, sizeof day->stranger_name, "stranger %u", ++day->strangers);
    come_back(day, client);
    sim_run(day->world, random_below(&day->random, 700));
    sim_kill(client);
}

/* The harness keeps every event and log line, which is not the server's doing. */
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

/* Returns the least that the heap held while the server was busy: what grows until the last driver
 * leaves would be a leak on a server that is never empty. */
static size_t come_and_go(league_day *day, int hours)
{
    size_t least_bytes = SIZE_MAX;
    for (int step = 0; step < hours * STEPS_AN_HOUR; step++) {
        sim_client *client = day->regulars[random_below(&day->random, REGULARS)];
        if (is_gone(client))
            come_back(day, client);
        else
            upset(day, client);
        send_stranger(day);
        sim_run(day->world, STEP_MS);
        count_and_forget(day);
        ck_assert(!server_is_idle(day->world->core));
        size_t bytes = heap_bytes(day->world);
        least_bytes = bytes < least_bytes ? bytes : least_bytes;
    }
    return least_bytes;
}

static bool is_idle(sim *world, void *unused)
{
    (void)unused;
    return server_is_idle(world->core);
}

static size_t heap_bytes_when_empty(league_day *day)
{
    for (size_t i = 0; i < REGULARS; i++)
        sim_kill(day->regulars[i]);
    ck_assert(sim_run_until(day->world, is_idle, NULL, 300000));
    sim_run(day->world, 1000);
    count_and_forget(day);
    return heap_bytes(day->world);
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
    for (size_t i = 0; i < REGULARS; i++) {
        snprintf(day.names[i], sizeof day.names[i], "car %zu", i + 1);
        day.regulars[i] = add_driver(day.world, day.names[i]);
    }
    day.stranger = add_driver(day.world, day.stranger_name);

    size_t busy_early = come_and_go(&day, 2), empty_early = heap_bytes_when_empty(&day);
    come_and_go(&day, 16);
    size_t busy_late = come_and_go(&day, 6), empty_late = heap_bytes_when_empty(&day);
    int64_t laps = sim_sql_number(day.world, "select count(*) from lap_times");
    int64_t races = sim_sql_number(day.world, "select count(distinct race_id) from race_results");
    printf("%zu joins, %zu resumed, %zu timed out, %lld laps, %lld races\n"
           "heap when empty: %zu bytes after 2 hours, %zu after 24\n"
           "least while busy: %zu bytes in the first 2 hours, %zu in the last 6\n",
           day.joins, day.resumes, day.time_outs, (long long)laps, (long long)races, empty_early,
           empty_late, busy_early, busy_late);
    ck_assert(day.resumes > 100 && day.time_outs > 1000 && laps > 1000 && races > 100);
    ck_assert_uint_le(empty_late, empty_early + SLACK_BYTES);
    ck_assert_uint_le(busy_late, busy_early + SLACK_BYTES);
    sim_destroy(day.world);
}
END_TEST

SUITE(day, memory_is_flat_over_a_day_of_connections_opening_failing_and_resuming)
