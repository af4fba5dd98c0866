/* The GPX that a receiver might record in a car on a known road. */
#ifndef TESTS_SUPPORT_GPS_LOG_H
#define TESTS_SUPPORT_GPS_LOG_H

#include "common/track/road.h"

typedef struct {
    uint32_t seed;
    double laps, fixes_a_second;
    double noise_m;       /* The deviation on each axis; heights get twice as much. */
    double drift_seconds; /* How long an error lasts; 0 makes each fix's its own. */
    double approach_m;    /* Driven to the start line, and at the end away from the circuit. */
    double wait_seconds;  /* At a standstill before setting off, and again half way round. */
} gps_drive;

/* The caller frees the text. */
char *gps_log(const track_road *road, gps_drive drive);

#endif
