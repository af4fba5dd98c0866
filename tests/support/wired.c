#include "tests/support/wired.h"

#include "server/config/config.h"
#include "tests/support/require.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAD_TICKS 4

settings *wired_settings(const char *text)
{
    char why[512];
    settings *rules = config_parse(text, strlen(text), "test.ini", NULL, why, sizeof why);
    require(rules && config_load_tracks(rules, NULL, why, sizeof why), why);
    return rules;
}

static uint8_t *on_buffer(void *context)
{
    wired *self = context;
    if (self->outbox_count == self->outbox_capacity) {
        self->outbox_capacity = 2 * self->outbox_capacity + 8;
        wired_datagram *grown = realloc(self->outbox, self->outbox_capacity * sizeof *grown);
        require(grown, "no memory");
        self->outbox = grown;
    }
    return self->outbox[self->outbox_count].data;
}

static void on_send(void *context, const server_peer *to, size_t bytes)
{
    wired *self = context;
    require(bytes <= WIRE_DATAGRAM_BYTES, "a datagram is too long");
    wired_datagram *sent = &self->outbox[self->outbox_count];
    sent->peer = *to;
    sent->to_server = false;
    sent->bytes = bytes;
    self->outbox_count += !self->tap || self->tap(self, sent);
}

static void on_record(void *context, const record *item)
{
    (void)context;
    (void)item;
}

static void on_log(void *context, const char *line)
{
    wired *self = context;
    size_t used = strlen(self->log);
    snprintf(self->log + used, sizeof self->log - used, "%s\n", line);
}

wired *wired_open(settings *rules)
{
    wired *self = calloc(1, sizeof *self);
    require(self, "no memory");
    self->now = (server_time){UINT32_MAX - 1100, 1800000000000};
    self->tick = UINT32_MAX - 100;
    server_setup setup = {
        rules, {1}, {2}, self->tick + 1, {self, on_buffer, on_send, on_record, on_log}};
    self->server = server_create(&setup, self->now);
    require(self->server, "no server");
    settings_release(rules);
    return self;
}

server_peer wired_peer(const char *address, uint16_t port)
{
    server_peer peer = {.address.bytes = {[10] = 0xFF, [11] = 0xFF}, .port = port};
    require(inet_pton(AF_INET, address, peer.address.bytes + 12) == 1 ||
                inet_pton(AF_INET6, address, peer.address.bytes) == 1,
            address);
    return peer;
}

wired_client *wired_add(wired *self, uint32_t key, server_peer peer)
{
    wired_client *client = calloc(1, sizeof *client);
    require(client && self->client_count < WIRED_CLIENTS, "no room for a client");
    self->clients[self->client_count++] = client;
    client->peer = peer;
    client->seat = -1;
    uint8_t seed[IDENTITY_SEED_BYTES] = {[31] = 1};
    memcpy(seed, &key, sizeof key);
    identity_pair own;
    identity_noise_pair(seed, &own);
    memcpy(seed + sizeof key, &self->client_count, sizeof self->client_count);
    dialer_start(&client->dialer, &own, NULL, seed, (uint32_t)self->now.monotonic_ms);
    uplink_init(&client->uplink, client->event_buffer, sizeof client->event_buffer);
    return client;
}

void wired_request(wired_client *client, const Chicane__Request *request)
{
    uint8_t *place = channel_queue(&client->uplink.requests,
                                   (uint32_t)chicane__request__get_packed_size(request));
    if (place)
        chicane__request__pack(request, place);
}

void wired_join(wired_client *client, const char *room, bool spectate, uint32_t snapshots_per_s,
                uint32_t bytes_per_s)
{
    Chicane__Pace pace = CHICANE__PACE__INIT;
    pace.snapshots_per_s = snapshots_per_s;
    pace.bytes_per_s = bytes_per_s;
    Chicane__Join join = CHICANE__JOIN__INIT;
    join.room = (char *)room;
    join.spectate = spectate;
    join.pace = &pace;
    Chicane__Request request = CHICANE__REQUEST__INIT;
    request.kind_case = CHICANE__REQUEST__KIND_JOIN;
    request.join = &join;
    wired_request(client, &request);
}

static void ask_for_track(wired_client *client, bool is_ready)
{
    Chicane__Ready ready = CHICANE__READY__INIT;
    ready.digest = (ProtobufCBinaryData){sizeof client->digest, client->digest};
    Chicane__Nothing nothing = CHICANE__NOTHING__INIT;
    Chicane__Request request = CHICANE__REQUEST__INIT;
    request.kind_case =
        is_ready ? CHICANE__REQUEST__KIND_READY : CHICANE__REQUEST__KIND_FETCH_COURSE;
    if (is_ready)
        request.ready = &ready;
    else
        request.fetch_course = &nothing;
    wired_request(client, &request);
}

