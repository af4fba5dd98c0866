/* What the files of the link share: the server's state and its connections.
 *
 *     server.c      the public calls           door.c       cookies and handshakes
 *     connection.c  opening, closing, upkeep   receive.c    a client's messages
 *     send.c        messages within a budget   broadcast.c  a room's snapshots
 *     listing.c     the connectionless query   peer.c       hashing and naming addresses */
#ifndef SERVER_CORE_LINK_LINK_H
#define SERVER_CORE_LINK_LINK_H

#include "common/secure/seal.h"
#include "common/wire/channel.h"
#include "server/core/base/addresses.h"
#include "server/core/base/rate.h"
#include "server/core/link/intake.h"
#include "server/core/server.h"

#include <sys/queue.h>

/* Limits for each source are kept by its hash, so sources that collide share an allowance. */
#define LINK_SOURCES 16384
#define LINK_SLOTS 65536
#define LINK_SMALL_QUEUE_BYTES 1024
#define LINK_HASH_KEY_BYTES 16
/* For how many datagrams a link is doubted: five seconds of them, or five minutes. */
#define LINK_BRIEF_DOUBT 150
#define LINK_LONG_DOUBT 9000

typedef struct connection connection;
typedef struct audience audience;
typedef struct door door;
LIST_HEAD(connection_list, connection);
TAILQ_HEAD(connection_queue, connection);

/* What every datagram touches comes first. */
struct connection {
    seal_receiver opener;
    server_peer peer;
    uint32_t heard_tick;
    uint32_t opened_count; /* Datagrams accepted, for measuring loss. */
    uint32_t controls_ms;  /* When the newest controls came. */
    /* Until so many more have come, with none lost and no control late, the link is not steady. */
    uint16_t doubted_datagrams;
    bool has_stalled; /* A control has been late while the link was steady. */
    uint8_t heard_in_tick;
    bool knows_brief;

    /* Snapshots. */
    bool acked_any;
    bool has_baseline; /* acked_tick is of the present room. */
    bool shown_room;   /* A snapshot of it has gone out, the first at shown_tick. */
    bool state_owed, state_sent, late_owed;
    int8_t seat;
    uint8_t every_frames, frames_to_wait;
    uint32_t acked_tick, shown_tick;
    uint32_t state_tick; /* Of the first snapshot with the state that is, or last was, owed. */
    uint32_t round_trip_ms_q4;
    uint32_t late_controls;
    audience *room;
    LIST_ENTRY(connection) in_room;

    Chicane__Closing closing;
    bool tended; /* It needs looking at every tick. */
    uint32_t sent_tick;
    int32_t credit_bytes_q8; /* What the budget allows now; it may be overdrawn by a datagram. */
    uint32_t credit_tick;
    uint32_t tick_bytes_q8, piece_bytes;
    seal_sender sealer;
    intake controls;
    channel_receiver requests;
    channel_sender events;

    league_member *member; /* NULL once the league knows that it is closing. */
    TAILQ_ENTRY(connection) in_tended;
    uint32_t id;
    uint32_t closing_tick, farewells;
    uint32_t loss_per_mille, loss_counter_mark, loss_count_mark;
    uint8_t small_queue[LINK_SMALL_QUEUE_BYTES];
    uint8_t request_buffer[2 * WIRE_REQUEST_BYTES];
};

/* The low 16 bits of an id are its slot, and the rest are random. */
typedef struct {
    connection *client;
    uint32_t id;
    uint32_t source;
} link_slot;

struct server {
    server_hooks hooks;
    server_counters counted;
    uint32_t tick; /* The last one run, or the one being run. */
    uint32_t now_ms, tick_ms;
    uint32_t arrived_ms; /* Of the datagram in hand, which may be before now_ms. */
    server_time now;
    league *league;
    settings *settings;
    bool busy;
    bool answering; /* Events are what a client is waiting for, and need not wait for a tick. */

    link_slot *slots;
    uint32_t slots_used;  /* None from here on is taken. */
    uint32_t connections; /* Those that are closing too. */
    uint32_t upkeep_turn;
    struct connection_queue tended;
    size_t large_queue_bytes;
    uint32_t rooms_in_phase[WIRE_SNAPSHOT_TICKS];
    uint32_t phase;

    door *door;
    identity_pair identity;
    uint8_t seed[NOISE_KEY_BYTES];
    uint8_t cookie_key[LINK_HASH_KEY_BYTES], source_key[LINK_HASH_KEY_BYTES];
    rate_debt log_debt, stranger_log_debt, all_queries_debt;
    uint64_t info_until_ms;
    server_state info_state;
    size_t info_bytes;
    uint8_t info[WIRE_DATAGRAM_BYTES - sizeof(datagram_query)];
    rate_debt query_debts[LINK_SOURCES];
};

