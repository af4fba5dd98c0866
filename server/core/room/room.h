/* A room: one copy of a configured room, which exists while it has members. */
#ifndef SERVER_CORE_ROOM_ROOM_H
#define SERVER_CORE_ROOM_ROOM_H

#include <sys/queue.h>

#include "common/pilot/pilot.h"
#include "common/race/classify.h"
#include "common/race/proof.h"
#include "common/race/replay.h"
#include "proto/race.pb-c.h"
#include "server/core/base/named_track.h"
#include "server/core/league/league.h"

#define ROOM_GATES 64               /* Sector lines whose first crossing is remembered, for gaps. */
#define RACE_PENALTY_MS_MAX 3600000 /* The server adds no more past this. */

typedef struct league_room league_room;

/* What a [room] section keeps, whether or not anyone is there. */
typedef struct venue {
    TAILQ_ENTRY(venue) in_league;
    char name[NAME_SIZE];
    const settings_room *rules;       /* The latest. NULL once a reload has removed the section. */
    TAILQ_HEAD(, league_room) copies; /* By number. */
    size_t round;                     /* Weekends run; it picks the track. */
    uint32_t sessions_begun;
    int64_t last_start_unix_s; /* The latest scheduled start that has been used. */
    /* A scheduled start that an admin has put off, and until when. */
    int64_t held_start_unix_s, held_until_unix_s;
    /* The admin's choice for the next race. */
    settings_words grid_names;
    bool has_grid_order;
    settings_grid grid_order;
} venue;

/* The same numbers as Session.Phase. */
typedef enum { ROOM_RUNNING, ROOM_WAITING, ROOM_FINISHING, ROOM_RESULTS } room_phase;

typedef struct {
    league_member *member; /* NULL for a bot, and for a driver who has left a result behind. */
    record_driver driver;
    classify_entry entry;
    uint32_t last_lap_ms, gap_ms, laps_down;
    uint32_t best_lap_serial; /* Of equal times, the earlier ranks first. */
    uint32_t prior_place;     /* From 1 in the session before; 0 with no result there. */
    uint32_t prior_grid;      /* In a race that is being restarted. */
    uint32_t arrival;
    bool lap_piloted;
    Chicane__Flag flag;
    int64_t moved_from_m_q16; /* To tell a car that has stopped for good. */
    uint32_t moved_tick;
    uint8_t *proof_memory;
    racer parked; /* As it was when its driver retired. */
    pilot bot;
    unsigned skill;
} room_seat;

struct league_room {
    league_stage stage;
    league *all;
    TAILQ_ENTRY(league_room) in_league, in_venue;
    /* Masks of seats. A seat that is taken need not have a car on the road. */
    uint32_t taken, bots;
    uint32_t done;     /* Whose session is over. */
    uint32_t arriving; /* Intangible until they first cross the line. */
    uint32_t to_reset;
    uint32_t stale_roster, stale_rows;
    bool stale_order, order_unsent;

    room_phase phase;
    settings_session_kind kind;
    bool timed, event_open;
    bool last_lap; /* A race by time has run out of it. */
    uint32_t ticks_run;
    uint32_t serial, lights_tick, release_tick, start_tick, end_tick;
    uint32_t race_laps;

    void *connections[FIELD_SEATS]; /* Of the drivers who are there to drive. */
    car_controls controls[FIELD_SEATS];
    proof_recorder proofs[FIELD_SEATS];
    race_field field;

    venue *place;
    uint32_t copy;
    char label[ROOM_LABEL_SIZE]; /* "hotlap", "hotlap#2" */
    settings *held;
    const settings_room *rules; /* Those that the weekend began with. */
    named_track *track;
    size_t round, session_index;
    int64_t scheduled_unix_s; /* As configured; see schedule_due_unix_s. */
    bool has_result;          /* A race of this weekend has ended with one. */
    bool is_spent;            /* The round is not to be run again. */
    bool is_pinned;           /* Not to be closed just now, even if empty. */
    uint32_t loading_wait_s;
    uint32_t random;
    uint32_t driver_count, spectator_count, arrivals;
    TAILQ_HEAD(, league_member) members; /* In order of arrival. */

    room_seat seats[FIELD_SEATS];
    uint8_t order[FIELD_SEATS];
    uint32_t order_count, lap_serial;

    int64_t race_id; /* 0 unless a race has been recorded as started and not as ended. */
    uint32_t lead_gate, gate_ms[ROOM_GATES];
    replay_recorder replay;
    uint8_t *replay_memory;
    uint32_t replay_parts;
};

