/* What everyone may know of a car's strategy. */
#ifndef COMMON_TIMING_STINT_H
#define COMMON_TIMING_STINT_H

#include <stdint.h>

/* Only whole words, so that it can be compared. */
typedef struct {
    uint32_t kind;     /* car_kind */
    uint32_t tyres;    /* tyre_compound */
    uint32_t from_lap; /* Laps completed as it last left the pits. */
    uint32_t stops, drive_throughs_owed;
    uint32_t in_pit_lane;
    uint32_t stopped_ms, lane_ms; /* Of the last stop. */
} car_stint;

#endif
