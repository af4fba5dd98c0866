/* A room's timing: the timekeeper of the session under way, the result of the one before, and the
 * stewards' decisions about either. */
#ifndef SERVER_CORE_ROOM_PARTS_TIMING_H
#define SERVER_CORE_ROOM_PARTS_TIMING_H

#include "common/timing/timekeeper.h"
#include "server/core/room/parts/roster.h"

typedef struct {
    int64_t set_unix_ms;
    uint64_t at_us;
    uint32_t lap_ms;
    bool is_void;
} timing_lap;

/* What it takes to apply a decision to a session. */
typedef struct {
    int64_t race_id, round_id;
    uint32_t slot;
    bool is_final, is_abandoned;
    uint32_t arrivals[FIELD_SEATS]; /* As in roster_seat. */
    struct {
        timing_lap *items;
        size_t count;
    } valid_laps[FIELD_SEATS];
} timing_book;

typedef struct {
    classify_sheet sheet;
    timing_book book;
    bool has_changed; /* Since a grid was last made from it. */
} timing_result;

typedef struct {
    timekeeper keeper;
    timing_book book;
    timing_result *before; /* Or NULL. */
} room_timing;

/* Seats everyone on the roster. The ids are 0 where there is no race or no round. */
void timing_begin(room_timing *timing, const session_rules *rules, const room_roster *roster,
                  int64_t race_id, int64_t round_id, uint32_t slot);
/* The session, which is over, becomes the one before. */
void timing_keep_result(room_timing *timing);
void timing_forget_result(room_timing *timing);
void timing_free(room_timing *timing);

/* Outside a race. */
void timing_seat(room_timing *timing, uint32_t seat, uint32_t arrival);
void timing_unseat(room_timing *timing, uint32_t seat);
/* A person's valid lap, which the timekeeper has just counted. */
void timing_note_lap(room_timing *timing, uint32_t seat, int64_t set_unix_ms);

typedef enum { TIMING_UNMOVED, TIMING_CHANGED_NOW, TIMING_CHANGED_BEFORE } timing_change;
/* Which session the decision changed. For one about a car of this session, `*seat` is that car's.
 */
timing_change timing_take_decision(room_timing *timing, const room_roster *roster,
                                   const answer_decision *decision, int *seat);

#endif
