/* A venue's rounds: which is next, when it starts, and whether it has been used up. */
#ifndef SERVER_CORE_ROOM_PARTS_CALENDAR_H
#define SERVER_CORE_ROOM_PARTS_CALENDAR_H

#include "server/core/room/shared.h"

typedef struct {
    size_t turn;               /* Weekends run. It picks the track. */
    int64_t last_start_unix_s; /* The latest scheduled start that has been used. */
    /* A scheduled start that an admin has put off, and until when. */
    int64_t held_start_unix_s, held_until_unix_s;
    /* The round that has been begun or put off, and is still to be run; or 0. */
    int64_t open_round_id, open_start_unix_s;
} venue_calendar;

/* One weekend. If it is run again, for want of a result, it is still the same round. */
typedef struct {
    int64_t id; /* 0 until it is stored. */
    size_t turn;
    int64_t start_unix_s; /* As configured; 0 with no schedule, or with none left. */
    uint32_t results;     /* A mask of the slots whose race has one. */
    bool is_spent;        /* It is not to be run again. */
} calendar_round;

/* A round of a championship or a schedule is run only once, so it is not left to bots. */
bool calendar_needs_people(const settings_room *rules);
/* The round to run next. `rules` is NULL for a venue that a reload has removed. `turn` is used only
 * if the room has no scheduled starts. */
calendar_round calendar_next_round(const venue_calendar *calendar, const settings_room *rules,
                                   size_t turn, const league_shared *shared);
/* When it starts, after any extension; or 0. */
int64_t calendar_due_unix_s(const venue_calendar *calendar, const calendar_round *round);

/* These store the round. */
void calendar_open(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                   const settings_room *rules);
void calendar_put_off(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                      const settings_room *rules, uint32_t seconds);
void calendar_set_spent(venue_calendar *calendar, calendar_round *round, league_shared *shared,
                        const settings_room *rules, bool spent);

/* The stewards have let a race of this round stand after all, so it is not to be run again. */
void calendar_note_result(venue_calendar *calendar, int64_t round_id);

/* Takes up where the stored rounds left off, when the server starts. */
void calendar_restore(venue_calendar *calendar, const settings_room *rules,
                      const answer_calendar *stored);

#endif
