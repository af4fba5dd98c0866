/* The engine, clutch and gearbox (ApplyEngine). Speeds and forces are as in forces.h. */
#ifndef COMMON_CAR_ENGINE_H
#define COMMON_CAR_ENGINE_H

#include "common/car/car.h"

#define ENGINE_REVS(whole) ((whole) << 8)
#define ENGINE_SHIFT_TICKS 6
#define ENGINE_MAX_REVS_Q8 (255 << 8)

static inline bool engine_wants_power(const car_controls *controls)
{
    return controls->throttle > 0 && controls->brake <= CONTROL_BRAKE_DEAD_ZONE;
}

static inline const car_gear *engine_gear(const car_setup *setup, int32_t gear)
{
    return &car_specs[setup->kind].gears[gear - CONTROL_REVERSE];
}

static inline int32_t engine_revs_q8(const car_setup *setup, int32_t gear, int32_t speed)
{
    return fixed_min((speed >> 8) * engine_gear(setup, gear)->ratio >> 5, ENGINE_MAX_REVS_Q8);
}

/* There is no rev limiter in gear: the torque falls away at high revs instead. */
static inline int32_t engine_torque_q8(int32_t revs_q8)
{
    if (revs_q8 >= ENGINE_REVS(92))
        return ENGINE_REVS(346) - 2 * fixed_min(revs_q8, ENGINE_REVS(CAR_RED_LINE_REVS));
    if (revs_q8 >= ENGINE_REVS(87))
        return ENGINE_REVS(530) - 4 * revs_q8;
    return revs_q8 >= ENGINE_REVS(CAR_PEAK_TORQUE_REVS) ? ENGINE_REVS(269) - revs_q8
                                                        : ENGINE_REVS(20) + 2 * revs_q8;
}

/* At the rear tyres. */
static inline int32_t engine_force(const car_setup *setup, int32_t gear, int32_t revs_q8,
                                   int32_t throttle)
{
    int32_t force =
        (engine_torque_q8(revs_q8) * engine_gear(setup, gear)->power >> 8) * throttle >> 1;
    return setup->power_loss_q12 ? force - (force >> 12) * setup->power_loss_q12 : force;
}

/* One tick. Returns the force asked of the rear tyres if the throttle is in use. */
int32_t engine_step(car_state *car, const car_controls *controls, int32_t speed);

#endif
