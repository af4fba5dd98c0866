/* All that the league may ask of a room. A room never calls the league. */
#ifndef SERVER_CORE_ROOM_ROOM_H
#define SERVER_CORE_ROOM_ROOM_H

#include "server/core/base/named_track.h"
#include "server/core/room/parts/weekend.h"
#include "server/core/room/venue.h"

/* room.c: its life and its tick. */
league_room *room_open(league_shared *shared, venue *place, uint32_t copy);
/* It must have no members. */
void room_close(league_room *room);
/* The server is stopping: a race under way is recorded as cut short. */
void room_interrupt(league_room *room);
/* Runs the room's ticks up to the shared one. Returns true once a second: time to look for
 * room_overdue_member. */
bool room_catch_up(league_room *room);

/* visits.c: what members do in it. */
void room_enter(league_room *room, league_member *member);
/* Retires the member's car. */
void room_leave(league_member *member);
/* Offers the course to a member who has entered, or come back. */
void room_greet(league_member *member);
void room_set_ready(league_member *member);
/* Its connection has gone. Returns whether its car is kept. */
bool room_keep_car(league_member *member);
/* The member takes the place and the car of an earlier one with its key. */
void room_hand_over(league_member *earlier, league_member *member);
void room_note_name(const league_member *member);
/* A steward has renamed a driver, who may have left a result here. */
void room_rename_absent(league_room *room, const uint8_t *key, const char *name);
void room_note_livery(const league_member *member);
void room_note_pilot(const league_member *member);
/* The one that it has, or would be given. */
car_kind room_car_of(const league_member *member);
void room_order_pit(const league_member *member, pit_order order);
void room_restart_lap(league_member *member);
/* Marks the member's last incident in a race for the stewards. */
void room_protest(const league_member *member, const char *text);
/* One who is away and has no car, whose car has been kept long enough, or who has been shown the
 * black flag; or NULL. */
league_member *room_overdue_member(const league_room *room);
/* The others follow by `in_room`. */
league_member *room_first_member(const league_room *room);
void room_announce(const league_room *room, const Chicane__Event *event);

/* control.c: what admins, stewards and a reload do to it. */
void room_next(league_room *room);
/* False if the result that it would replace is final. */
bool room_restart(league_room *room);
/* One of the two is 0. False if that is not how the room's time is measured just now. */
bool room_extend(league_room *room, uint32_t laps, uint32_t seconds);
/* Puts a retired driver's car back where it stopped. */
bool room_readmit(league_member *member);
void room_take_decision(league_room *room, const answer_decision *decision);
/* An ANSWER_POINTS, which may be of another room's race. */
void room_show_points(const league_room *room, const record_answer *answer);
void room_adopt_settings(league_room *room);

/* facts.c: what it is doing. */
typedef struct {
    const settings_room *rules; /* Those that the weekend began with. */
    const named_track *track;
    const char *event; /* The one that is open, or NULL. */
    session_kind kind;
    room_phase phase;
    const char *phase_name;
    bool is_on_grid;
    bool has_contest;     /* Its weekend has begun, and has qualifying or a race to finish. */
    int32_t seconds_left; /* -1 if it does not end by the clock. */
    uint32_t laps;        /* Of a race by distance. */
    int64_t due_unix_s;   /* While it waits for a scheduled start. */
    int64_t race_id;      /* Of the race that is running or showing its results. */
    uint32_t driver_count, spectator_count, bot_count, seat_count;
} room_facts;
room_facts room_facts_of(const league_room *room);
/* Whether that driver is in it, or has left a result in this session. */
bool room_knows_key(const league_room *room, const uint8_t *key);
/* Of a listed venue that has no room open. */
room_facts room_facts_of_empty(const venue *place, const league_shared *shared);

typedef struct {
    uint32_t seat, laps, last_lap_ms;
    const record_driver *driver;
    const league_member *member; /* NULL for a bot, and for a driver who has left. */
    const classify_place *place;
    car_kind kind;
    const car_stint *stint;
    const car_state *car; /* NULL unless it is on the road. */
    bool autopilot;       /* Now or, in a race, at any time. */
} room_entry;
/* `index` is in the running order, and less than the seat count. */
room_entry room_entry_at(const league_room *room, uint32_t index);

void room_notice(const league_room *room, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
