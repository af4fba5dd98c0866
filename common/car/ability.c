#include "common/car/ability.h"

#include "common/car/engine.h"
#include "common/car/forces.h"

#define DOWNSHIFT_MARGIN_M_S_Q16 FIXED_Q16(2, 1)
#define CLUTCH_BELOW_REVS 20

static int32_t axle_grip(car_setup setup, car_axle axle, int32_t speed_m_s_q16)
{
    return force_tarmac_grip(&setup, axle, force_speed_of(speed_m_s_q16));
}

int32_t car_grip_m_s2_q16(car_setup setup, int32_t speed_m_s_q16)
{
    return force_to_m_s2_q16(fixed_min(axle_grip(setup, CAR_FRONT, speed_m_s_q16),
                                       axle_grip(setup, CAR_REAR, speed_m_s_q16)));
}

int32_t car_drag_m_s2_q16(car_setup setup, int32_t speed_m_s_q16)
{
    return force_to_m_s2_q16(-force_of_drag(setup, 0, force_speed_of(speed_m_s_q16), 1, false).z);
}

static int32_t full_throttle_force(car_setup setup, int32_t gear, int32_t speed_m_s_q16)
{
    int32_t revs_q8 = engine_revs_q8(&setup, gear, force_speed_of(speed_m_s_q16));
    return engine_force(&setup, gear, revs_q8, CONTROL_MAX_PEDAL);
}

int32_t car_drive_m_s2_q16(car_setup setup, int32_t gear, int32_t speed_m_s_q16)
{
    return force_to_m_s2_q16(force_on_body(0, full_throttle_force(setup, gear, speed_m_s_q16)));
}

int32_t car_braking_m_s2_q16(car_setup setup, int32_t speed_m_s_q16)
{
    int32_t front = axle_grip(setup, CAR_FRONT, speed_m_s_q16);
    int32_t rear = axle_grip(setup, CAR_REAR, speed_m_s_q16);
    int32_t force = 0;
    for (int round = 0; round < 2; round++) { /* The second has the first's load transfer. */
        force = force_on_body(force_brake_demand(CAR_FRONT, front + force / 8, CONTROL_MAX_PEDAL),
                              force_brake_demand(CAR_REAR, rear - force / 8, CONTROL_MAX_PEDAL));
    }
    return force_to_m_s2_q16(force);
}

int32_t car_revs_at(car_setup setup, int32_t gear, int32_t speed_m_s_q16)
{
    return engine_revs_q8(&setup, gear, force_speed_of(speed_m_s_q16)) >> 8;
}

int32_t car_best_gear(car_setup setup, int32_t speed_m_s_q16)
{
    int32_t gear = CONTROL_TOP_GEAR;
    int32_t force = full_throttle_force(setup, gear, speed_m_s_q16);
    for (; gear > 1 && car_revs_at(setup, gear - 1, speed_m_s_q16) < CAR_RED_LINE_REVS; gear--) {
        int32_t lower_force = full_throttle_force(setup, gear - 1, speed_m_s_q16);
        if (lower_force <= force)
            break;
        force = lower_force;
    }
    return gear;
}

int32_t car_next_gear(car_setup setup, int32_t engaged, int32_t speed_m_s_q16)
{
    int32_t best = car_best_gear(setup, speed_m_s_q16);
    if (best >= engaged)
        return best;
    return fixed_min(engaged, car_best_gear(setup, speed_m_s_q16 + DOWNSHIFT_MARGIN_M_S_Q16));
}

void car_shift_automatically(const car_state *car, car_controls *controls)
{
    car_vector world = {car->velocity_x_m_s_q16, car->velocity_z_m_s_q16};
    int32_t speed_m_s_q16 = fixed_abs(rotation_to_car(rotation_of(car_yaw(car)), world).z);
    if (controls->gear != CONTROL_REVERSE)
        controls->gear = (int8_t)car_next_gear(car->setup, car->gear, speed_m_s_q16);

    controls->flags &= (uint8_t) ~(CONTROL_CLUTCH | CONTROL_STARTER);
    if (car->engine == CAR_ENGINE_OFF)
        controls->flags |= CONTROL_STARTER;
    bool pulling_away = car->engine == CAR_CLUTCH_SLIPPING && engine_wants_power(controls);
    if (!pulling_away && car_revs_at(car->setup, controls->gear, speed_m_s_q16) < CLUTCH_BELOW_REVS)
        controls->flags |= CONTROL_CLUTCH;
}
