/* The cars, as tables that the model's stages read. Units are those of forces.h. */
#ifndef COMMON_CAR_KINDS_H
#define COMMON_CAR_KINDS_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are stored, and sent. */
typedef enum { CAR_REVS, CAR_TOURING, CAR_PROTOTYPE, CAR_KINDS } car_kind;

typedef struct {
    uint8_t ratio, power;
} car_gear;

typedef struct {
    uint8_t grip[2];                /* By car_axle, at rest, in grip units. */
    uint8_t downforce_q8;           /* Grip for each unit of speed with no wing... */
    uint8_t downforce_top_speed;    /* ...up to this speed... */
    uint16_t wing_downforce_q16;    /* ...and more for each step of wing. */
    uint8_t drag;                   /* With no wing. */
    uint8_t speed_class;            /* Higher is faster. */
    int32_t yaw_rate_per_force_q32; /* In a tick, of front less rear side force. */
    car_gear gears[7];              /* Reverse, neutral, and first to fifth. */
    const char *name;
} car_spec;

extern const car_spec car_specs[CAR_KINDS];

/* The name may be in upper or lower case. */
bool car_kind_named(const char *name, car_kind *kind);

/* Any number is safe: an unknown one gives the Revs. */
static inline car_kind car_kind_of(uint32_t number)
{
    return number < CAR_KINDS ? (car_kind)number : CAR_REVS;
}

/* `kinds` has a bit for each allowed car, and 0 allows only the Revs. Returns `wanted` if it is
 * allowed, and otherwise the allowed car with the lowest number. */
car_kind car_kind_among(uint32_t kinds, car_kind wanted);
/* Deals the allowed kinds out in turn, the fastest first. */
car_kind car_kind_in_turn(uint32_t kinds, uint32_t turn);

#endif
