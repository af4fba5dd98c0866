#include "server/core/link/link.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#define SHUTDOWN_FAREWELLS 3

static void on_send(void *context, void *client, const uint8_t *event, size_t event_bytes)
{
    send_event(context, client, event, event_bytes);
}

/* The league has logged the reason, and queued the event that tells it. */
static void on_close(void *context, void *closed, int reason, const char *text)
{
    (void)reason;
    (void)text;
    connection *client = closed;
    client->member = NULL;
    connection_close(context, client, CHICANE__CLOSING__CLOSING_REFUSED);
    broadcast_place(context, client, NULL, LEAGUE_NO_SEAT);
}

static void on_place(void *context, void *client, league_stage *stage, int seat)
{
    broadcast_place(context, client, stage, seat);
}

static void on_pace(void *context, void *client, uint32_t snapshots_per_s, uint32_t bytes_per_s)
{
    (void)context;
    send_set_pace(client, snapshots_per_s, bytes_per_s);
}

/* A steady link has less time to spare, so one that keeps stalling is better off without. */
static void doubt_after_late_control(connection *client)
{
    bool was_steady = link_is_steady(client);
    link_doubt(client, was_steady && client->has_stalled ? LINK_LONG_DOUBT : LINK_BRIEF_DOUBT);
    client->has_stalled |= was_steady;
}

static bool on_control(void *context, void *driver, uint32_t tick, car_controls *controls)
{
    server *self = context;
    connection *client = driver;
    intake_result result = intake_use(&client->controls, tick, controls);
    self->counted.controls += result <= INTAKE_LATE;
    if (result != INTAKE_ON_TIME)
        link_owe_state(client);
    if (result == INTAKE_LATE) {
        self->counted.late_controls++;
        client->late_controls++;
        client->late_owed = true;
        doubt_after_late_control(client);
    }
    return result != INTAKE_SILENT;
}

static void on_prefetch(void *const drivers[FIELD_SEATS], uint32_t tick)
{
    for (size_t seat = 0; seat < FIELD_SEATS; seat++) {
        if (drivers[seat])
            link_prefetch(drivers[seat], tick);
    }
}

static void on_room_stepped(void *context, league_stage *stage, uint32_t tick)
{
    broadcast_step(context, stage, tick);
}

static void on_room_closed(void *context, league_stage *stage)
{
    broadcast_close(context, stage);
}

static void on_facts(void *context, void *asked, league_link_facts *facts)
{
    (void)context;
    const connection *client = asked;
    *facts = (league_link_facts){.address = client->peer.address,
                                 .is_browser = client->peer.is_browser,
                                 .round_trip_ms = client->round_trip_ms_q4 / 16,
                                 .loss_per_mille = client->loss_per_mille,
                                 .late_controls = client->late_controls,
                                 .queued_bytes = channel_backlog_bytes(&client->events)};
}

static void set_time(server *self, server_time now)
{
    if (now.monotonic_ms > self->now.monotonic_ms)
        self->now.monotonic_ms = now.monotonic_ms;
    self->now_ms = (uint32_t)self->now.monotonic_ms;
    if (now.unix_ms != self->now.unix_ms)
        league_set_time(self->league, self->tick, now.unix_ms);
    self->now.unix_ms = now.unix_ms;
}

static void free_server(server *self)
{
    door_destroy(self->door);
    free(self->slots);
    sodium_memzero(self, sizeof *self);
    free(self);
}

server *server_create(const server_setup *setup, server_time now)
{
    server *self = sodium_init() < 0 ? NULL : calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->hooks = setup->hooks;
    self->tick = setup->first_tick - 1;
    self->now = now;
    self->now_ms = (uint32_t)now.monotonic_ms;
    TAILQ_INIT(&self->tended);
    identity_noise_pair(setup->key_seed, &self->identity);
    memcpy(self->seed, setup->fresh_seed, sizeof self->seed);
    uint8_t drawn[NOISE_KEY_BYTES];
    noise_draw_secret(self->seed, drawn);
    memcpy(self->cookie_key, drawn, LINK_HASH_KEY_BYTES);
    memcpy(self->source_key, drawn + LINK_HASH_KEY_BYTES, LINK_HASH_KEY_BYTES);

    league_link link = {.context = self,
                        .send = on_send,
                        .close = on_close,
                        .place = on_place,
                        .pace = on_pace,
                        .control = on_control,
                        .prefetch = on_prefetch,
                        .room_stepped = on_room_stepped,
                        .room_closed = on_room_closed,
                        .facts = on_facts};
    league_host host = {
        .context = setup->hooks.context, .record = setup->hooks.record, .log = setup->hooks.log};
    noise_draw_secret(self->seed, drawn);
    memcpy(&host.seed, drawn, sizeof host.seed);

    self->slots = calloc(LINK_SLOTS, sizeof *self->slots);
    self->door = door_create();
    self->league = self->slots && self->door ? league_create(setup->settings, &link, &host) : NULL;
    if (!self->league) {
        free_server(self);
        return NULL;
    }
    self->settings = settings_hold(setup->settings);
    league_set_time(self->league, self->tick, now.unix_ms);
    return self;
}

