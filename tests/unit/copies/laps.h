/* Clean laps with their proofs: by simulated people, and by programs that replay another's. */
#ifndef TESTS_UNIT_COPIES_LAPS_H
#define TESTS_UNIT_COPIES_LAPS_H

#include "common/race/proof.h"
#include "tests/support/courses.h"

typedef struct {
    lap_result result;
    uint8_t *proof; /* The caller frees it. NULL if no clean lap was driven. */
    size_t proof_bytes;
} driven_lap;

typedef enum {
    KEYS_WITH_AIDS,
    KEYS_ALONE,
    WHEEL_WITH_AIDS,
    WHEEL_ALONE,
    WHEEL_LIKE_THE_PILOT, /* As alike as two people could be: they differ only by a tremor. */
    PEOPLE,
    THE_PILOT = PEOPLE
} driver_kind;

/* The seed gives the driver's habits, and each slip of the hand. */
driven_lap honest_lap(const test_course *track, driver_kind kind, uint32_t seed);

typedef struct {
    int steer_noise;      /* The most that is added or taken away, anew in each tick. */
    double correction;    /* How firmly it steers back to the original's path; about 1. */
    bool keeps_pace;      /* It corrects its speed too, with the throttle. */
    bool by_distance;     /* It uses the controls of this place, not of this moment. */
    double start_error_m; /* Across the road. */
} disguise;

driven_lap copied_lap(const test_course *track, const driven_lap *original, disguise how,
                      uint32_t seed);

/* What both kinds of driver share. */
typedef struct {
    proof_recorder recorder;
    uint8_t memory[PROOF_MAX_BYTES];
    driven_lap lap;
} lap_catcher;

void catcher_init(lap_catcher *self);
/* Steps the car. Returns whether a lap has ended, and if it was clean fills in `lap`. */
bool catcher_step(lap_catcher *self, racer *car, const track_road *road, car_controls controls);
double uniform(uint32_t *random, double low, double high);

#endif
