/* Grip, the tyre rule and drag, in Revs' units with extra fraction bits.
 * `speed` is in Q16 of 0.8141 m/s. `force` is in Q8 of 0.0010617 m/s2, and so is grip: one of the
 * original's grip units is FORCE_GRIP_UNIT. */
#ifndef COMMON_CAR_FORCES_H
#define COMMON_CAR_FORCES_H

#include "common/car/car.h"
#include "common/car/rotation.h"

#define FORCE_GRIP_UNIT 65536
#define FORCE_TYRE_STIFFNESS 32 /* Force for each unit of slip: it dies away in 0.0936 s. */
#define FORCE_SKID_TICKS 7      /* This tick, and one of the original's steps. */

static inline int32_t force_speed_of(int32_t speed_m_s_q16)
{
    return fixed_mul_q16(speed_m_s_q16, 80501);
}

static inline int32_t force_to_m_s2_q16(int32_t force)
{
    return fixed_mul(force, 291846000, 30);
}

/* ApplyGrassOrTrack. Downforce is linear in speed, for the Revs up to 97 mph, and is lift in
 * reverse. */
static inline int32_t force_tarmac_grip(const car_setup *setup, car_axle axle,
                                        int32_t forward_speed)
{
    const car_spec *spec = &car_specs[setup->kind];
    int32_t wing = axle == CAR_FRONT ? setup->front_wing : setup->rear_wing;
    int32_t top_speed = spec->downforce_top_speed * FIXED_ONE_Q16;
    int32_t downforce = fixed_clamp(forward_speed, -top_speed, top_speed) *
                            (spec->downforce_q8 + (spec->wing_downforce_q16 * wing >> 8)) >>
                        8;
    int32_t grip = spec->grip[axle] * FORCE_GRIP_UNIT + downforce;
    if (!(setup->grip_q12 | setup->downforce_loss_q8[axle]))
        return grip;
    grip -= (downforce >> 8) * setup->downforce_loss_q8[axle];
    return grip + (grip >> 12) * setup->grip_q12;
}

static inline int32_t force_brake_demand(car_axle axle, int32_t grip, int32_t pedal)
{
    return ((axle == CAR_FRONT ? grip - grip / 4 : grip) >> 4) * pedal >> 4;
}

/* ScaleTyreForces: the front carries 40% of the car. */
static inline int32_t force_on_body(int32_t front, int32_t rear)
{
    return fixed_mul(front + rear + rear / 2, 205, 9);
}

typedef struct {
    car_vector velocity; /* Over the ground, in the wheels' frame. */
    int32_t grip;
    int32_t demand; /* Of the engine or the brakes; never negative. */
    int32_t drive;  /* 1 under power, -1 under power in reverse, 0 braking or coasting. */
} force_axle;

/* Friction: against the motion, and no more than would stop it. */
static inline int32_t force_against(int32_t velocity, int32_t limit)
{
    return fixed_clamp(-FORCE_TYRE_STIFFNESS * velocity, -limit, limit);
}

/* ApplyTyreForces and ApplySkidForces. */
static inline car_vector force_of_tyres(const force_axle *axle, int32_t *skid_ticks)
{
    car_vector force = {-FORCE_TYRE_STIFFNESS * axle->velocity.x,
                        axle->drive ? axle->drive * axle->demand
                                    : force_against(axle->velocity.z, axle->demand)};
    int32_t side = fixed_abs(force.x);
    int32_t along = fixed_abs(force.z);
    if (fixed_max(side, along) + fixed_min(side, along) / 2 > axle->grip)
        *skid_ticks = FORCE_SKID_TICKS;
    else if (*skid_ticks == 0 || --*skid_ticks == 0)
        return force;

    int32_t sliding_grip = fixed_mul(axle->grip, 243, 8);
    force.x = force_against(axle->velocity.x, sliding_grip);
    if (axle->demand < sliding_grip)
        return force;
    if (axle->drive) /* Spinning wheels lose all their side force. */
        return (car_vector){0, axle->drive * sliding_grip};
    return (car_vector){force.x, force_against(axle->velocity.z, sliding_grip)};
}

/* ScaleWingSettings. */
static inline int32_t force_wing_balance(car_setup setup)
{
    return car_specs[setup.kind].drag + (3 * setup.rear_wing + setup.front_wing + 1) / 2;
}

/* ApplyWingBalance, which despite its name is drag. `speed` is the size of the car's forward speed,
 * and `direction` has the sign of the front wheels'. Bumpy grass doubles it. */
static inline car_vector force_of_drag(car_setup setup, int32_t side_speed, int32_t speed,
                                       int32_t direction, bool on_grass)
{
    int32_t airspeed = fixed_max(fixed_abs(side_speed), speed) * (on_grass ? 2 : 1);
    int32_t resistance_q8 = fixed_mul(force_wing_balance(setup), speed, 8) + (2048 << 8);
    int32_t along = fixed_mul(airspeed, resistance_q8, 24);
    if (setup.drag_loss_q8)
        along -= (along >> 8) * setup.drag_loss_q8;
    return (car_vector){-fixed_mul(airspeed, side_speed, 24), direction < 0 ? along : -along};
}

#endif
