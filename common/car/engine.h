/* The engine, clutch and gearbox (ApplyEngine). Speeds and forces are as in forces.h. */
#ifndef COMMON_CAR_ENGINE_H
#define COMMON_CAR_ENGINE_H

#include "common/car/car.h"

#define ENGINE_SHIFT_TICKS 6
#define ENGINE_MAX_REVS_Q8 (255 << 8)

static inline bool engine_wants_power(const car_controls *controls)
{
    return controls->throttle > 0 && controls->brake <= CONTROL_BRAKE_DEAD_ZONE;
}

int32_t engine_revs_q8(const car_setup *setup, int32_t gear, int32_t speed);
/* At the rear tyres. */
int32_t engine_force(const car_setup *setup, int32_t gear, int32_t revs_q8, int32_t throttle);
/* One tick. Returns the force asked of the rear tyres if the throttle is in use. */
int32_t engine_step(car_state *car, const car_controls *controls, int32_t speed);

#endif
