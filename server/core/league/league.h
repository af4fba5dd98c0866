/* Members, rooms and race weekends. The league knows nothing of packets: the link gives it
 * connections, their requests and their controls, and gets back events and fields to snapshot. */
#ifndef SERVER_CORE_LEAGUE_LEAGUE_H
#define SERVER_CORE_LEAGUE_LEAGUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/race/field.h"
#include "server/core/base/addresses.h"
#include "server/core/records.h"
#include "server/core/settings.h"

#define LEAGUE_KEY_BYTES 32
#define LEAGUE_REQUEST_BYTES_MAX 512
#define LEAGUE_NO_SEAT (-1)

typedef struct league league;
typedef struct league_member league_member;

/* What the link sees of a room. It lives while any connection is placed in it. */
typedef struct {
    const race_field *field;
    /* Seats whose car the room moved, or drove with other controls than the client's, since the
     * last room_stepped. Their clients need the exact state. */
    uint32_t overridden;
    void *link_data; /* The link's own; NULL at first. */
} league_stage;

typedef struct {
    league_address address; /* The present one. */
    uint32_t round_trip_ms;
    uint32_t loss_per_mille;
    uint32_t late_controls;
    size_t queued_bytes; /* Events not yet acknowledged. */
    bool is_browser;     /* It may have come through a proxy, so loopback does not exempt it. */
} league_link_facts;

/* No hook may call back into the league. `connection` is what league_connect was given. */
typedef struct {
    void *context;
    /* One encoded Event for the reliable channel: mostly under 100 bytes, but a course or a ghost
     * can be tens of kB. If the queue is full, the link drops the connection later. */
    void (*send)(void *context, void *connection, const uint8_t *event, size_t event_bytes);
    /* A closing Refusal has just been sent and the member is gone: do not call league_disconnect.
     * `reason` is a Refusal.Reason. Close the connection, showing the client the reason. */
    void (*close)(void *context, void *connection, int reason, const char *text);
    /* From now on the connection gets snapshots of `stage` (none if NULL) and drives `seat`. */
    void (*place)(void *context, void *connection, league_stage *stage, int seat);
    /* The client's choice, unchecked. Zero means the default. */
    void (*pace)(void *context, void *connection, uint32_t snapshots_per_s, uint32_t bytes_per_s);
    /* Asked once a tick for each connection with a seat: its control, or failing that the last
     * one. Returns false once the client has been silent for a second. */
    bool (*control)(void *context, void *connection, uint32_t tick, car_controls *controls);
    /* `control` is about to be asked for each of these; some are NULL. A hint that may be unset. */
    void (*prefetch)(void *const connections[FIELD_SEATS], uint32_t tick);
    /* The room has just run `tick` and is still in the cache: the time to snapshot it. */
    void (*room_stepped)(void *context, league_stage *stage, uint32_t tick);
    /* The last connection has been placed elsewhere, and the stage is going. Free link_data. */
    void (*room_closed)(void *context, league_stage *stage);
    void (*facts)(void *context, void *connection, league_link_facts *facts);
} league_link;

/* What the league needs of the program that it runs in. */
typedef struct {
    void *context;
    /* Hands a record to the store. Answers come back through league_answer, never from within. */
    record_hook *record;
    /* One printable line: joins, refusals, sessions, results, admin commands. May be NULL. */
    void (*log)(void *context, const char *line);
    uint64_t seed; /* Random, and new at each start. */
} league_host;

/* Holds `initial`, whose tracks must be loaded. */
league *league_create(settings *initial, const league_link *link, const league_host *host);
/* Nobody is dropped. Passwords, entry lists and admins change at once; a weekend under way ends
 * under the rules it began with, and a room that is no longer listed closes after it. */
void league_reload(league *all, settings *fresh);
/* Records the races under way as cut short, and frees all members. Calls only the `record`, `log`
 * and `room_closed` hooks. */
void league_destroy(league *all);

/* Call before anything else whenever time has passed: `tick` is the last one run. */
void league_set_time(league *all, uint32_t tick, int64_t unix_ms);
/* Runs every room for `tick`, which follows the last one unless the league was idle. */
void league_tick(league *all, uint32_t tick, int64_t unix_ms);
/* With no members and no car kept for a dropped driver, ticks may stop. */
bool league_is_idle(const league *all);

/* Whether the key is in a room, has a car kept for it, or is an admin's: those are let in when the
 * server is full. */
bool league_expects(const league *all, const uint8_t key[LEAGUE_KEY_BYTES]);
/* A handshake has proved `key`. Bans are answered when the member sends Join. */
league_member *league_connect(league *all, void *connection, const uint8_t key[LEAGUE_KEY_BYTES]);
/* One encoded Request from the reliable channel. It may end in the `close` hook. */
void league_request(league *all, league_member *member, const uint8_t *request,
                    size_t request_bytes);
/* The connection is now at another address, which may be banned. */
void league_moved(league *all, league_member *member);
/* The connection has ended, and no hook will name it again. Unless the client said goodbye, its
 * car and laps are kept for the room's rejoin time. */
void league_disconnect(league *all, league_member *member, bool said_goodbye);

/* An answer from the store, or a change to the names, bans and enrolments cached here. */
void league_answer(league *all, const record_answer *answer);

#endif
