/* The simulation's server and its clock. */
#include "tests/sim/sim.h"

#include "common/math/random.h"
#include "server/config/config.h"
#include "server/store/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_UNIX_MS 1798891200000
#define MAX_WORDS 40

void sim_fail(const char *what, const char *why)
{
    fprintf(stderr, "simulation: %s: %s\n", what, why);
    abort();
}

void sim_fill_random(uint32_t *random, uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)random_next(random);
}

server_time sim_now(const sim *world)
{
    uint64_t ms = world->now_us / 1000;
    return (server_time){ms, (int64_t)ms + world->unix_offset_ms};
}

league *sim_league(sim *world)
{
    return server_league(world->core, sim_now(world));
}

static uint8_t *on_buffer(void *context)
{
    return ((sim *)context)->datagram;
}

static void on_send(void *context, const server_peer *to, size_t bytes)
{
    sim *world = context;
    sim_client *client = NULL;
    if (world->crashing)
        return;
    for (size_t i = 0; i < world->client_count && !client; i++)
        if (memcmp(&world->clients[i]->peer, to, sizeof *to) == 0)
            client = world->clients[i];
    if (world->tap && !world->tap(world->context, client, false, world->datagram, bytes))
        return;
    if (!client || !client->running)
        return;
    client->bytes_down += bytes;
    sim_queue_send(&client->inbox, &client->down, &client->random, world->now_us, to,
                   world->datagram, bytes);
}

static void on_record(void *context, const record *item)
{
    sim *world = context;
    if (!world->crashing && !world->loses_records)
        store_defer(world->db, item);
}

static void on_log(void *context, const char *line)
{
    sim *world = context;
    size_t needed = world->log_bytes + strlen(line) + sizeof "\n";
    if (needed > world->log_capacity) {
        world->log_capacity = 2 * needed;
        char *grown = realloc(world->log, world->log_capacity);
        if (!grown)
            sim_fail("log", "out of memory");
        world->log = grown;
    }
    world->log_bytes += (size_t)sprintf(world->log + world->log_bytes, "%s\n", line);
    if (getenv("CHICANE_SIM_LOG"))
        fprintf(stderr, "%9.3f %s\n", (double)(world->now_us - world->setup.first_us) / 1e6, line);
}

static void on_answer(void *context, const record_answer *answer)
{
    sim *world = context;
    if (world->core)
        server_answer(world->core, answer, sim_now(world));
}

static settings *load_settings(sim *world, const char *config)
{
    char why[512], name[] = SIM_TRACK, *names[] = {name};
    const settings_words tracks = {names, 1};
    settings *loaded =
        config ? config_parse(config, strlen(config), "sim.ini", &tracks, why, sizeof why)
               : config_read(NULL, &tracks, why, sizeof why);
    if (!loaded || !config_load_tracks(loaded, world->db, why, sizeof why))
        sim_fail("configuration", why);
    return loaded;
}

static void open_store(sim *world)
{
    char why[512];
    const char *folder = world->setup.state_dir;
    if (world->db)
        store_close(world->db);
    world->db = store_open(folder ? folder : STORE_IN_MEMORY, STORE_OWN, why, sizeof why);
    if (!world->db)
        sim_fail("database", why);
    if (world->setup.course) {
        test_course_store(world->setup.course, world->db, SIM_TRACK);
        return;
    }
    test_course *oval = test_course_oval(150, 40);
    test_course_store(oval, world->db, SIM_TRACK);
    test_course_free(oval);
}

void sim_start_server(sim *world)
{
    if (!world->db || world->setup.state_dir)
        open_store(world);
    else if (!store_close_races(world->db))
        sim_fail("closing races", store_why(world->db));
    world->started_us = world->now_us;
    server_setup setup = {.settings = load_settings(world, world->setup.config),
                          .first_tick = world->tick + 1,
                          .hooks = {world, on_buffer, on_send, on_record, on_log}};
    uint32_t key_random = world->setup.seed;
    sim_fill_random(&key_random, setup.key_seed, sizeof setup.key_seed);
    sim_fill_random(&world->random, setup.fresh_seed, sizeof setup.fresh_seed);
    world->core = server_create(&setup, sim_now(world));
    settings_release(setup.settings);
    if (!world->core)
        sim_fail("server", "out of memory");
    if (!store_load(world->db, sim_now(world).unix_ms, on_answer, world))
        sim_fail("loading", store_why(world->db));
}

void sim_stop_server(sim *world, bool crash)
{
    world->crashing = crash;
    server_destroy(world->core);
    world->crashing = false;
    world->core = NULL;
    store_deliver(world->db, on_answer, world);
}

