/* What the league keeps for all its rooms: the hooks, the settings, the time and the counters. */
#ifndef SERVER_CORE_ROOM_SHARED_H
#define SERVER_CORE_ROOM_SHARED_H

#include "server/core/access/seasons.h"
#include "server/core/room/hooks.h"
#include "server/core/settings.h"

typedef struct {
    league_link link;
    league_host host;
    settings *current;
    season_book *seasons;
    uint32_t tick; /* The one being run, or else the last. A resting room is behind it. */
    int64_t unix_ms;
    int64_t calendar_unix_ms; /* The same, but for brief jumps. Starts and events go by it. */
    bool is_draining;         /* No weekend begins by itself. */
    int64_t next_race_id, next_round_id;
    uint32_t member_number; /* This server's, in a fleet. */
} league_shared;

void league_log(const league_shared *shared, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Gives out one of those two, and moves it on. */
int64_t league_take_number(const league_shared *shared, int64_t *next);
void league_record(const league_shared *shared, const record *item);
/* A line for the stewards' log. */
void league_note(const league_shared *shared, int64_t race_id, const char *actor,
                 const char *action, const char *subject, const char *detail);
record_room league_record_room(const settings_room *rules);

#endif
