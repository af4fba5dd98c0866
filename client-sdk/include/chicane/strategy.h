/* Kinds of car, slipstream, tyres, fuel, damage and pit stops. docs/driving-model.md has the rules.
 * Unless a room or an offline race asks for them, every car is a Revs and the rules are off. */
#ifndef CHICANE_STRATEGY_H
#define CHICANE_STRATEGY_H

#include <chicane/race.h>

#ifdef __cplusplus
extern "C" {
#endif

/* All have the same size, five gears and rev range. */
typedef enum { CHICANE_REVS, CHICANE_TOURING, CHICANE_PROTOTYPE } chicane_car_kind;
#define CHICANE_CAR_KINDS 3

/* "revs", "touring" or "prototype". */
const char *chicane_car_kind_name(chicane_car_kind kind);
/* In any case. False if no car has that name. */
bool chicane_car_kind_named(const char *name, chicane_car_kind *kind);

#define CHICANE_MAX_RATE 20
#define CHICANE_MAX_PIT_STOPS 7

/* All zeros is classic racing. */
typedef struct {
    uint8_t cars; /* 1 << kind for each that may race; 0 is the Revs alone. Several are classes. */
    bool slipstream;
    uint8_t tyre_wear, fuel; /* 0 is off, 1 the natural rate, and so on to CHICANE_MAX_RATE. */
    bool damage;
    uint8_t pit_stops; /* Required of each car in a race. */
} chicane_rules;

/* Of the room, the offline race or the replay. `cars` is never 0. */
chicane_rules chicane_race_rules(const chicane_race *race);
/* The pit lane is open if there is tyre wear, fuel, damage or a required stop. */
bool chicane_race_has_pits(const chicane_race *race);

/* Like the wings, these two may be set before joining; in practice a change restarts the lap, and
 * otherwise it waits for the next session, or for a car the next weekend. A room that lacks the car
 * gives the first that it has.
 */
chicane_status chicane_race_set_car(chicane_race *race, chicane_car_kind kind);
typedef enum { CHICANE_NO_TYRES, CHICANE_SOFT, CHICANE_MEDIUM, CHICANE_HARD } chicane_tyres;
/* What the car sets out with. CHICANE_NO_TYRES and 0 leave each to the crew. */
chicane_status chicane_race_set_start(chicane_race *race, chicane_tyres tyres,
                                      unsigned fuel_percent);
/* "", "soft", "medium" or "hard". */
const char *chicane_tyres_name(chicane_tyres tyres);

/* Of any car, and of CHICANE_GHOST. CHICANE_REVS for an empty seat. */
chicane_car_kind chicane_race_car_kind(const chicane_race *race, int car);

typedef enum {
    CHICANE_STAY_OUT,
    CHICANE_PIT_STOP,
    CHICANE_DRIVE_THROUGH /* Serves one such penalty. No work is done. */
} chicane_pit_call;

typedef struct {
    chicane_pit_call call;
    chicane_tyres tyres;  /* CHICANE_NO_TYRES keeps the set that is on. */
    uint8_t fuel_percent; /* Fill the tank to this, up to 100. None is ever taken out. */
    bool repair;
} chicane_pit_order;

/* Calls the own car in, or with CHICANE_STAY_OUT takes that back. The order holds from about half a
 * second later. At the lane's entry, wherever on the road the car is, the crew takes it over: it
 * slows to the limit, stops in its box, and is handed back at the exit. The order is then spent.
 * Online each change is a request, so send only the final choice. An engaged pilot gives its own
 * orders, but lets yours stand. CHICANE_ERR_STATE without a car or an open pit lane, and in the
 * lane. */
chicane_status chicane_race_order_pit(chicane_race *race, const chicane_pit_order *order);
/* The order that stands. */
chicane_pit_order chicane_race_pit_order(const chicane_race *race);
/* What the crew would do if the own car came in now: the defaults for a pit menu. */
chicane_pit_order chicane_race_pit_advice(const chicane_race *race);

typedef enum {
    CHICANE_ON_TRACK,
    CHICANE_PIT_ARRIVING,
    CHICANE_PIT_STOPPED,
    CHICANE_PIT_LEAVING /* Also the whole of a drive-through. */
} chicane_pit_phase;

/* Shares are in thousandths. */
typedef struct {
    chicane_tyres tyres;    /* CHICANE_NO_TYRES without tyre wear. */
    uint16_t wear;          /* Grip falls away past 700. */
    uint16_t fuel;          /* Of a full tank; 1000 without that rule. With none the car crawls. */
    uint16_t fuel_laps_x10; /* About how far that goes, in tenths of a lap; 0 without the rule. */
    uint16_t front_damage, rear_damage;
    uint16_t tow; /* Of the strongest slipstream. */
    chicane_pit_phase pit;
    uint32_t stop_left_ms; /* While stopped. */
    uint8_t box;           /* From 0. */
} chicane_condition;

/* Known for the same cars as chicane_race_dials; false otherwise. */
bool chicane_race_condition(const chicane_race *race, int car, chicane_condition *condition);

/* What everyone knows of a car, beside its chicane_standing. */
typedef struct {
    chicane_car_kind kind;
    uint8_t class_position; /* From 1, among cars of its kind. */
    chicane_tyres tyres;
    uint16_t stint_laps; /* Completed since the start or the last stop. */
    uint8_t stops;
    uint8_t stops_owed, drive_throughs_owed;
    bool in_pit_lane;
    uint32_t last_stopped_ms, last_lane_ms; /* Of its last stop. */
} chicane_stint;

/* False for an empty seat. CHICANE_EVENT_PIT_STOP tells of each stop as the car leaves the lane,
 * and a CHICANE_EVENT_PENALTY with no time of a drive-through. */
bool chicane_race_stint(const chicane_race *race, int car, chicane_stint *stint);

#define CHICANE_PIT_BOXES CHICANE_MAX_CARS

/* The lane lies behind the barrier on one side, which is its wall. Lengths run from `entry`, along
 * the centre line, and may pass the start line. Offsets are positive to the right. */
typedef struct {
    int32_t entry_m_q16;  /* From the start line. A ramp leads from the road here... */
    int32_t limit_m_q16;  /* ...to the lane proper, which starts this far on... */
    int32_t merge_m_q16;  /* ...and ends this far on, where a ramp leads back... */
    int32_t length_m_q16; /* ...to the exit. */
    int32_t lane_m_q16;   /* The offset of the middle of the driving lane... */
    int32_t boxes_m_q16;  /* ...and of the boxes, further out. */
    int32_t width_m_q16;  /* Of each of those two strips. */
    int32_t first_box_m_q16, box_pitch_m_q16; /* The middle of box 0, and from each to the next. */
    int32_t limit_m_s_q16;
} chicane_pit_lane;

/* False if the course has no room for one. Draw it only if chicane_race_has_pits. */
bool chicane_track_pit_lane(const chicane_track *track, chicane_pit_lane *lane);
/* The offset of the middle of the way through, ramps included, `into_m_q16` from the entry. */
int32_t chicane_track_pit_offset_m_q16(const chicane_track *track, int32_t into_m_q16);

#ifdef __cplusplus
}
#endif

#endif
