/* A copy of what is going on in the rooms. Taking one is quick and belongs on the tick thread; it
 * points at nothing in the league, so any thread may then read and free it. */
#ifndef SERVER_CORE_LEAGUE_VIEW_H
#define SERVER_CORE_LEAGUE_VIEW_H

#include "server/core/league/league.h"

typedef struct {
    char name[NAME_SIZE];
    const char
        *status; /* As classify_status_name, or "away", "loading", "waiting" or "spectating". */
    bool has_car, bot, pilot, fastest_lap;
    const char *car;   /* NULL without a seat. */
    const char *tyres; /* Likewise, and without tyre wear. */
    bool in_pit;
    uint8_t seat, position, class_position;
    uint32_t stops;
    uint32_t laps, last_lap_ms, best_lap_ms, gap_ms, laps_down, penalty_ms;
    int32_t x_m_q16, z_m_q16, speed_m_s_q16;
    uint16_t yaw;
    /* In an admin's view only, and zero for bots and dropped drivers. */
    uint8_t key[LEAGUE_KEY_BYTES];
    bool connected;
    league_link_facts link;
} league_view_driver;

typedef struct {
    char name[NAME_SIZE], track[NAME_SIZE], event[NAME_SIZE];
    char label[ROOM_LABEL_SIZE];
    uint8_t digest[32];
    uint32_t copy;       /* From 1. */
    const char *session; /* "practice", "qualifying" or "race" */
    const char *phase;   /* "empty", "waiting", "grid", "running", "finishing" or "results" */
    bool is_public, locked;
    int32_t seconds_left; /* -1 if it does not end by the clock. */
    uint32_t laps;        /* Of a race by distance. */
    int64_t scheduled_unix_s;
    uint32_t capacity, people, bots, spectators;
    league_view_driver *drivers; /* In running order, then those without a car. */
    size_t driver_count;
} league_view_room;

typedef struct {
    char server[NAME_SIZE];
    uint32_t members;        /* Connections, in a room or not. */
    uint32_t hidden_members; /* Left out of that, being in private rooms. */
    league_view_room *rooms;
    size_t room_count;
} league_view;

typedef enum {
    LEAGUE_VIEW_ADMIN,   /* Everything. */
    LEAGUE_VIEW_PUBLIC,  /* Only rooms that the web may show, and no keys or addresses. */
    LEAGUE_VIEW_LISTING, /* As for a ping: no drivers, and of a private room only its door. */
} league_view_scope;

/* One block: release it with free(). */
league_view *league_view_take(const league *all, league_view_scope scope);

#endif
