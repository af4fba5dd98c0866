/* The whole race server, with no socket, clock or file in it: datagrams, ticks and the store's
 * answers go in, and datagrams and records come out. All calls are made on one thread. */
#ifndef SERVER_CORE_SERVER_H
#define SERVER_CORE_SERVER_H

#include "common/secure/identity.h"
#include "common/wire/wire.h"
#include "server/core/league/servers.h"

typedef struct server server;

/* Where a datagram came from and, for an answer, how to get back there. It is compared as bytes,
 * and has no padding: zero what is not used. */
typedef struct {
    league_address address; /* IPv4 is mapped. */
    uint16_t port;
    /* It may have come through a proxy, so it is held to every limit even on loopback. */
    bool is_browser;
    /* The caller's own, such as which socket, an IPv6 scope, and the address that was sent to. */
    uint8_t socket;
    uint32_t interface;
    league_address local;
} server_peer;

/* No hook may call back into the server. */
typedef struct {
    void *context;
    /* WIRE_DATAGRAM_BYTES in which to build the next datagram. Until `send`, it may be asked for
     * again, and should be the same. Flush after each batch of receives and after each tick. */
    uint8_t *(*buffer)(void *context);
    /* That buffer now holds a datagram. `to` lasts only for the call. */
    void (*send)(void *context, const server_peer *to, size_t datagram_bytes);
    record_hook *record;
    /* One printable line. May be NULL. */
    void (*log)(void *context, const char *line);
} server_hooks;

typedef struct {
    uint64_t monotonic_ms;
    int64_t unix_ms;
} server_time;

typedef struct {
    settings *settings;                      /* With its tracks loaded. The server holds it. */
    uint8_t key_seed[IDENTITY_SEED_BYTES];   /* From the state folder's key file. */
    uint8_t fresh_seed[IDENTITY_SEED_BYTES]; /* Random, secret, and new at each start. */
    uint32_t first_tick;                     /* Any. */
    server_hooks hooks;
} server_setup;

/* All but `clients` only grow. */
typedef struct {
    uint32_t clients;
    uint64_t ticks;
    uint64_t datagrams_in, bytes_in, datagrams_out, bytes_out;
    uint64_t rejected;     /* Datagrams that were junk, forged, replayed or for no connection. */
    uint64_t rate_limited; /* Handshakes, queries and messages put off by a limit. */
    uint64_t handshakes, refusals, timeouts, address_changes, queries;
    uint64_t controls, late_controls; /* Ticks driven by clients, and those that were guessed. */
    uint64_t snapshots, exact_states;
} server_counters;

/* NULL if memory or libsodium fails. */
server *server_create(const server_setup *setup, server_time now);

/* Tells every client that the server is stopping, records the races under way, and frees all. The
 * hooks are called from within, so flush the datagrams and the store afterwards. */
void server_destroy(server *self);

/* A hint that this datagram is coming soon, so that what it needs is in the cache by then. */
void server_prefetch(const server *self, const uint8_t *datagram, size_t datagram_bytes);

/* It does no costly work. The monotonic time is that of the datagram's arrival, if known. */
void server_receive(server *self, const uint8_t *datagram, size_t datagram_bytes,
                    const server_peer *from, server_time now);

/* Runs the next tick. Call it 60 times a second unless the server is idle. */
void server_tick(server *self, server_time now);

/* How many of the next ticks, 0 to 2, have nothing to send. They may be put off and run just before
 * the tick that has, which saves waking for them. Ask again as for server_is_idle. */
uint32_t server_quiet_ticks(const server *self);

/* Whether it has so many rooms that no tick is ever quiet. */
bool server_is_crowded(const server *self);

/* Ticks may stop while this holds. Ask again after server_receive and after using the league. */
bool server_is_idle(const server *self);

/* It may send datagrams. */
void server_answer(server *self, const record_answer *answer, server_time now);

/* Nobody is dropped. The server holds `fresh`. */
void server_reload(server *self, settings *fresh, server_time now);

/* While set, newcomers are refused. A driver whose car is waiting, or an admin, still gets in. */
void server_set_busy(server *self, bool busy);

/* What a newcomer would find. */
server_state server_own_state(const server *self);

const server_counters *server_counted(const server *self);

/* For admin commands and views. It brings the league's clock up to date. */
league *server_league(server *self, server_time now);

#endif
