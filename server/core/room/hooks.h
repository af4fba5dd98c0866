/* What the league and its rooms ask of the link, and of the program that they run in. */
#ifndef SERVER_CORE_ROOM_HOOKS_H
#define SERVER_CORE_ROOM_HOOKS_H

#include "common/race/radio.h"
#include "server/core/base/addresses.h"
#include "server/core/records.h"

#define LEAGUE_KEY_BYTES 32
#define LEAGUE_NO_SEAT (-1)

/* What the link sees of a room. It lives while any connection is placed in it. */
typedef struct {
    const race_field *field;
    const race_radio *radio; /* NULL without a rule of strategy. */
    /* Seats whose car the room moved, or drove with other controls than the client's, since the
     * last room_stepped. Their clients need the exact state. */
    uint32_t overridden;
    /* Set by the link. The room sits out this many ticks, and makes them up with the next one. */
    uint32_t resting_ticks;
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

#endif