#define SEAT_BIT(seat) (UINT32_C(1) << (seat))
#define FOR_EACH_SEAT(seat, mask)                                                                  \
    for (uint32_t seat##_left = (mask), seat;                                                      \
         seat##_left && ((seat) = field_next_seat(&seat##_left), true);)

static inline bool tick_reached(uint32_t now, uint32_t tick)
{
    return (int32_t)(now - tick) >= 0;
}

static inline bool room_is_racing(const league_room *room)
{
    return room->kind == SETTINGS_RACE;
}

/* room.c */
league_room *room_open(league *all, venue *place, uint32_t copy);
void room_enter(league_room *room, league_member *member);
/* Retires the member's car. The room closes if that was its last member. */
void room_leave(league_member *member);
void room_set_ready(league_member *member);
void room_set_away(league_member *member);
void room_step(league_room *room);

/* seats.c */
/* Gives the member a car, if it wants one and the session allows. */
void seats_offer(league_room *room, league_member *member);
void seats_occupy(league_room *room, uint32_t seat, league_member *member);
/* The seat where this key left a result behind, or LEAGUE_NO_SEAT. */
int seats_find_deserted(const league_room *room, const uint8_t *key);
void seats_give_up(league_room *room, league_member *member);
void seats_free(league_room *room, uint32_t seat);
/* Between sessions: frees what was left behind, seats those waiting, and adds or removes bots. */
void seats_deal(league_room *room);
void seats_settle_bots(league_room *room);
void seats_put_on_run_up(league_room *room, uint32_t seat, bool into_traffic);
void seats_put_on_grid(league_room *room, uint32_t seat);
void seats_tell(league_room *room, league_member *member);
bool seats_is_bot_name(const char *name);

/* session.c */
void session_begin_weekend(league_room *room);
void session_adopt_settings(league_room *room);
/* Nobody is left to drive. */
void session_desert(league_room *room);
/* Whether cars may come and go. */
bool session_is_open(const league_room *room);
bool session_is_on_grid(const league_room *room);
/* Twice a second. */
void session_review(league_room *room);
void session_time_is_up(league_room *room);
void session_show_flag(league_room *room);
void session_next(league_room *room);
void session_restart(league_room *room);
/* False if the room is not running against the clock. */
bool session_extend(league_room *room, uint32_t seconds);
const char *session_phase_name(const league_room *room);

/* schedule.c */
/* The round that the venue runs next, and its start; 0 if it has no schedule or none is left. */
int64_t schedule_next_start(const league *all, const venue *place, size_t *round);
/* When a scheduled start falls, after any extension. */
int64_t schedule_due_unix_s(const venue *place, int64_t start_unix_s);
void schedule_put_off(const league *all, venue *place, int64_t start_unix_s, uint32_t seconds);
/* A spent round has a result to keep, so a daemon that comes back does not run it again. */
void schedule_set_spent(league_room *room, bool spent);
void schedule_finish_round(league_room *room);
void schedule_restore(league *all, const record_mark *mark);
bool schedule_event_is_open(const league_room *room);

/* timing.c */
void timing_reset(league_room *room);
void timing_take_events(league_room *room);
void timing_rank(const league_room *room, uint8_t order[FIELD_SEATS], uint32_t *count);
void timing_order(league_room *room);
void timing_take_flag(league_room *room, uint32_t seat);
uint32_t timing_place_m(const league_room *room, uint32_t seat);
void timing_set_flag(league_room *room, uint32_t seat, Chicane__Flag flag);

/* race.c */
void race_begin(league_room *room, bool again);
void race_release_cars(league_room *room);
void race_cross_gate(league_room *room, uint32_t seat, const racer_report *report);
void race_penalise(league_room *room, uint32_t seat, const racer_report *report);
void race_finish_lap(league_room *room, uint32_t seat, const racer_report *report);
void race_retire(league_room *room, uint32_t seat);
/* Puts a retired driver's car back where it stopped. */
bool race_readmit(league_room *room, league_member *member);
void race_show_blue_flags(league_room *room);
void race_save_replay(league_room *room);
void race_end(league_room *room, record_ending ending);

/* announce.c */
void announce_track(const league_room *room, league_member *member);
/* To one member, or with NULL to the whole room. */
void announce_session(const league_room *room, const league_member *member);
void announce_roster(league_room *room, const league_member *member);
void announce_timing(league_room *room, const league_member *member);
void announce_event(const league_room *room, const Chicane__Event *event);
void announce_notice(const league_room *room, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
