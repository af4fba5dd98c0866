/* What a driver does in one tick. Every field is absolute, so repeating a control is harmless.
 * All zeros coasts in neutral. */
#ifndef COMMON_CAR_CONTROLS_H
#define COMMON_CAR_CONTROLS_H

#include <stdbool.h>
#include <stdint.h>

#define CONTROL_MAX_STEER 511
#define CONTROL_MAX_PEDAL 255
#define CONTROL_BRAKE_DEAD_ZONE 4 /* A brake pressed further than this overrides the throttle. */
#define WHEEL_RAD_Q32_PER_STEER_SQUARED 9316U
#define CONTROL_REVERSE (-1)
#define CONTROL_NEUTRAL 0
#define CONTROL_TOP_GEAR 5

enum {
    CONTROL_CLUTCH = 1, /* Without it, a car that stops in gear stalls. */
    CONTROL_STARTER = 2,
    CONTROL_RESET = 4, /* Asks to be put back on the road; acts once for each press. */
    CONTROL_DRIVER_FLAGS = 7,
    /* The server adds this after a second of silence: the car brakes, and cannot be hit. */
    CONTROL_ABSENT = 8,
    /* field_step adds this: a rival is where the car would turn solid, or be put back. */
    CONTROL_CROWDED = 16,
    CONTROL_ALL_FLAGS = 31
};

typedef struct {
    int16_t steer; /* Positive is right. The wheels' angle grows with its square. */
    uint8_t throttle, brake;
    int8_t gear; /* The gear wanted. Each change takes a tenth of a second. */
    uint8_t flags;
    uint16_t radio; /* The tow and the pit order, which the server adds: see race/radio.h. */
} car_controls;

static inline bool controls_equal(const car_controls *a, const car_controls *b)
{
    return a->steer == b->steer && a->throttle == b->throttle && a->brake == b->brake &&
           a->gear == b->gear && a->flags == b->flags && a->radio == b->radio;
}

/* Brings every field into range. The model does this itself, so any bits are safe to step. */
static inline car_controls controls_clamped(car_controls controls)
{
    if (controls.steer > CONTROL_MAX_STEER || controls.steer < -CONTROL_MAX_STEER)
        controls.steer = controls.steer > 0 ? CONTROL_MAX_STEER : -CONTROL_MAX_STEER;
    if (controls.gear > CONTROL_TOP_GEAR || controls.gear < CONTROL_REVERSE)
        controls.gear = controls.gear > 0 ? CONTROL_TOP_GEAR : CONTROL_REVERSE;
    controls.flags &= CONTROL_ALL_FLAGS;
    controls.radio &= INT16_MAX;
    return controls;
}

/* The front wheels' angle, 0.566 rad at full lock, and the nearest `steer` to an angle. Below the
 * limit of grip, the car follows a curvature of angle / wheelbase. */
static inline int32_t controls_wheel_angle_rad_q16(int32_t steer)
{
    int32_t angle = (int32_t)((uint32_t)(steer * steer) * WHEEL_RAD_Q32_PER_STEER_SQUARED >> 16);
    return steer < 0 ? -angle : angle;
}

int16_t controls_steer_for(int32_t wheel_angle_rad_q16);

#endif
