#include "common/car/engine.h"

#include "common/math/random.h"

#define STALL_REVS_Q8 ENGINE_REVS(3)
#define FREE_LIMIT_REVS 140
#define FREE_RISE_Q8 319 /* A tick: Revs' 7 a step. */
#define FREE_FALL_Q8 387
#define SLIP_FALL_Q8 91
#define SLIP_FLOOR_REVS_Q8 ENGINE_REVS(107)
#define SLIP_MAX_SPEED (22 * FIXED_ONE_Q16)
#define STARTER_MEAN_TICKS 43

static bool is_in_gear(const car_state *car, const car_controls *controls)
{
    return car->gear != CONTROL_NEUTRAL && car->shift_ticks == 0 &&
           !(controls->flags & CONTROL_CLUTCH) && car->height_m_q16 == 0;
}

bool car_is_driven(const car_state *car, const car_controls *controls)
{
    return car->engine != CAR_ENGINE_OFF && is_in_gear(car, controls) &&
           engine_wants_power(controls);
}

static void change_gear(car_state *car, int32_t wanted)
{
    if (wanted != car->gear) {
        car->gear = wanted;
        car->shift_ticks = ENGINE_SHIFT_TICKS;
    } else if (car->shift_ticks > 0) {
        car->shift_ticks--;
    }
}

static void try_to_start(car_state *car, const car_controls *controls, int32_t wheel_revs_q8)
{
    if (is_in_gear(car, controls) && wheel_revs_q8 >= STALL_REVS_Q8) {
        car->engine = CAR_ENGINE_ON;
        car->revs_q8 = wheel_revs_q8;
    } else if ((controls->flags & CONTROL_STARTER) &&
               random_below(&car->random, STARTER_MEAN_TICKS) == 0) {
        car->engine = CAR_CLUTCH_SLIPPING;
        car->revs_q8 = ENGINE_REVS(CAR_IDLE_REVS);
    }
}

static void run_free(car_state *car, int32_t throttle)
{
    int32_t target_q8 = ENGINE_REVS(fixed_clamp(throttle, CAR_IDLE_REVS, FREE_LIMIT_REVS));
    car->revs_q8 += fixed_clamp(target_q8 - car->revs_q8, -FREE_FALL_Q8, FREE_RISE_Q8);
    if (car->height_m_q16 == 0)
        car->engine = CAR_CLUTCH_SLIPPING;
}

static void run_in_gear(car_state *car, bool may_slip, int32_t wheel_revs_q8)
{
    if (car->engine == CAR_CLUTCH_SLIPPING && may_slip && wheel_revs_q8 < car->revs_q8) {
        if (car->revs_q8 > SLIP_FLOOR_REVS_Q8)
            car->revs_q8 -= SLIP_FALL_Q8;
        return;
    }
    bool stalls = wheel_revs_q8 < STALL_REVS_Q8;
    car->engine = stalls ? CAR_ENGINE_OFF : CAR_ENGINE_ON;
    car->revs_q8 = stalls ? 0 : wheel_revs_q8;
}

int32_t engine_step(car_state *car, const car_controls *controls, int32_t speed)
{
    change_gear(car, controls->gear);
    int32_t wheel_revs_q8 = engine_revs_q8(&car->setup, car->gear, speed);
    if (car->engine == CAR_ENGINE_OFF)
        try_to_start(car, controls, wheel_revs_q8);
    else if (!is_in_gear(car, controls))
        run_free(car, controls->throttle);
    else
        run_in_gear(car, engine_wants_power(controls) && speed < SLIP_MAX_SPEED, wheel_revs_q8);
    return car_is_driven(car, controls)
               ? engine_force(&car->setup, car->gear, car->revs_q8, controls->throttle)
               : 0;
}
