/* Driving aids: they turn buttons, sticks and pedals into controls. They never choose to go, nor to
 * turn on the road, so laps driven with them rank as people's.
 *
 *     chicane_aids aids = {.enabled = CHICANE_ALL_AIDS};
 *     chicane_race_set_driver(race, chicane_aids_drive, &aids);
 *     each frame: fill in aids.input */
#ifndef CHICANE_AIDS_H
#define CHICANE_AIDS_H

#include <chicane/race.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /* Changes gear; holding the brake at rest reverses. The clutch and starter are always
       automatic. */
    CHICANE_AID_GEARS = 1 << 0,
    /* Steering stays within the tyres' grip and catches slides; a button turns about as hard as
     * the bend needs. */
    CHICANE_AID_STEERING = 1 << 1,
    /* Keeps the wheels from locking, and slows a car that is too fast for the bend ahead or is
       running wide. */
    CHICANE_AID_BRAKING = 1 << 2,
    /* Eases the throttle before the rear wheels spin. */
    CHICANE_AID_TRACTION = 1 << 3,
    /* On the grass, where the lap is already lost, steers for the road unless the player steers.
     * Asks for a reset when the throttle has been getting the car nowhere. */
    CHICANE_AID_RESCUE = 1 << 4,
    CHICANE_ALL_AIDS = 31
};

/* What the player holds now. */
typedef struct {
    bool left, right;        /* Buttons: either takes the place of `steer`. */
    int16_t steer;           /* A stick or wheel, -CHICANE_FULL_LOCK to CHICANE_FULL_LOCK. */
    uint8_t throttle, brake; /* A button is 0 or CHICANE_FULL_PEDAL. */
    bool shift_up, shift_down;
    bool reset;
} chicane_input;

typedef struct {
    unsigned enabled; /* CHICANE_AID_*; change it at any time. */
    chicane_input input;
    bool slowing; /* The braking aid is at work: worth showing. */

    /* Carried from tick to tick; zero to begin with. */
    int32_t turn_q16;
    uint8_t rest_ticks;
    bool was_up, was_down;
} chicane_aids;

/* A chicane_driver, whose context is a chicane_aids. */
void chicane_aids_drive(void *aids, chicane_race *race, chicane_controls *controls);

#ifdef __cplusplus
}
#endif

#endif
