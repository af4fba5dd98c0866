/* A room is made of the parts in parts/, each of which owns its state and calls no file here.
 * These files put them to work, and each calls only those below it:
 *
 *     room.c, control.c, visits.c, facts.c    what the league calls (room.h)
 *     laps.c                                  what follows from a tick
 *     schedule.c                              when sessions begin and end
 *     sessions.c                              beginning and ending sessions and weekends
 *     incidents.c                             race control: verdicts, and what comes of them
 *     seating.c                               giving out seats and cars
 *     telling.c                               keeping members up to date */
#ifndef SERVER_CORE_ROOM_INSIDE_H
#define SERVER_CORE_ROOM_INSIDE_H

#include "common/incidents/judge.h"
#include "server/core/room/parts/announcer.h"
#include "server/core/room/parts/guard.h"
#include "server/core/room/parts/marshals.h"
#include "server/core/room/parts/recorder.h"
#include "server/core/room/room.h"

typedef struct {
    league_room head;
    league_shared *shared;
    settings *held; /* They hold the weekend's rules. */
    named_track *track;
    bool event_is_open;
    calendar_round round;
    grid_choice chosen_grid; /* What the admin last asked of this race's. */

    room_weekend weekend;
    room_roster roster;
    room_cars cars;
    room_recorder recorder;
    room_timing timing;
    room_marshals marshals;
    room_guard guard;
    race_judge *judge; /* NULL until the session has something to judge. */
    room_announcer announcer;
} room_parts;

#define PARTS_OF(room) ((room_parts *)(room))

static inline bool is_racing(const room_parts *room)
{
    return room->weekend.kind == SESSION_RACE;
}

static inline const settings_session *session_now(const room_parts *room)
{
    return &room->weekend.rules->sessions[room->weekend.slot];
}

/* laps.c */
void laps_take_news(room_parts *room, const timekeeper_news *news);

/* schedule.c */
/* When the weekend's clock has run out. */
void schedule_pass_time(room_parts *room);
/* Twice a second. */
void schedule_review(room_parts *room);

/* sessions.c */
void sessions_begin_weekend(room_parts *room);
void sessions_next(room_parts *room, bool as_it_stands);
void sessions_restart(room_parts *room, bool with_new_grid);
void sessions_show_flag(room_parts *room);
void sessions_show_results(room_parts *room);
void sessions_end_race(room_parts *room, record_ending ending, bool as_it_stands);
/* Nobody is left to drive. */
void sessions_desert(room_parts *room);
void sessions_set_spent(room_parts *room, bool spent);
void sessions_take_latest_rules(room_parts *room);
/* Looks up the round that the room waits for. False if that is on another track. */
bool sessions_consult_calendar(room_parts *room);
bool sessions_event_is_open(const room_parts *room);

/* incidents.c */
/* Between gathering the controls and recording them. */
void incidents_keep_order(room_parts *room);
/* After the timekeeper has seen a step, and before anything changes a car. */
void incidents_watch(room_parts *room, int32_t ticks);
/* Saves what is still open, and forgets the session. */
void incidents_end(room_parts *room);

/* seating.c */
/* Gives the member a car, if it wants one and the session allows. */
void seating_offer(room_parts *room, league_member *member);
void seating_occupy(room_parts *room, uint32_t seat, league_member *member);
/* Gives a member's car the livery that they chose, in their team's colour if it has one. */
void seating_paint(room_parts *room, uint32_t seat);
void seating_give_up(room_parts *room, league_member *member);
void seating_free(room_parts *room, uint32_t seat);
/* Between sessions: frees what was left behind, seats those waiting, and adds or removes bots. */
void seating_deal(room_parts *room);
void seating_settle_bots(room_parts *room);
/* A seat keeps its kind of car from the end of practice, unless a weekend `begins`. */
void seating_choose_car(room_parts *room, uint32_t seat, bool begins);
void seating_put_on_run_up(room_parts *room, uint32_t seat, bool into_traffic);
void seating_put_on_grid(room_parts *room, uint32_t seat);
/* Tells a member where it is, and shows it the room. */
void seating_tell(room_parts *room, league_member *member);

/* telling.c. With no `member`, these tell the whole room. */
void tell_session(const room_parts *room, const league_member *member);
void tell_track(const room_parts *room, league_member *member);
void tell_stints(room_parts *room, const league_member *member);
/* Whatever has changed in the roster, the timing and the flags. */
void tell_changes(room_parts *room);

#endif
