/* The simulation's clients: the SDK's core behind a real handshake. */
#include "common/math/random.h"
#include "tests/sim/sim.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_PORT 40000
#define DEFAULT_FRAME_US 16667

static uint64_t read_clock_us(sim_client *client)
{
    int64_t elapsed_us = (int64_t)(client->world->now_us - client->clock_read_us);
    client->clock_read_us = client->world->now_us;
    client->clock_ns += (uint64_t)(elapsed_us * 1000 + elapsed_us * client->clock_ppm / 1000);
    return client->clock_ns / 1000;
}

static void dial(sim_client *client)
{
    uint8_t seed[DIALER_SEED_BYTES];
    sim_fill_random(&client->random, seed, sizeof seed);
    dialer_start(&client->line, &client->identity, client->driver.pinned_key, seed,
                 (uint32_t)(read_clock_us(client) / 1000));
    client->open = client->heard = false;
}

void sim_restart(sim_client *client)
{
    const sim_driver *driver = &client->driver;
    chicane_client_config config = driver->config;
    if (config.max_course_m == 0) {
        config.track_source = shelf_find;
        config.track_context = &client->world->tracks;
    }
    size_t bytes = chicane_client_bytes(&config);
    free(client->memory);
    client->memory = malloc(bytes);
    chicane_status status = chicane_client_init(client->memory, bytes, &config, &client->sdk);
    if (status != CHICANE_OK)
        sim_fail("making a client", chicane_status_text(status));
    client->race = chicane_client_race(client->sdk);
    if (!driver->no_pilot)
        chicane_pilot_engage(client->race, driver->skill ? driver->skill : CHICANE_MAX_SKILL,
                             random_next(&client->random));
    status = driver->stay_in_lobby ? CHICANE_OK : chicane_client_join(client->sdk, &driver->join);
    if (status != CHICANE_OK)
        sim_fail("joining", chicane_status_text(status));
    client->peer.port++;
    client->running = true;
    client->frame_due_us = client->world->now_us + random_below(&client->random, driver->frame_us);
    dial(client);
}

sim_client *sim_add(sim *world, const sim_driver *driver)
{
    sim_client *client = calloc(1, sizeof *client);
    if (!client || world->client_count == SIM_MAX_CLIENTS)
        sim_fail("adding a client", "too many");
    const char *key_name = driver->key_name ? driver->key_name : driver->join.name;
    uint8_t seed[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(seed, (const uint8_t *)(key_name ? key_name : ""),
                       key_name ? strlen(key_name) : 0);
    identity_noise_pair(seed, &client->identity);

    /* Its faults depend on its key, not on who else there is, so a room runs alike in company. */
    memcpy(&client->random, seed, sizeof client->random);
    client->random ^= random_mix(world->setup.seed);
    client->world = world;
    client->driver = *driver;
    client->driver.frame_us = driver->frame_us ? driver->frame_us : DEFAULT_FRAME_US;
    client->up = client->down = driver->network;
    client->clock_ppm = driver->clock_ppm;
    client->clock_ns = driver->first_us * 1000ULL;
    client->clock_read_us = world->now_us;
    client->peer = (server_peer){
        .address.bytes = {[10] = 0xFF, 0xFF, 198, 51, 100, (uint8_t)world->client_count},
        .port = FIRST_PORT};
    world->clients[world->client_count++] = client;
    sim_restart(client);
    return client;
}

void sim_client_free(sim_client *client)
{
    sim_queue_empty(&client->inbox);
    free(client->events);
    free(client->memory);
    free(client);
}

void sim_stall(sim_client *client, uint32_t ms)
{
    client->frame_due_us += ms * 1000ULL;
}

void sim_kill(sim_client *client)
{
    client->running = false;
    sim_queue_empty(&client->inbox);
}

static void send_datagram(sim_client *client, const uint8_t *datagram, size_t bytes)
{
    sim *world = client->world;
    if (bytes == 0 || (world->tap && !world->tap(world->context, client, true, datagram, bytes)))
        return;
    client->bytes_up += bytes;
    sim_queue_send(&world->inbox, &client->up, &client->random, world->now_us, &client->peer,
                   datagram, bytes);
}

static void receive_all(sim_client *client, uint64_t now_us)
{
    uint8_t message[WIRE_MESSAGE_BYTES];
    for (sim_datagram *arrived;
         (arrived = sim_queue_take(&client->inbox, client->world->now_us));) {
        size_t bytes = memcmp(&arrived->peer, &client->peer, sizeof client->peer) != 0
                           ? 0
                           : dialer_receive(&client->line, arrived->data, arrived->bytes,
                                            (uint32_t)(now_us / 1000), message);
        free(arrived);
        if (!client->open && client->line.state == DIALER_OPEN) {
            client->open = true;
            client->opened_us = client->world->now_us;
            chicane_client_link_opened(client->sdk);
        }
        if (bytes > 0)
            chicane_client_receive(client->sdk, message, bytes, (uint32_t)now_us);
    }
}

/* A failed handshake is passed on as a message, as if the server had sent it. */
static void mind_link(sim_client *client, uint32_t now_us)
{
    chicane_state state = chicane_client_state(client->sdk);
    bool failed = client->line.state == DIALER_FAILED;
    bool silent = failed && client->line.closing == CHICANE__CLOSING__CLOSING_NO_ANSWER;
    if (state == CHICANE_CONNECTING &&
        (client->heard || (silent && client->driver.config.reconnects))) {
        dial(client);
        return;
    }
    client->heard = state != CHICANE_CONNECTING;
    uint8_t closing[WIRE_CLOSING_BYTES];
    if (failed)
        chicane_client_receive(client->sdk, closing,
                               wire_write_closing(client->line.closing, closing), now_us);
}

static void keep_events(sim_client *client)
{
    for (;; client->event_count++) {
        if (client->event_count == client->event_capacity) {
            client->event_capacity = 2 * client->event_capacity + 64;
            chicane_event *grown = realloc(client->events, client->event_capacity * sizeof *grown);
            if (!grown)
                sim_fail("events", "out of memory");
            client->events = grown;
        }
        if (!chicane_race_next_event(client->race, &client->events[client->event_count]))
            return;
    }
}

void sim_client_frame(sim_client *client)
{
    uint8_t message[CHICANE_MESSAGE_BYTES], datagram[WIRE_DATAGRAM_BYTES];
    uint64_t now_us = read_clock_us(client);
    client->frame_due_us += client->driver.frame_us;
    receive_all(client, now_us);
    send_datagram(client, datagram,
                  dialer_poll(&client->line, (uint32_t)(now_us / 1000), datagram));
    mind_link(client, (uint32_t)now_us);
    chicane_client_update(client->sdk, (uint32_t)now_us);
    for (size_t bytes; (bytes = chicane_client_next_message(client->sdk, message)) > 0;)
        send_datagram(client, datagram, dialer_seal(&client->line, message, bytes, datagram));
    keep_events(client);
    if (client->on_frame)
        client->on_frame(client);
}

size_t sim_count_events(const sim_client *client, chicane_event_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < client->event_count; i++)
        count += client->events[i].type == type;
    return count;
}

