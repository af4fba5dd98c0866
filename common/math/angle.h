/* Angles: 65536 a turn, 0 faces +z (north), a quarter turn faces +x (east). */
#ifndef COMMON_MATH_ANGLE_H
#define COMMON_MATH_ANGLE_H

#include <stdint.h>

#define ANGLE_QUARTER_TURN 16384
#define ANGLE_HALF_TURN 32768
#define ANGLE_PER_RADIAN 10430

/* Within 1 of the truth, and exact on the axes. The direction of `angle` is (sin, cos). */
int32_t angle_sin_q16(uint16_t angle);

static inline int32_t angle_cos_q16(uint16_t angle)
{
    return angle_sin_q16((uint16_t)(angle + ANGLE_QUARTER_TURN));
}

/* The direction of (x, z), that is atan2(x, z), within 1. Any scale; (0, 0) gives 0. */
uint16_t angle_of(int32_t x, int32_t z);

/* The shortest turn from `from` to `to`, -32768 to 32767; positive is to the right. */
static inline int32_t angle_turn(uint16_t from, uint16_t to)
{
    return (int16_t)(uint16_t)(to - from);
}

#endif
