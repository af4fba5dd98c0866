#include <search.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "server/core/base/memory.h"
#include "server/gateway/association.h"
#include "server/gateway/inside.h"
#include "server/gateway/stun.h"

enum { SILENCE_MS = 20000 };

/* Each offer can cost a DTLS handshake. */
static const rate_rule offers_to_one = {.interval_ms = 5000, .burst = 2};
static const rate_rule offers_to_all = {.interval_ms = 10, .burst = 20};

static int compare_paths(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(server_peer));
}

static browser *browser_on_path(const gateway *self, const server_peer *path)
{
    char **found = tfind(path, &self->by_path, compare_paths);
    return found ? (browser *)(*found - offsetof(browser, offer.path)) : NULL;
}

/* The server sees the address that the packets really come from. */
static server_peer peer_of_channel(const browser *guest)
{
    return (server_peer){.address = guest->offer.path.address,
                         .port = guest->offer.path.port,
                         .socket = ROUTE_CHANNEL,
                         .is_browser = true,
                         .interface = guest->id};
}

static void transmit(void *context, const uint8_t *packet, size_t bytes)
{
    browser *guest = context;
    if (bytes > BATCH_PACKET_BYTES)
        return;
    memcpy(batches_buffer(guest->gateway->packets), packet, bytes);
    batches_send(guest->gateway->packets, &guest->offer.path, bytes);
}

static void deliver(void *context, const uint8_t *datagram, size_t bytes)
{
    browser *guest = context;
    guest->gateway->channel_count += !guest->offer.has_carried;
    guest->offer.has_carried = true;
    guest->offer.until_ms = gateway_now_ms(guest->gateway) + SILENCE_MS;
    server_peer from = peer_of_channel(guest);
    if (browser_may_speak(guest))
        gateway_pass_to_loop(guest->gateway, &from, datagram, bytes);
}

void channel_send(browser *guest, const server_peer *to, const uint8_t *datagram, size_t bytes)
{
    server_peer present = peer_of_channel(guest);
    if (guest->offer.has_path && memcmp(to, &present, sizeof present) == 0)
        data_channel_send(guest->offer.channel, datagram, bytes);
}

void channel_close(browser *guest)
{
    data_channel_destroy(guest->offer.channel);
    if (guest->offer.has_path)
        tdelete(&guest->offer.path, &guest->gateway->by_path, compare_paths);
    guest->gateway->channel_count -= guest->offer.has_carried;
    guest->offer = (channel_offer){0};
}

void channel_tend(browser *guest)
{
    if (guest->offer.channel && (gateway_now_ms(guest->gateway) >= guest->offer.until_ms ||
                                 !data_channel_tend(guest->offer.channel)))
        channel_close(guest);
}

static bool start_libraries(gateway *self)
{
    if (!self->identity && (self->identity = dtls_identity_create()))
        associations_start();
    return self->identity != NULL;
}

static void write_secret(char *text)
{
    uint8_t secret[OFFER_SECRET_BYTES];
    randombytes_buf(secret, sizeof secret);
    sodium_bin2hex(text, 2 * sizeof secret + 1, secret, sizeof secret);
}

void channel_offer_if_due(browser *guest)
{
    gateway *self = guest->gateway;
    int64_t now_ms = gateway_now_ms(self);
    if (!guest->wants_channel || !guest->is_known || self->ports->items[0].browser_socket < 0 ||
        !places_are_ready(self) || !rate_has_room(&guest->offer_debt, offers_to_one, now_ms) ||
        !rate_take(&self->offers_debt, offers_to_all, now_ms))
        return;
    rate_take(&guest->offer_debt, offers_to_one, now_ms);
    guest->wants_channel = false;
    channel_close(guest);
    channel_offer *offer = &guest->offer;
    if (start_libraries(self))
        offer->channel =
            data_channel_create(self->identity, (layer_hooks){guest, transmit, deliver});
    if (!offer->channel)
        return;
    offer->until_ms = now_ms + SILENCE_MS;
    sodium_bin2hex(offer->user, sizeof offer->user, (const uint8_t *)&guest->id, sizeof guest->id);
    write_secret(offer->user + 2 * sizeof guest->id);
    write_secret(offer->password);

    json_t *message = json_pack("{ss ss ss}", "user", offer->user, "password", offer->password,
                                "fingerprint", dtls_fingerprint(self->identity));
    places_describe(self, &guest->peer.address, message);
    char *text = json_dumps(message, JSON_COMPACT);
    if (text)
        websocket_send(guest->socket, WEBSOCKET_TEXT, text, strlen(text));
    free(text);
    json_decref(message);
}

