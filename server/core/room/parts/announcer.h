/* Tells a room's members what has changed in it. It only reads the other parts, and remembers what
 * it last said. Where `member` is NULL it tells everyone who has the course. */
#ifndef SERVER_CORE_ROOM_PARTS_ANNOUNCER_H
#define SERVER_CORE_ROOM_PARTS_ANNOUNCER_H

#include "common/timing/timekeeper.h"
#include "server/core/base/named_track.h"
#include "server/core/room/parts/roster.h"
#include "server/core/room/parts/weekend.h"

typedef struct {
    uint32_t laps, last_lap_ms, best_lap_ms, gap_ms, laps_down, penalty_ms, total_ms, status;
} announced_row;

typedef struct {
    const league_shared *shared;
    const room_roster *roster;
    const timekeeper *keeper;

    uint32_t revision; /* The timekeeper's, as last told. */
    uint32_t rows_due; /* A mask of rows to send even if they look the same. */
    uint32_t order_count;
    uint8_t order[FIELD_SEATS];
    uint8_t flags[FIELD_SEATS];
    announced_row rows[FIELD_SEATS];
    uint32_t stints_due; /* As rows_due. */
    car_stint stints[FIELD_SEATS];
} room_announcer;

void announce_event(const room_announcer *announcer, const league_member *member,
                    const Chicane__Event *event);
void announce_track(const room_announcer *announcer, const league_member *member,
                    const named_track *track);
/* `event` may be NULL. */
void announce_session(const room_announcer *announcer, const league_member *member,
                      const room_weekend *weekend, bool contact, int64_t due_unix_s,
                      const char *event);
/* Sends the roster's `seats`. One `member` takes them as the whole roster; for everyone, they are
 * changes. */
void announce_roster(const room_announcer *announcer, const league_member *member, uint32_t seats);
/* These send one `member` what everyone was last told. With no member, they send everyone what has
 * changed since then. */
void announce_timing(room_announcer *announcer, const league_member *member);
void announce_stints(room_announcer *announcer, const league_member *member);
/* Clients forget a seat's times when its name changes, and every seat's when a session begins.
 * These make the announcer send them again. */
void announcer_forget(room_announcer *announcer, uint32_t seats);
void announcer_forget_session(room_announcer *announcer);

/* Shows the seat's driver a flag, unless it is the one that they already see. */
void announce_flag(room_announcer *announcer, uint32_t seat, Chicane__Flag flag);
/* These go only to the seat's driver. */
void announce_split(room_announcer *announcer, uint32_t seat, const racer_report *report);
void announce_lap(const room_announcer *announcer, uint32_t seat, const record_lap *lap);
void announce_spoiled(const room_announcer *announcer, uint32_t seat, uint32_t faults,
                      uint32_t at_m);

#endif