void sim_reload(sim *world, const char *config)
{
    settings *fresh = load_settings(world, config);
    world->setup.config = config;
    server_reload(world->core, fresh, sim_now(world));
    settings_release(fresh);
}

sim *sim_create(const sim_setup *setup)
{
    sim *world = calloc(1, sizeof *world);
    if (!world || !(world->log = calloc(1, 1)))
        sim_fail("creating", "out of memory");
    world->setup = setup ? *setup : (sim_setup){0};
    world->random = random_mix(world->setup.seed + 1);
    world->tick = world->setup.first_tick - 1;
    world->now_us = world->ticks_from_us = world->setup.first_us;
    world->unix_offset_ms = (world->setup.unix_ms ? world->setup.unix_ms : DEFAULT_UNIX_MS) -
                            (int64_t)(world->now_us / 1000);
    sim_start_server(world);
    return world;
}

void sim_destroy(sim *world)
{
    world->tap = NULL;
    sim_stop_server(world, false);
    for (size_t i = 0; i < world->client_count; i++)
        sim_client_free(world->clients[i]);
    sim_queue_empty(&world->inbox);
    shelf_free(&world->tracks);
    store_close(world->db);
    free(world->log);
    free(world->rows);
    free(world);
}

void sim_stall_server(sim *world, uint32_t ms)
{
    world->ticks_from_us += ms * 1000ULL;
}

/* Like the daemon, it reads its socket just before each tick, and does not tick while idle. */
static void run_tick(sim *world)
{
    for (sim_datagram *arrived; (arrived = sim_queue_take(&world->inbox, world->now_us));) {
        server_time stamp = {arrived->due_us / 1000, sim_now(world).unix_ms};
        if (world->core)
            server_receive(world->core, arrived->data, arrived->bytes, &arrived->peer, stamp);
        free(arrived);
    }
    world->ticks_due++;
    store_deliver(world->db, on_answer, world);
    if (!world->core || server_is_idle(world->core))
        return;
    server_tick(world->core, sim_now(world));
    world->tick++;
    if (world->on_tick)
        world->on_tick(world);
}

/* Runs the next frame or tick, unless it is after `end_us`. */
static bool run_next(sim *world, uint64_t end_us, bool *ticked)
{
    uint64_t due_us = world->ticks_from_us + (world->ticks_due + 1) * 1000000 / TICKS_PER_SECOND;
    sim_client *next = NULL;
    for (size_t i = 0; i < world->client_count; i++) {
        sim_client *client = world->clients[i];
        if (client->running && client->frame_due_us < due_us) {
            next = client;
            due_us = client->frame_due_us;
        }
    }
    world->now_us = due_us < end_us ? due_us : end_us;
    if (due_us > end_us)
        return false;
    *ticked = !next;
    if (next)
        sim_client_frame(next);
    else
        run_tick(world);
    return true;
}

bool sim_run_until(sim *world, bool (*done)(sim *world, void *context), void *context,
                   uint32_t max_ms)
{
    uint64_t end_us = world->now_us + max_ms * 1000ULL;
    bool ticked = true;
    do {
        if (ticked && done && done(world, context))
            return true;
    } while (run_next(world, end_us, &ticked));
    return false;
}

void sim_run(sim *world, uint32_t ms)
{
    sim_run_until(world, NULL, NULL, ms);
}

typedef struct {
    sim *world;
    league_reply reply;
} stewarding;

static void on_ruling(void *context, const record_answer *answer)
{
    stewarding *asked = context;
    if (answer->kind != ANSWER_COMMAND) {
        on_answer(asked->world, answer);
        return;
    }
    asked->reply.ok = answer->ok;
    snprintf(asked->reply.message, sizeof asked->reply.message, "%s", answer->message);
}

league_reply sim_command(sim *world, const char *line)
{
    char text[1024], *rest = text;
    const char *words[MAX_WORDS];
    size_t count = 0, bytes = (size_t)snprintf(text, sizeof text, "%s", line) + 1;
    while (rest && count < MAX_WORDS)
        words[count++] = strsep(&rest, " ");
    stewarding asked = {.world = world};
    if (record_is_command(text)) {
        record item = {.kind = RECORD_COMMAND, .payload = text, .payload_bytes = bytes};
        item.log = (record_log){.at_unix_ms = sim_now(world).unix_ms, .actor = "admin"};
        store_apply(world->db, &item, on_ruling, &asked);
    } else {
        league_command(sim_league(world), "admin", words, count, &asked.reply);
        json_decref(asked.reply.data);
        asked.reply.data = NULL;
    }
    return asked.reply;
}
