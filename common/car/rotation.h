/* Between the world's frame and the car's, with Revs' own sine (GetRotationMatrix, RotateVector).
 */
#ifndef COMMON_CAR_ROTATION_H
#define COMMON_CAR_ROTATION_H

#include "common/math/angle.h"
#include "common/math/fixed.h"

typedef struct {
    int32_t x, z; /* In the car's frame, right and forward. */
} car_vector;

typedef struct {
    int32_t sin_q16, cos_q16;
} car_rotation;

#define ROTATION_QUADRANT_RAD_Q15 51456

/* A cubic up to 55 degrees and a parabola beyond, within 0.006 of the truth. */
static inline int32_t rotation_quadrant_sine_q16(int32_t rad_q15)
{
    int32_t coarse = rad_q15 >> 8;
    if (coarse < 122)
        return 2 * (rad_q15 - ((171 * coarse >> 8) * coarse * coarse >> 8));
    int32_t left = ROTATION_QUADRANT_RAD_Q15 - rad_q15;
    return FIXED_ONE_Q16 - 2 * fixed_max((left >> 8) * left >> 8, 1);
}

static inline car_rotation rotation_of(uint16_t yaw)
{
    int32_t rad_q15 = 201 * (yaw % ANGLE_QUARTER_TURN) >> 6;
    int32_t rising = rotation_quadrant_sine_q16(rad_q15);
    int32_t falling = rotation_quadrant_sine_q16(ROTATION_QUADRANT_RAD_Q15 - rad_q15);
    car_rotation turn = yaw & ANGLE_QUARTER_TURN ? (car_rotation){falling, -rising}
                                                 : (car_rotation){rising, falling};
    return yaw & ANGLE_HALF_TURN ? (car_rotation){-turn.sin_q16, -turn.cos_q16} : turn;
}

static inline car_vector rotation_to_car(car_rotation turn, car_vector world)
{
    return (car_vector){fixed_dot(world.x, world.z, turn.cos_q16, -turn.sin_q16, 16),
                        fixed_dot(world.x, world.z, turn.sin_q16, turn.cos_q16, 16)};
}

static inline car_vector rotation_to_world(car_rotation turn, car_vector local)
{
    return rotation_to_car((car_rotation){-turn.sin_q16, turn.cos_q16}, local);
}

#endif