static void take_event(wired_client *client, const uint8_t *data, size_t bytes)
{
    Chicane__Event *event = chicane__event__unpack(NULL, bytes, data);
    require(event, "an event is malformed");
    if (event->kind_case == CHICANE__EVENT__KIND_TRACK) {
        memcpy(client->digest, event->track->digest.data, sizeof client->digest);
        client->seat = -1;
        ask_for_track(client, !client->fetches_course);
    } else if (event->kind_case == CHICANE__EVENT__KIND_COURSE) {
        client->course_bytes = event->course->course.len;
        ask_for_track(client, true);
    } else if (event->kind_case == CHICANE__EVENT__KIND_SEAT) {
        client->seat =
            event->seat->role == CHICANE__SEAT__ROLE__DRIVING ? (int)event->seat->seat : -1;
    } else if (event->kind_case == CHICANE__EVENT__KIND_REFUSAL) {
        client->refusal = event->refusal->reason;
    }
    chicane__event__free_unpacked(event, NULL);
}

static void hear(wired_client *client, const wired_datagram *datagram, uint32_t now_ms)
{
    client->bytes_down += datagram->bytes;
    uint8_t message[WIRE_MESSAGE_BYTES];
    size_t bytes =
        dialer_receive(&client->dialer, datagram->data, datagram->bytes, now_ms, message);
    if (bytes == 0 || client->closing)
        return;
    uplink_snapshot snapshot;
    uplink_news news = uplink_receive(&client->uplink, message, bytes, now_ms, &snapshot);
    client->malformed += news == UPLINK_MALFORMED;
    if (news == UPLINK_CLOSED)
        client->closing = client->uplink.closing;
    if (news == UPLINK_SNAPSHOT && snapshot.cars) {
        client->frames++;
        client->states += snapshot.state != NULL;
        client->frame = *snapshot.cars;
    }
    const uint8_t *event;
    uint32_t event_bytes;
    while (channel_read(&client->uplink.events, &event, &event_bytes) == CHANNEL_STRING)
        take_event(client, event, event_bytes);
}

void wired_inject(wired *self, const wired_datagram *datagram)
{
    if (datagram->to_server) {
        server_receive(self->server, datagram->data, datagram->bytes, &datagram->peer, self->now);
        return;
    }
    for (size_t i = 0; i < self->client_count; i++) {
        wired_client *client = self->clients[i];
        if (!client->paused && memcmp(&client->peer, &datagram->peer, sizeof client->peer) == 0)
            hear(client, datagram, (uint32_t)self->now.monotonic_ms);
    }
}

void wired_say(wired *self, wired_client *client, const uint8_t *message, size_t message_bytes)
{
    wired_datagram datagram = {.peer = client->peer, .to_server = true};
    datagram.bytes = dialer_seal(&client->dialer, message, message_bytes, datagram.data);
    wired_inject(self, &datagram);
}

static void send_up(wired *self, wired_client *client, const wired_datagram *datagram)
{
    client->bytes_up += datagram->bytes;
    if (datagram->bytes > 0 && (!self->tap || self->tap(self, datagram)))
        wired_inject(self, datagram);
}

static void speak(wired *self, wired_client *client)
{
    uint32_t now_ms = (uint32_t)self->now.monotonic_ms;
    wired_datagram datagram = {.peer = client->peer, .to_server = true};
    datagram.bytes = dialer_poll(&client->dialer, now_ms, datagram.data);
    send_up(self, client, &datagram);
    if (client->dialer.state == DIALER_FAILED)
        client->closing = client->dialer.closing;
    if (client->dialer.state != DIALER_OPEN || client->closing)
        return;
    if (client->seat >= 0)
        uplink_add_controls(&client->uplink, self->tick + LEAD_TICKS, client->controls);
    uint8_t message[WIRE_MESSAGE_BYTES];
    size_t bytes = uplink_write(&client->uplink, now_ms, message);
    datagram.bytes = bytes ? dialer_seal(&client->dialer, message, bytes, datagram.data) : 0;
    send_up(self, client, &datagram);
}

static void deliver(wired *self)
{
    for (size_t i = 0; i < self->outbox_count; i++)
        wired_inject(self, &self->outbox[i]);
    self->outbox_count = 0;
}

void wired_run(wired *self, uint32_t ticks)
{
    for (; ticks > 0; ticks--) {
        for (size_t i = 0; i < self->client_count; i++) {
            if (!self->clients[i]->paused)
                speak(self, self->clients[i]);
        }
        uint32_t step_ms = ++self->tick % 3 ? 17 : 16;
        self->now.monotonic_ms += step_ms;
        self->now.unix_ms += step_ms;
        server_tick(self->server, self->now);
        deliver(self);
    }
}

void wired_stop(wired *self)
{
    server_destroy(self->server);
    self->server = NULL;
    deliver(self);
}

void wired_close(wired *self)
{
    wired_stop(self);
    for (size_t i = 0; i < self->client_count; i++)
        free(self->clients[i]);
    free(self->outbox);
    free(self);
}
