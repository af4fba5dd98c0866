/* A lap's result and faults, and the events that one tick can report. */
#ifndef COMMON_RACE_LAP_H
#define COMMON_RACE_LAP_H

#include "common/car/car.h"
#include "common/track/road.h"

#define LAP_TICK_Q12 4096 /* Crossings are timed to this fraction of a tick. */
#define LAP_RUN_UP_TICKS (5 * TICKS_PER_SECOND)
#define LAP_MAX_TICKS (20 * 60 * TICKS_PER_SECOND) /* The longest lap that has a proof. */

/* Any fault keeps a lap off the board. The first three also make it invalid. */
typedef enum {
    LAP_OFF_TRACK = 1, /* Both sides of the car on grass. */
    LAP_CUT = 2,       /* Off the track by a shorter way. */
    LAP_RESET = 4,
    LAP_CONTACT = 8,
    LAP_BARRIER = 16,
    LAP_RUN_UP = 32, /* One of the above in the 5 s before the lap began. */
    LAP_JUMP_START = 64,
    LAP_TOO_LONG = 128,
    LAP_NOT_STANDARD = 256 /* Under a rule of strategy. Only a lap_result has it. */
} lap_fault;

#define LAP_ALL_FAULTS 255

/* Every lap that is reported is *counted*, whatever its faults: barriers close the course, so a car
 * has been all the way round. */
typedef struct {
    uint32_t number; /* From 1. */
    uint32_t lap_ms;
    uint32_t sector_ms[ROAD_SECTORS]; /* They add up to lap_ms. */
    uint32_t faults;                  /* lap_fault bits */
} lap_result;

static inline bool lap_is_valid(uint32_t faults)
{
    return (faults & (LAP_OFF_TRACK | LAP_CUT | LAP_RESET)) == 0;
}

static inline bool lap_is_for_board(uint32_t faults)
{
    return faults == 0;
}

/* The gravest of the faults, as a few words for the driver; "" for none. */
const char *lap_fault_text(uint32_t faults);
/* To the nearest millisecond, for lap and race times alike. */
uint32_t lap_time_ms(uint32_t ticks, uint32_t fraction_q12);

typedef enum {
    RACER_LAP_STARTED = 1, /* At the line, or as the lights go out. */
    RACER_SECTOR_DONE = 2, /* The last sector too. */
    RACER_LAP_DONE = 4,    /* Always with the two above. */
    RACER_LAP_LOST = 8,    /* The lap in progress, after any change of lap, has a new fault. */
    RACER_CUT = 16,        /* As the car rejoins, or at the line if that comes first. */
    RACER_WRONG_WAY = 32,  /* Once, as RACER_GOING_WRONG_WAY is set. */
    RACER_HIT_CAR = 64,
    RACER_HIT_BARRIER = 128,
    RACER_WAS_RESET = 256, /* The car has just jumped back to the road. */
    RACER_JUMPED_START = 512,
    RACER_PIT_ENTERED = 1024,
    RACER_PIT_STOP_DONE = 2048, /* These two come at the lane's exit. */
    RACER_DROVE_THROUGH = 4096
} racer_event;

/* A field means something only in a tick with the event beside it. The place is the racer's. */
typedef struct {
    uint32_t events;            /* racer_event bits */
    uint32_t crossing_q12;      /* SECTOR_DONE: how far through this tick, 0 to LAP_TICK_Q12. */
    uint32_t sector, sector_ms; /* SECTOR_DONE: 0 to 2, and that sector's own time. */
    lap_result lap;             /* LAP_DONE */
    uint32_t new_faults;        /* LAP_LOST */
    uint32_t gained_ms;         /* CUT */
    int32_t impact_m_s_q16;     /* HIT_CAR, HIT_BARRIER: the change of speed; 0 for a mere rub. */
} racer_report;

#endif
