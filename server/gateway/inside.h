/* What the gateway's files share. All of it belongs to the gateway's thread, unless marked.
 *
 *     gateway.c   the thread, and the calls from others    browsers.c  sockets, and their limits
 *     channels.c  offers, and packets on the game's port   places.c    where to tell them to send
 */
#ifndef SERVER_GATEWAY_INSIDE_H
#define SERVER_GATEWAY_INSIDE_H

#include <jansson.h>
#include <uv.h>

#include "host/host_and_port.h"
#include "server/core/base/rate.h"
#include "server/gateway/data_channel.h"
#include "server/gateway/gateway.h"
#include "server/gateway/ring.h"
#include "server/gateway/websocket.h"
#include "server/sockets/batches.h"
#include "server/sockets/wakeup.h"

enum { GATEWAY_SLOTS = 4096, OFFER_SECRET_BYTES = 12, PUBLIC_PLACES_MAX = 4 };

/* A peer's `socket`. Its `interface` is the browser's id. */
typedef enum { ROUTE_SOCKET, ROUTE_CHANNEL } browser_route;

/* One offer of a data channel, and what has come of it. */
typedef struct {
    data_channel *channel;                                      /* NULL while there is no offer. */
    char user[2 * (sizeof(uint32_t) + OFFER_SECRET_BYTES) + 1]; /* It begins with the id. */
    char password[2 * OFFER_SECRET_BYTES + 1];
    bool has_path, has_carried;
    server_peer path; /* As the port sees it. The first that STUN proves is the only one. */
    int64_t until_ms;
} channel_offer;

typedef struct {
    gateway *gateway;
    uint32_t id; /* Its slot, plus a multiple of GATEWAY_SLOTS that is new each time. */
    server_peer peer;
    int fd;
    uv_poll_t poll;
    bool is_blocked; /* The socket would not take all that there is to write. */
    websocket *socket;
    bool is_known; /* It has finished the game's handshake. */
    bool wants_channel;
    int64_t until_ms, ping_ms;
    rate_debt traffic_debt, offer_debt;
    channel_offer offer;
} browser;

typedef struct {
    uint32_t most_browsers, most_per_address;
    settings_proxies proxies;
    host_and_port public_address;
} gateway_rules;

/* What `public_address` was last found to mean. */
typedef struct {
    uv_getaddrinfo_t request;
    bool is_under_way, has_failed;
    host_and_port asked;
    int64_t stale_ms;
    league_address found[PUBLIC_PLACES_MAX];
    size_t found_count;
} public_lookup;

struct gateway {
    gateway_hooks hooks;
    const game_ports *ports;
    uv_thread_t thread;
    uv_loop_t loop;
    wakeup woken;
    uv_timer_t upkeep;
    uv_prepare_t before_sleep;
    uv_poll_t port_polls[PORTS_MAX];
    int64_t upkeep_ms;
    uint32_t read_count; /* Of packets and sockets, since it last slept. */
    bool loop_must_wake;

    uv_mutex_t rules_lock;
    gateway_rules rules; /* Any thread's, under that lock. */
    atomic_bool stopping;
    _Atomic uint64_t browser_count, channel_count, refusals, rejected, dropped;
    bool has_unflushed;       /* The loop's. */
    rate_debt complaint_debt; /* The web thread's. */

    uint32_t slots_used; /* None from here on is taken. */
    uint32_t admitted;
    dtls_identity *identity; /* These two are made for the first offer. */
    batches *packets;
    void *by_path; /* A tsearch tree of the offers' paths. */
    rate_debt offers_debt;
    public_lookup lookup;

    /* The system gives these memory only as they are used. */
    browser *slots[GATEWAY_SLOTS];
    ring to_loop, from_loop, arrivals;
};

static inline int64_t gateway_now_ms(const gateway *self)
{
    return (int64_t)uv_now(&self->loop);
}

/* gateway.c */
gateway_rules gateway_read_rules(gateway *self);
void gateway_pass_to_loop(gateway *self, const server_peer *from, const uint8_t *datagram,
                          size_t bytes);

/* browsers.c */
void browser_open(gateway *self, int fd, server_peer peer);
void browser_close(browser *guest);
browser *browser_with_id(const gateway *self, uint32_t id);
/* Counts one frame, packet or message against its limit. */
bool browser_may_speak(browser *guest);
/* These two may close it. */
void browser_send(browser *guest, const server_peer *to, const uint8_t *datagram, size_t bytes);
void browser_tend(browser *guest);

/* channels.c */
int channels_start(gateway *self);
void channels_stop(gateway *self);
/* Queues an offer on the socket, if one is wanted and allowed. */
void channel_offer_if_due(browser *guest);
void channel_send(browser *guest, const server_peer *to, const uint8_t *datagram, size_t bytes);
void channel_tend(browser *guest);
void channel_close(browser *guest);

/* places.c */
/* False while `public_address` is being looked up for the first time. */
bool places_are_ready(gateway *self);
/* Adds `port` and `places` to an offer. */
void places_describe(gateway *self, const league_address *visitor, json_t *offer);

#endif
