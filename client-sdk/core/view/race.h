/* What lies behind <chicane/race.h>. A source (client, practice or replay) keeps it up to date. */
#ifndef CLIENT_SDK_CORE_VIEW_RACE_H
#define CLIENT_SDK_CORE_VIEW_RACE_H

#include "client-sdk/core/track.h"
#include "client-sdk/core/view/events.h"
#include "client-sdk/core/view/lap_trace.h"
#include "common/pilot/crew.h"
#include "common/pilot/pilot.h"
#include "common/race/livery.h"
#include "common/timing/classify.h"
#include "common/track/scenery.h"

#include <chicane/scene.h>

#define RACE_LIGHT_TICKS 30

/* How a race gets its cars from its source. None of these is called before there is a track, and
 * only `pose` is called for the ghost. */
typedef struct {
    bool (*pose)(chicane_race *race, unsigned car, chicane_pose *pose);
    /* NULL if the exact state is not known. */
    const racer *(*racer_of)(const chicane_race *race, unsigned car, car_controls *applied);
    car_controls (*pilot_drive)(chicane_race *race, pilot *driver, const pilot_line *line);
    /* May be NULL. Every seat's pose, if that is quicker than one at a time. Returns how many. */
    unsigned (*poses)(chicane_race *race, chicane_placing *cars);
} race_source;

typedef struct {
    char room[CHICANE_TITLE_BYTES], track[CHICANE_TITLE_BYTES], event[CHICANE_TITLE_BYTES];
    chicane_session_kind kind;
    chicane_phase phase; /* Never CHICANE_PHASE_GRID: that follows from the tick. */
    bool contact, timed;
    uint16_t laps;
    uint32_t lights_tick, start_tick, end_tick;
    chicane_flag flag;
    uint64_t scheduled_unix_s;
    bool bans_autopilot;
    uint32_t banned_aids;
    race_rules rules;
    uint8_t kinds; /* A mask of the cars that may race. */
} race_schedule;

/* The own car's times. */
typedef struct {
    uint32_t last_lap_ms, best_lap_ms, best_sector_ms[CHICANE_SECTORS];
    uint32_t confirmed_best_ms;
    uint32_t last_lap_faults;
    const lap_trace *rival; /* A ghost's, which the gap is to instead; or NULL. */
    unsigned best_trace;    /* The other is that of the lap under way. */
    lap_trace traces[2];
} race_times;

/* Each source has this as its first member, so that it can find itself from the race by a cast. */
struct chicane_race {
    const race_source *source;
    chicane_track *track;
    scenery_id scenery;
    int own_car;
    uint32_t tick;
    int32_t lag_q8; /* Poses are for this long before `tick`. */
    bool driving;   /* The game's driver is being asked, and sees no lag or smoothing. */

    chicane_controls controls;
    chicane_driver *driver;
    void *driver_context;
    bool pilot_engaged, program_declared;
    uint32_t stock_aids, own_aids; /* In use: those of chicane_aids_drive, and the game's. */
    bool offline;
    uint32_t rollbacks;
    uint16_t stuck_ticks;
    pilot own_pilot;

    /* The game has asked for these. The source acts on them at its next update. */
    car_setup setup;
    pit_order start; /* Its tyres and fuel. It counts as part of the setup. */
    bool setup_changed, restart_wanted;
    pit_order pit_order;
    bool pit_order_changed;
    car_livery own_livery;
    bool livery_changed;

    uint8_t lights_shown;
    bool was_on_grid;
    uint32_t contact_tick;
    race_schedule schedule;
    uint32_t seats;
    bool has_ghost;
    uint8_t ghost_kind;
    unsigned order_count;
    /* The order of fields is for the cache. Those above, and the counts at the start of the queue,
     * are read on every update. `times` is last, next to the source's own busy fields. */
    event_queue events;
    uint8_t order[CHICANE_MAX_CARS];
    uint32_t finishers_told; /* A mask of cars. */
    chicane_standing standings[CHICANE_MAX_CARS + 1];
    car_livery liveries[CHICANE_MAX_CARS];
    chicane_score scores[CHICANE_MAX_CARS]; /* Position 0 where there is none. */
    car_stint stints[CHICANE_MAX_CARS];
    race_times times;
};

/* `race` is zeroed already. */
void race_init(chicane_race *race, const race_source *source);
/* NULL forgets the track. */
void race_set_track(chicane_race *race, chicane_track *track);

/* The own car's controls for the tick after `tick`. */
car_controls race_next_controls(chicane_race *race);
/* Call after each step of the own car, but not when a tick is stepped again after a correction. */
void race_note_step(chicane_race *race, const racer *own, const racer_report *report);
/* The server's word on the lap last driven, which replaces a prediction that was wrong. */
void race_confirm_lap(chicane_race *race, uint32_t lap_ms, bool valid);
/* Queues a contact event, unless one was queued so recently that this is the same bump. */
void race_note_contact(chicane_race *race, int car, int32_t impact_m_s_q16, uint32_t quiet_ticks);
/* Call once an update. It queues the events for the start lights. */
void race_watch_lights(chicane_race *race);
void race_show_flag(chicane_race *race, chicane_flag flag);

/* A new driver, with no times; last in the order. */
void race_seat(chicane_race *race, unsigned car, const char *name);
void race_unseat(chicane_race *race, unsigned car);
void race_forget_times(chicane_race *race, unsigned car);
/* Sets the running order. `cars` may come from the network: numbers that are not seated cars are
 * skipped, and cars that it leaves out follow in their old order. */
void race_set_order(chicane_race *race, const uint8_t *cars, size_t count);
/* Queues an event for each new finisher whose place is settled, from the winner down. If not
 * `aloud`, it only marks them as told. */
void race_tell_finishers(chicane_race *race, bool aloud);
/* An event with the car's number and name. */
chicane_event race_car_event(const chicane_race *race, chicane_event_type type, unsigned car,
                             unsigned code, uint32_t time_ms);
void race_say_car(chicane_race *race, chicane_event_type type, unsigned car, unsigned code,
                  uint32_t time_ms);
/* A `penalty_ms` of 0 means a drive-through. */
void race_say_penalty(chicane_race *race, unsigned car, offence kind, uint32_t penalty_ms);
void race_say_fault(chicane_race *race, chicane_lap_fault fault);

/* NULL unless its exact state is known. */
const racer *race_racer(const chicane_race *race, int car);
/* Lets the crew order a pit stop. Call it before each tick that the pilot drives. */
void race_let_crew_call(chicane_race *race);
void race_take_stint(chicane_race *race, unsigned car, const car_stint *stint, bool aloud);

chicane_lap_fault race_fault_of(uint32_t faults);

/* The public structs count in 16 bits. */
static inline uint16_t short_count(uint32_t count)
{
    return count < UINT16_MAX ? (uint16_t)count : UINT16_MAX;
}

static inline bool race_has_seat(const chicane_race *race, uint32_t car)
{
    return car < CHICANE_MAX_CARS && (race->seats >> car & 1);
}

/* Whether the own car's laps rank apart from people's. */
static inline bool race_is_automatic(const chicane_race *race)
{
    return race->pilot_engaged || race->program_declared;
}

#endif
