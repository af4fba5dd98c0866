/* The `cars` of a snapshot: what everyone in a room sees of each car, coded as differences from a
 * prediction off an earlier frame that the client has acknowledged. */
#ifndef COMMON_WIRE_CARS_H
#define COMMON_WIRE_CARS_H

#include "common/wire/wire.h"

#define CARS_SEATS 32
#define CARS_MAX_BYTES 720
/* A baseline is at most this many frames older than the frame that is coded against it. */
#define CARS_OLDEST_BASELINE 15
#define CARS_HISTORY (CARS_OLDEST_BASELINE + 1)

enum {
    CARS_GEAR_MASK = 7, /* 0 is reverse, 1 neutral, 2 first... */
    CARS_BRAKING = 8,
    CARS_INTANGIBLE = 16, /* It collides with nothing. */
    CARS_SLIDING = 32,
    CARS_OFF_ROAD = 64,
};

typedef struct {
    int32_t x_m_q4, z_m_q4;
    int16_t y_m_q4;
    int16_t speed_m_s_q2;  /* Over the ground, never negative. */
    int16_t course;        /* Where it is going, 1024 a turn. */
    int16_t turn_rad_s_q5; /* The rate at which `course` changes. */
    int16_t gain_2m_s2;    /* The rate at which the speed changes, in units of 2 m/s^2. */
    int16_t climb_q6;      /* Rise over distance. */
    int16_t slip;          /* Yaw less course, 256 a turn. */
    int16_t steer;         /* -7 to 7. */
    int16_t flags;
} cars_car;

typedef struct {
    uint32_t tick;
    uint32_t seats; /* Bit n: cars[n] is there. */
    cars_car cars[CARS_SEATS];
} cars_frame;

/* A car's motion in the model's own units. */
typedef struct {
    int32_t x_m_q16, y_m_q16, z_m_q16;
    int32_t vx_m_s_q16, vz_m_s_q16, speed_m_s_q16;
    uint16_t yaw;
} cars_motion;

/* Where the car will be `ticks_q8` / 256 ticks after its frame, within a second either way. */
void cars_extrapolate(const cars_car *car, int32_t ticks_q8, cars_motion *motion);

/* The sparse coding lists only the values that differ from their predictions. It is the shorter
 * while the baseline is young. */
typedef enum { CARS_DENSE, CARS_SPARSE } cars_coding;
#define CARS_OLDEST_SPARSE_BASELINE 5

/* `baseline` is NULL, or from 1 to CARS_OLDEST_BASELINE frames older. Returns the size, or 0 if a
 * sparse coding does not fit; a dense one always does. */
size_t cars_encode(const cars_frame *frame, const cars_frame *baseline, cars_coding coding,
                   uint8_t out[CARS_MAX_BYTES]);

/* How many frames older the baseline of this coding is; 0 if it needs none. */
uint32_t cars_baseline_age(const uint8_t *data, size_t bytes);

/* Fills all of `frame` but its tick. False, with `frame` spoiled, if the data is malformed. */
bool cars_decode(const uint8_t *data, size_t bytes, const cars_frame *baseline, cars_coding coding,
                 cars_frame *frame);

#endif