/* peer.c */
/* A program on this machine, to which the limits on one address do not apply. */
bool peer_is_local(const server_peer *peer);
/* A keyed hash of who shares a limit: an IPv4 address, an IPv6 /64, or one local program. */
uint32_t peer_source(const server *self, const server_peer *peer);
/* Only one who receives at `peer` can learn the cookie that goes with `subject`. */
void peer_cookie(const server *self, const server_peer *peer, const uint8_t *subject,
                 size_t subject_bytes, uint8_t cookie[DATAGRAM_COOKIE_BYTES]);
bool peer_has_cookie(const server *self, const server_peer *peer, const uint8_t *subject,
                     size_t subject_bytes, const uint8_t cookie[DATAGRAM_COOKIE_BYTES]);
/* "ADDRESS:PORT what: reason", unless too many such lines have been written lately. */
void peer_log(server *self, const server_peer *peer, const char *what, Chicane__Closing closing);

/* door.c. Receiving functions return false for a datagram that they reject. */
door *door_create(void);
void door_destroy(door *self);
bool door_receive(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from);
bool door_allows_move(server *self, uint32_t source);
void door_work(server *self);
bool door_is_idle(const door *self);

/* listing.c */
bool listing_receive(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from);

/* connection.c */
Chicane__Closing connection_open(server *self, const server_peer *peer, const uint8_t *key,
                                 const seal_sender *sealer, const seal_receiver *opener,
                                 uint32_t *id);
void connection_move(server *self, connection *client, const server_peer *to);
/* Safe inside a league hook: the league hears of it at the end of the tick. */
void connection_close(server *self, connection *client, Chicane__Closing closing);
/* At once, and without a word to the client. */
void connection_end(server *self, connection *client, Chicane__Closing closing);
void connection_tend(server *self, connection *client);
void connections_tick(server *self);

/* receive.c */
/* The connection that a sealed datagram claims to be for, or NULL. */
connection *receive_addressee(const server *self, const uint8_t *datagram, size_t bytes);
bool receive_sealed(server *self, const uint8_t *datagram, size_t bytes, const server_peer *from);

/* send.c */
void send_plain(server *self, const server_peer *to, const void *datagram, size_t bytes);
void send_set_pace(connection *client, uint32_t snapshots_per_s, uint32_t bytes_per_s);
void send_event(server *self, connection *client, const uint8_t *event, size_t event_bytes);
void send_trim_queue(server *self, connection *client);
void send_drop_queue(server *self, connection *client);
bool send_is_allowed(const server *self, connection *client);
/* Sets the tick of `message`, adds what the reliable channel has, and sends it. */
void send_snapshot(server *self, connection *client, Chicane__ServerMessage *message);
/* Sends up to `most` pieces by themselves, if there is budget to spare. Returns how many. */
uint32_t send_pieces(server *self, connection *client, uint32_t most);
void send_closing(server *self, connection *client);

/* broadcast.c */
void broadcast_place(server *self, connection *client, league_stage *stage, int seat);
void broadcast_step(server *self, league_stage *stage, uint32_t tick);
/* The last tick that the room has run, which may be before the server's. */
uint32_t broadcast_room_tick(const audience *room);
void broadcast_close(server *self, league_stage *stage);

static inline int64_t link_now_ms(const server *self)
{
    return (int64_t)self->now.monotonic_ms;
}

/* With thousands of cars a connection is seldom in the cache, and the misses can overlap. */
static inline void link_prefetch(const connection *client, uint32_t control_tick)
{
    for (size_t at = 0; at < offsetof(connection, controls.controls) + 64; at += 64)
        __builtin_prefetch((const char *)client + at);
    __builtin_prefetch(&client->controls.controls[control_tick % INTAKE_TICKS]);
    __builtin_prefetch(&client->requests);
    __builtin_prefetch(&client->events);
}

/* Such a client sends one message for each snapshot, with nothing repeated in case of loss. */
static inline bool link_is_steady(const connection *client)
{
    return client->knows_brief && client->doubted_datagrams == 0 && client->every_frames == 1 &&
           client->controls.flowing;
}

static inline void link_doubt(connection *client, uint16_t datagrams)
{
    if (datagrams > client->doubted_datagrams)
        client->doubted_datagrams = datagrams;
}

static inline void link_owe_state(connection *client)
{
    client->state_owed = true;
    client->state_sent = false;
}

#endif
