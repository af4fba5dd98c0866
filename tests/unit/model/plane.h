/* A car on an endless plane, measured in floating point. */
#ifndef TESTS_UNIT_MODEL_PLANE_H
#define TESTS_UNIT_MODEL_PLANE_H

#include "common/car/ability.h"

#include <math.h>

#define M_S_PER_MPH 0.44704
#define TICK_S (1.0 / TICKS_PER_SECOND)

static inline int32_t to_q16(double value)
{
    return (int32_t)lround(value * FIXED_ONE_Q16);
}

static inline double from_q16(int32_t value)
{
    return (double)value / FIXED_ONE_Q16;
}

static inline double plane_speed_m_s(const car_state *car)
{
    return from_q16(car_speed_m_s_q16(car));
}

/* Heading north, with the gear engaged. */
static inline car_state plane_car(car_setup setup, double speed_m_s, int gear)
{
    car_state car;
    car_init(&car, setup, 1);
    car.velocity_z_m_s_q16 = to_q16(speed_m_s);
    car.gear = gear;
    return car;
}

static inline void plane_drive(car_state *car, car_controls controls, car_ground ground, int ticks)
{
    for (int tick = 0; tick < ticks; tick++)
        car_step(car, &controls, &ground);
}

#define TARMAC ((car_ground){.surface = CAR_ON_TARMAC})

#endif