static browser *browser_named_in(const gateway *self, const stun_request *request)
{
    uint32_t id;
    if (request->user_bytes != sizeof(((channel_offer *)NULL)->user) - 1 ||
        sodium_hex2bin((uint8_t *)&id, sizeof id, request->user, 2 * sizeof id, NULL, NULL, NULL))
        return NULL;
    browser *guest = browser_with_id(self, id);
    return guest && guest->offer.channel &&
                   sodium_memcmp(guest->offer.user, request->user, request->user_bytes) == 0
               ? guest
               : NULL;
}

/* A browser tries every path that it can think of. Only one is answered, so it keeps to that. */
static bool answer_check(gateway *self, const stun_request *request, const server_peer *from)
{
    browser *guest = browser_named_in(self, request);
    if (!guest || !browser_may_speak(guest) || !stun_is_signed(request, guest->offer.password))
        return false;
    channel_offer *offer = &guest->offer;
    if (!offer->has_path && !browser_on_path(self, from)) {
        offer->path = *from;
        offer->has_path = tsearch(&offer->path, &self->by_path, compare_paths) != NULL;
    }
    uint8_t answer[STUN_ANSWER_BYTES];
    if (offer->has_path && compare_paths(from, &offer->path) == 0)
        transmit(guest, answer, stun_answer(request, from, offer->password, answer));
    return true;
}

static bool read_packet(gateway *self, const uint8_t *packet, size_t bytes, const server_peer *from)
{
    stun_request request;
    if (stun_read(packet, bytes, &request))
        return answer_check(self, &request, from);
    browser *guest = bytes > 0 && port_is_dtls(packet[0]) ? browser_on_path(self, from) : NULL;
    if (!guest || !browser_may_speak(guest))
        return false;
    if (!data_channel_receive(guest->offer.channel, packet, bytes))
        channel_close(guest);
    return true;
}

static void on_packet(void *context, const uint8_t *packet, size_t bytes, const server_peer *from)
{
    gateway *self = context;
    self->read_count++;
    if (!read_packet(self, packet, bytes, from))
        self->rejected++;
}

static void on_port(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    gateway *self = poll->data;
    if (!self->packets) {
        self->packets = memory_or_abort(calloc(1, sizeof *self->packets));
        batches_init(self->packets, self->ports);
    }
    batches_receive_from_browsers(self->packets, (size_t)(poll - self->port_polls), on_packet,
                                  self);
}

int channels_start(gateway *self)
{
    int failure = 0;
    for (size_t i = 0; i < self->ports->count && !failure; i++) {
        if (self->ports->items[i].browser_socket < 0)
            continue;
        self->port_polls[i].data = self;
        failure =
            uv_poll_init(&self->loop, &self->port_polls[i], self->ports->items[i].browser_socket);
        if (!failure)
            failure = uv_poll_start(&self->port_polls[i], UV_READABLE, on_port);
    }
    return failure;
}

void channels_stop(gateway *self)
{
    if (self->packets)
        batches_flush(self->packets);
    if (self->identity)
        associations_stop();
    dtls_identity_destroy(self->identity);
    free(self->packets);
    self->packets = NULL;
}