void server_destroy(server *self)
{
    if (!self)
        return;
    for (uint32_t round = 0; round < SHUTDOWN_FAREWELLS; round++) {
        for (uint32_t slot = 0; slot < self->slots_used; slot++) {
            connection *client = self->slots[slot].client;
            if (!client)
                continue;
            connection_close(self, client, CHICANE__CLOSING__CLOSING_SHUTDOWN);
            send_closing(self, client);
        }
    }
    league_destroy(self->league);
    while (self->slots_used > 0) {
        connection *client = self->slots[self->slots_used - 1].client;
        client->member = NULL;
        connection_end(self, client, CHICANE__CLOSING__CLOSING_SHUTDOWN);
    }
    settings_release(self->settings);
    free_server(self);
}

void server_prefetch(const server *self, const uint8_t *datagram, size_t datagram_bytes)
{
    const connection *client = receive_addressee(self, datagram, datagram_bytes);
    if (client)
        link_prefetch(client, self->tick + 3);
}

void server_receive(server *self, const uint8_t *datagram, size_t datagram_bytes,
                    const server_peer *from, server_time now)
{
    set_time(self, now);
    self->arrived_ms = (uint32_t)now.monotonic_ms;
    self->counted.datagrams_in++;
    self->counted.bytes_in += datagram_bytes;
    bool accepted;
    if (datagram_bytes == 0 || datagram_bytes > WIRE_DATAGRAM_BYTES)
        accepted = false;
    else if (datagram[0] & SEAL_BIT)
        accepted = receive_sealed(self, datagram, datagram_bytes, from);
    else if (datagram[0] == DATAGRAM_QUERY)
        accepted = listing_receive(self, datagram, datagram_bytes, from);
    else
        accepted = door_receive(self, datagram, datagram_bytes, from);
    self->counted.rejected += !accepted;
}

void server_tick(server *self, server_time now)
{
    set_time(self, now);
    self->tick++;
    self->tick_ms = self->now_ms;
    /* Counted apart from the tick, whose wrap is not a multiple of three. */
    self->phase = (self->phase + 1) % WIRE_SNAPSHOT_TICKS;
    self->counted.ticks++;
    league_tick(self->league, self->tick, now.unix_ms);
    door_work(self);
    connections_tick(self);
}

uint32_t server_quiet_ticks(const server *self)
{
    if (!door_is_idle(self->door) || !TAILQ_EMPTY(&self->tended))
        return 0;
    uint32_t quiet = 0;
    while (quiet < WIRE_SNAPSHOT_TICKS - 1 &&
           self->rooms_in_phase[(self->phase + 1 + quiet) % WIRE_SNAPSHOT_TICKS] == 0)
        quiet++;
    return quiet;
}

bool server_is_crowded(const server *self)
{
    for (uint32_t phase = 0; phase < WIRE_SNAPSHOT_TICKS; phase++) {
        if (self->rooms_in_phase[phase] == 0)
            return false;
    }
    return true;
}

bool server_is_idle(const server *self)
{
    return self->connections == 0 && door_is_idle(self->door) && league_is_idle(self->league);
}

void server_answer(server *self, const record_answer *answer, server_time now)
{
    self->answering = answer->kind == ANSWER_BOARD;
    league_answer(server_league(self, now), answer);
    self->answering = false;
}

void server_reload(server *self, settings *fresh, server_time now)
{
    settings *old = self->settings;
    self->settings = settings_hold(fresh);
    league_reload(server_league(self, now), fresh);
    settings_release(old);
    self->info_until_ms = 0;
}

void server_set_busy(server *self, bool busy)
{
    self->busy = busy;
}

server_state server_own_state(const server *self)
{
    return league_is_draining(self->league)                       ? SERVER_DRAINING
           : self->counted.clients >= self->settings->max_clients ? SERVER_FULL
           : self->busy                                           ? SERVER_BUSY
                                                                  : SERVER_OPEN;
}

const server_counters *server_counted(const server *self)
{
    return &self->counted;
}

league *server_league(server *self, server_time now)
{
    set_time(self, now);
    return self->league;
}
