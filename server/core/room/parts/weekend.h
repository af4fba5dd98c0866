/* The course of a weekend: waiting, then each session running, finishing and showing its results.
 * It keeps the phase and its clock, and says what is due; the room carries that out. */
#ifndef SERVER_CORE_ROOM_PARTS_WEEKEND_H
#define SERVER_CORE_ROOM_PARTS_WEEKEND_H

#include "server/core/settings.h"

/* The same numbers as Session.Phase. */
typedef enum { ROOM_RUNNING, ROOM_WAITING, ROOM_FINISHING, ROOM_RESULTS } room_phase;

typedef struct {
    room_phase phase;
    session_kind kind;
    bool timed; /* Whether end_tick means anything. */
    uint32_t end_tick, start_tick;
    uint32_t lights_tick, release_tick; /* Of a race. */
    uint32_t serial;
    uint32_t slot; /* Which of the rules' sessions. */
    uint32_t loading_wait_s;
    const settings_room *rules; /* Those that the weekend began with. */
} room_weekend;

/* What a waiting weekend goes by. */
typedef struct {
    uint32_t tick;
    int64_t unix_s, due_unix_s; /* Now, and the scheduled start if there is one. */
    bool has_starters, anyone_loading;
} weekend_facts;

typedef enum {
    WEEKEND_CARRY_ON,
    WEEKEND_RETIMED, /* Only its clock has changed. */
    WEEKEND_NEXT_SESSION,
    WEEKEND_END_QUALIFYING,
    WEEKEND_LAST_LAP,
    WEEKEND_SHOW_RESULTS
} weekend_step;

/* Begins a session on the next tick. With no `session`, it is the free practice before a weekend.
 * `chance` is any random number, and varies how long the lights stay on. */
void weekend_begin(room_weekend *weekend, const settings_session *session, uint32_t serial,
                   uint32_t tick, uint32_t chance);
void weekend_show_flag(room_weekend *weekend, uint32_t tick, uint32_t track_length_m);
void weekend_show_results(room_weekend *weekend, uint32_t tick);
/* False if it is not running against the clock, or waiting to. */
bool weekend_extend(room_weekend *weekend, uint32_t tick, uint32_t seconds);

/* Says whether to start the countdown. Call it while the weekend waits with no clock running. */
weekend_step weekend_review_wait(room_weekend *weekend, const weekend_facts *facts);
/* Says what comes next. Call it once weekend_time_is_up. */
weekend_step weekend_pass_time(room_weekend *weekend, const weekend_facts *facts);

static inline bool tick_reached(uint32_t now, uint32_t tick)
{
    return (int32_t)(now - tick) >= 0;
}

static inline bool weekend_time_is_up(const room_weekend *weekend, uint32_t tick)
{
    return weekend->timed && tick_reached(tick + 1, weekend->end_tick);
}

/* Whether cars may come and go. */
bool weekend_is_open(const room_weekend *weekend);
bool weekend_is_on_grid(const room_weekend *weekend, uint32_t tick);
const char *weekend_phase_name(const room_weekend *weekend, uint32_t tick);

#endif