const chicane_event *sim_last_event(const sim_client *client, chicane_event_type type)
{
    for (size_t i = client->event_count; i-- > 0;)
        if (client->events[i].type == type)
            return &client->events[i];
    return NULL;
}

chicane_link_stats sim_stats(const sim_client *client)
{
    chicane_link_stats stats;
    chicane_client_stats(client->sdk, &stats);
    return stats;
}

chicane_session sim_session(const sim_client *client)
{
    chicane_session session;
    chicane_race_session(client->race, &session);
    return session;
}

typedef struct {
    const sim_client *client;
    size_t next_event;
    chicane_event_type type;
    chicane_session_kind kind;
    chicane_phase phase;
} wish;

static bool has_event(sim *world, void *context)
{
    (void)world;
    wish *wanted = context;
    for (; wanted->next_event < wanted->client->event_count; wanted->next_event++)
        if (wanted->client->events[wanted->next_event].type == wanted->type)
            return true;
    return false;
}

const chicane_event *sim_run_until_event(sim *world, sim_client *client, chicane_event_type type,
                                         uint32_t max_ms)
{
    wish wanted = {.client = client, .next_event = client->event_count, .type = type};
    return sim_run_until(world, has_event, &wanted, max_ms) ? &client->events[wanted.next_event]
                                                            : NULL;
}

static bool has_phase(sim *world, void *context)
{
    (void)world;
    const wish *wanted = context;
    chicane_session session = sim_session(wanted->client);
    return chicane_client_state(wanted->client->sdk) == CHICANE_IN_ROOM &&
           session.kind == wanted->kind && session.phase == wanted->phase;
}

bool sim_run_until_phase(sim *world, sim_client *client, chicane_session_kind kind,
                         chicane_phase phase, uint32_t max_ms)
{
    return sim_run_until(world, has_phase, &(wish){.client = client, .kind = kind, .phase = phase},
                         max_ms);
}

static bool is_settled(sim *world, void *context)
{
    (void)context;
    for (size_t i = 0; i < world->client_count; i++) {
        chicane_state state = chicane_client_state(world->clients[i]->sdk);
        if (world->clients[i]->running && (state == CHICANE_CONNECTING || state == CHICANE_JOINING))
            return false;
    }
    return true;
}

bool sim_run_until_settled(sim *world, uint32_t max_ms)
{
    return sim_run_until(world, is_settled, NULL, max_ms);
}
