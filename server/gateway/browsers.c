#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/secure/seal.h"
#include "server/gateway/inside.h"

#define CHANNEL_REQUEST "channel"

enum {
    /* A socket is kept this long after the server last spoke to it as a client. */
    IDLE_MS = WIRE_TIMEOUT_MS + 5000,
    PING_MS = 20000, /* Proxies close a socket that is quiet while the channel does the work. */
    READ_BYTES = 8192,
    MOST_UNSENT_BYTES = 4096 /* In the kernel. More would only be stale by the time that it went. */
};

/* A game sends about 10 a second during its handshake, and then about 30. */
static const rate_rule stranger_rate = {.interval_ms = 20, .burst = 100};
static const rate_rule client_rate = {.interval_ms = 2, .burst = 1000};

browser *browser_with_id(const gateway *self, uint32_t id)
{
    browser *guest = self->slots[id % GATEWAY_SLOTS];
    return guest && guest->id == id ? guest : NULL;
}

bool browser_may_speak(browser *guest)
{
    return rate_take(&guest->traffic_debt, guest->is_known ? client_rate : stranger_rate,
                     gateway_now_ms(guest->gateway));
}

static void free_browser(uv_handle_t *poll)
{
    free(poll->data);
}

void browser_close(browser *guest)
{
    gateway *self = guest->gateway;
    channel_close(guest);
    websocket_destroy(guest->socket);
    self->slots[guest->id % GATEWAY_SLOTS] = NULL;
    self->browser_count--;
    while (self->slots_used > 0 && !self->slots[self->slots_used - 1])
        self->slots_used--;
    uv_close((uv_handle_t *)&guest->poll, free_browser);
    close(guest->fd);
}

static void on_socket(uv_poll_t *poll, int status, int events);

/* False if the socket has failed. */
static bool write_socket(browser *guest)
{
    size_t bytes;
    const uint8_t *data = websocket_unwritten(guest->socket, &bytes);
    ssize_t sent = bytes ? send(guest->fd, data, bytes, MSG_NOSIGNAL) : 0;
    if (sent < 0 && errno != EAGAIN)
        return false;
    websocket_wrote(guest->socket, sent < 0 ? 0 : (size_t)sent);
    bool is_blocked = sent < (ssize_t)bytes;
    if (is_blocked != guest->is_blocked)
        uv_poll_start(&guest->poll, UV_READABLE | (is_blocked ? UV_WRITABLE : 0), on_socket);
    guest->is_blocked = is_blocked;
    return true;
}

static void write_or_close(browser *guest)
{
    if (!guest->is_blocked && !write_socket(guest))
        browser_close(guest);
}

/* It reads once, so that every socket gets its turn. False if this one has ended. */
static bool read_socket(browser *guest)
{
    uint8_t data[READ_BYTES];
    guest->gateway->read_count++;
    ssize_t bytes = recv(guest->fd, data, sizeof data, 0);
    if (bytes <= 0)
        return bytes < 0 && errno == EAGAIN;
    return websocket_receive(guest->socket, data, (size_t)bytes);
}

static void on_socket(uv_poll_t *poll, int status, int events)
{
    browser *guest = poll->data;
    bool lives = status == 0 && (!(events & UV_READABLE) || read_socket(guest));
    if (!write_socket(guest) || !lives)
        browser_close(guest);
}

static bool allow_frame(void *context)
{
    browser *guest = context;
    bool allowed = browser_may_speak(guest);
    guest->gateway->refusals += !allowed;
    return allowed;
}

static void on_message(void *context, websocket_kind kind, const uint8_t *data, size_t bytes)
{
    browser *guest = context;
    if (kind == WEBSOCKET_BINARY)
        gateway_pass_to_loop(guest->gateway, &guest->peer, data, bytes);
    else if (bytes == strlen(CHANNEL_REQUEST) && memcmp(data, CHANNEL_REQUEST, bytes) == 0)
        guest->wants_channel = true;
    else
        guest->gateway->rejected++;
}

/* When all places are taken, whoever has been a stranger for longest makes way. */
static bool make_room(gateway *self, const league_address *address)
{
    gateway_rules rules = gateway_read_rules(self);
    size_t shared_bytes = address_shared_bytes(address);
    uint32_t neighbours = 0;
    browser *stranger = NULL;
    for (uint32_t slot = 0; slot < self->slots_used; slot++) {
        browser *other = self->slots[slot];
        if (!other)
            continue;
        neighbours += memcmp(&other->peer.address, address, shared_bytes) == 0;
        if (!other->is_known && (!stranger || other->until_ms < stranger->until_ms))
            stranger = other;
    }
    if (neighbours >= rules.most_per_address)
        return false;
    if (self->browser_count >= rules.most_browsers && stranger) {
        self->refusals++;
        browser_close(stranger);
    }
    return self->browser_count < rules.most_browsers;
}

static void take_slot(gateway *self, browser *guest)
{
    uint32_t slot = 0;
    while (self->slots[slot])
        slot++;
    if (slot >= self->slots_used)
        self->slots_used = slot + 1;
    self->slots[slot] = guest;
    self->browser_count++;
    guest->id = ++self->admitted * GATEWAY_SLOTS + slot;
}

void browser_open(gateway *self, int fd, server_peer peer)
{
    browser *guest = make_room(self, &peer.address) ? calloc(1, sizeof *guest) : NULL;
    websocket *socket =
        guest ? websocket_create((websocket_hooks){guest, allow_frame, on_message}) : NULL;
    if (!socket || uv_poll_init(&self->loop, &guest->poll, fd) != 0) {
        self->refusals++;
        websocket_destroy(socket);
        free(guest);
        close(fd);
        return;
    }
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_BYTES}, sizeof(int));
    take_slot(self, guest);
    guest->gateway = self;
    guest->fd = fd;
    guest->socket = socket;
    guest->peer = peer;
    guest->peer.is_browser = true;
    guest->peer.socket = ROUTE_SOCKET;
    guest->peer.interface = guest->id;
    guest->until_ms = gateway_now_ms(self) + IDLE_MS;
    guest->ping_ms = gateway_now_ms(self) + PING_MS;
    guest->poll.data = guest;
    uv_poll_start(&guest->poll, UV_READABLE, on_socket);
}

void browser_send(browser *guest, const server_peer *to, const uint8_t *datagram, size_t bytes)
{
    /* The server seals datagrams only for those who have finished its handshake. */
    if (datagram[0] & SEAL_BIT) {
        guest->is_known = true;
        guest->until_ms = gateway_now_ms(guest->gateway) + IDLE_MS;
    }
    /* A browser drops what it has not yet read from a channel that closes, such as a goodbye. */
    if (to->socket == ROUTE_CHANNEL && !guest->gateway->stopping) {
        channel_send(guest, to, datagram, bytes);
        return;
    }
    websocket_send(guest->socket, WEBSOCKET_BINARY, datagram, bytes);
    write_or_close(guest);
}

void browser_tend(browser *guest)
{
    int64_t now_ms = gateway_now_ms(guest->gateway);
    if (now_ms >= guest->until_ms) {
        browser_close(guest);
        return;
    }
    if (now_ms >= guest->ping_ms) {
        guest->ping_ms = now_ms + PING_MS;
        websocket_ping(guest->socket);
    }
    channel_tend(guest);
    channel_offer_if_due(guest);
    write_or_close(guest);
}
