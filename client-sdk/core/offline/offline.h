/* What practice and replays share: a whole field at hand, a clock, and the timing of every car. */
#ifndef CLIENT_SDK_CORE_OFFLINE_OFFLINE_H
#define CLIENT_SDK_CORE_OFFLINE_OFFLINE_H

#include "client-sdk/core/stopwatch.h"
#include "client-sdk/core/view/race.h"

#define OFFLINE_LINES 96 /* Sector lines whose first crossing is remembered. */

/* A car's crossing of a sector line. */
typedef struct {
    uint32_t tick;
    uint32_t race_ms, lap_ms; /* The lap's only at the end of one. */
    uint16_t laps;            /* Completed, any that this ends included. */
    uint8_t car, sector;
    bool valid;
} offline_split;

typedef struct {
    chicane_race race;
    const race_field *field;
    stopwatch watch;
    uint32_t phase_us_60; /* Sixtieths of a microsecond towards the next tick. */
    uint8_t grid[CHICANE_MAX_CARS];
    uint32_t last_laps[CHICANE_MAX_CARS]; /* After which each is known to take the flag; or 0. */
    uint32_t crossed_ms[CHICANE_MAX_CARS];
    uint32_t leading_line; /* Sector lines that the leader has crossed. */
    uint32_t first_ms[OFFLINE_LINES];
} offline;

/* How many ticks fall due, at `percent` of real time. */
uint32_t offline_ticks_due(offline *self, uint32_t now_us, unsigned percent);
/* The race's lag once they have been stepped. */
int32_t offline_lag_q8(const offline *self);

/* Of a car whose report of the race's latest tick has RACER_SECTOR_DONE. */
offline_split offline_split_of(const offline *self, unsigned car);
void offline_take_split(offline *self, const offline_split *split, bool announce);
void offline_forget_times(offline *self);
void offline_sort(offline *self);

bool offline_pose(chicane_race *race, unsigned car, chicane_pose *pose);
const racer *offline_racer(const chicane_race *race, unsigned car, car_controls *applied);

#endif
