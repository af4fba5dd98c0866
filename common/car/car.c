#include "common/car/car.h"

#include "common/car/engine.h"
#include "common/car/forces.h"
#include "common/math/random.h"

#define GRAVITY_M_S2_Q16 FIXED_Q16(981, 100)
#define TICK_S_Q32 71582788
#define REAR_AXLE_SPEED_PER_RAD_S_Q16 85913 /* 1.07 m back; the front is half as far again. */
#define YAW_PER_RAD_S_Q16 11392754          /* In a tick. */

#define VERGE_STRIKE_M_S_Q16 FIXED_Q16(11, 1)
#define WHEELS_CLEAR_M_Q16 FIXED_Q16(38, 1000)
#define REBOUND_MIN_M_S_Q16 FIXED_Q16(1, 1)
#define BOUNCE_KICK_RAD_S_Q16 FIXED_Q16(1, 8)
#define CREEP_M_S_Q16 FIXED_Q16(1, 4)
#define HOLD_PER_PEDAL_M_S2_Q16 FIXED_Q16(1, 20)

/* What the stages of one tick pass on to each other, in the units of forces.h. */
typedef struct {
    car_rotation rotation;
    car_vector velocity;
    int32_t speed;
    force_axle axles[2];
    int32_t wheel_angle_rad_q16;
    int32_t brake_pedal; /* 0 under power. */
    car_vector body_force;
    int32_t turning_force;
} car_tick;

void car_init(car_state *car, car_setup setup, uint32_t seed)
{
    setup.front_wing = fixed_clamp(setup.front_wing, 0, CAR_MAX_WING);
    setup.rear_wing = fixed_clamp(setup.rear_wing, 0, CAR_MAX_WING);
    *car = (car_state){
        .engine = CAR_ENGINE_ON, .revs_q8 = CAR_IDLE_REVS << 8, .random = seed, .setup = setup};
}

/* Rounds to nearest, so that nothing drifts one way. */
static int32_t scaled_q32(int32_t value, int32_t factor_q32)
{
    return (int32_t)((fixed_product(value, factor_q32) + (1LL << 31)) >> 32);
}

static int32_t in_a_tick(int32_t rate)
{
    return scaled_q32(rate, TICK_S_Q32);
}

/* A small-angle rotation into the frame of wheels turned by `angle`. */
static car_vector steered(car_vector vector, int32_t angle_rad_q16)
{
    return (car_vector){vector.x - fixed_mul_q16(vector.z, angle_rad_q16),
                        vector.z + fixed_mul_q16(vector.x, angle_rad_q16)};
}

/* RotateCoordToCar, ApplySpinYaw and ApplySteeringSpeed. */
static void find_velocities(const car_state *car, car_tick *tick)
{
    car_vector world = {force_speed_of(car->velocity_x_m_s_q16),
                        force_speed_of(car->velocity_z_m_s_q16)};
    tick->rotation = rotation_of(car_yaw(car));
    tick->velocity = rotation_to_car(tick->rotation, world);
    tick->speed = fixed_abs(tick->velocity.z);
    tick->wheel_angle_rad_q16 = controls_wheel_angle_rad_q16(car->steer);

    int32_t swing = fixed_mul_q16(car->yaw_rate_rad_s_q16, REAR_AXLE_SPEED_PER_RAD_S_Q16);
    car_vector front = {tick->velocity.x + swing + swing / 2, tick->velocity.z};
    tick->axles[CAR_FRONT].velocity = steered(front, tick->wheel_angle_rad_q16);
    tick->axles[CAR_REAR].velocity = (car_vector){tick->velocity.x - swing, tick->velocity.z};
}

/* ApplyBounce. */
static void bounce(car_state *car, int32_t climb_m_s_q16)
{
    car->climb_m_s_q16 = climb_m_s_q16;
    car->height_m_q16 = 1;
    car->yaw_rate_rad_s_q16 +=
        random_between(&car->random, -BOUNCE_KICK_RAD_S_Q16, BOUNCE_KICK_RAD_S_Q16);
}

static void feel_surface(car_state *car, const car_tick *tick, const car_ground *ground)
{
    bool reached_grass = ground->surface >= CAR_HALF_ON_GRASS && car->surface < CAR_HALF_ON_GRASS;
    if (reached_grass && car->height_m_q16 == 0 &&
        fixed_magnitude(ground->crossing_m_s_q16) >= VERGE_STRIKE_M_S_Q16)
        bounce(car, fixed_mul_q16(tick->speed, FIXED_Q16(1017, 10000)));

    car->surface = (int32_t)ground->surface;
    car->bump = 0;
    if (ground->surface == CAR_ON_TARMAC)
        return;
    uint32_t roughness = (uint32_t)tick->speed >> (ground->surface == CAR_ON_KERB ? 20 : 16);
    if (roughness > 0)
        car->bump = fixed_max((int32_t)random_below(&car->random, roughness) & 7, 1);
}

/* ApplyGrassOrTrack. */
static void find_grip(const car_state *car, car_tick *tick)
{
    int32_t front = 25 * FORCE_GRIP_UNIT;
    int32_t rear = 26 * FORCE_GRIP_UNIT;
    if (car->surface != CAR_ON_GRASS) {
        front = force_tarmac_grip(&car->setup, CAR_FRONT, tick->velocity.z);
        rear = force_tarmac_grip(&car->setup, CAR_REAR, tick->velocity.z);
    }
    if (car->surface == CAR_ON_KERB) {
        front -= front / 16;
        rear -= rear / 16;
    }
    int32_t transfer = car->braking ? car->pitch_load_q8 / 8 : 0;
    tick->axles[CAR_FRONT].grip = fixed_max(front - transfer, FORCE_GRIP_UNIT);
    tick->axles[CAR_REAR].grip = fixed_max(rear + transfer, FORCE_GRIP_UNIT);
}

/* Coasting is a light brake on both axles: that is all the engine braking there is. */
static void find_demands(car_state *car, car_tick *tick, const car_controls *controls)
{
    force_axle *front = &tick->axles[CAR_FRONT];
    force_axle *rear = &tick->axles[CAR_REAR];
    int32_t engine = engine_step(car, controls, tick->speed);
    if (engine_wants_power(controls)) {
        tick->brake_pedal = 0;
        front->demand = 0;
        rear->demand = engine;
        rear->drive = car->gear == CONTROL_REVERSE ? -1 : 1;
    } else {
        tick->brake_pedal = fixed_max(controls->brake, (car->revs_q8 >> 10) + 5);
        front->demand = force_brake_demand(CAR_FRONT, front->grip, tick->brake_pedal);
        rear->demand = force_brake_demand(CAR_REAR, rear->grip, tick->brake_pedal);
        rear->drive = 0;
    }
    front->drive = 0;
}

/* ApplyTyresAndSkids, ApplySteeringForce and ScaleTyreForces. */
static void apply_tyres(car_state *car, car_tick *tick)
{
    car_vector front = {0, 0};
    car_vector rear = {0, 0};
    if (car->height_m_q16 < WHEELS_CLEAR_M_Q16) {
        rear = force_of_tyres(&tick->axles[CAR_REAR], &car->skid_ticks[CAR_REAR]);
        front = force_of_tyres(&tick->axles[CAR_FRONT], &car->skid_ticks[CAR_FRONT]);
        front = steered(front, -tick->wheel_angle_rad_q16);
    }
    tick->turning_force = front.x - rear.x;
    tick->body_force = (car_vector){force_on_body(front.x, rear.x), force_on_body(front.z, rear.z)};
    car->pitch_load_q8 = tick->body_force.z;
}

static void apply_drag(const car_state *car, car_tick *tick)
{
    car_vector drag =
        force_of_drag(car->setup, tick->velocity.x, tick->speed, tick->axles[CAR_FRONT].velocity.z,
                      car->surface >= CAR_HALF_ON_GRASS);
    tick->body_force.x += drag.x;
    tick->body_force.z += drag.z;
}

/* The tyre rule only slows a car, so without this it would creep down any slope for ever. */
static bool brakes_hold(const car_state *car, const car_tick *tick, car_vector downhill_m_s2_q16)
{
    return tick->brake_pedal > 0 && car->height_m_q16 == 0 &&
           fixed_abs(car->velocity_x_m_s_q16) + fixed_abs(car->velocity_z_m_s_q16) +
                   fixed_abs(car->yaw_rate_rad_s_q16) <
               CREEP_M_S_Q16 &&
           fixed_abs(downhill_m_s2_q16.x) + fixed_abs(downhill_m_s2_q16.z) <
               tick->brake_pedal * HOLD_PER_PEDAL_M_S2_Q16;
}

static int32_t limited(int32_t value, int32_t limit)
{
    return fixed_clamp(value, -limit, limit);
}

/* RotateCarToCoord and UpdateVelocity, with the slope's pull added. */
static void accelerate(car_state *car, const car_tick *tick, const car_ground *ground)
{
    car_vector downhill = {fixed_mul(-GRAVITY_M_S2_Q16, ground->rise_x_q14, 14),
                           fixed_mul(-GRAVITY_M_S2_Q16, ground->rise_z_q14, 14)};
    if (brakes_hold(car, tick, downhill)) {
        car->velocity_x_m_s_q16 = car->velocity_z_m_s_q16 = car->yaw_rate_rad_s_q16 = 0;
        car->accel_x_m_s2_q8 = car->accel_z_m_s2_q8 = car->pitch_load_q8 = 0;
        return;
    }
    car_vector force = rotation_to_world(tick->rotation, tick->body_force);
    int32_t accel_x_m_s2_q16 = force_to_m_s2_q16(force.x) + downhill.x;
    int32_t accel_z_m_s2_q16 = force_to_m_s2_q16(force.z) + downhill.z;
    car->accel_x_m_s2_q8 = limited(accel_x_m_s2_q16 >> 8, INT16_MAX);
    car->accel_z_m_s2_q8 = limited(accel_z_m_s2_q16 >> 8, INT16_MAX);
    car->velocity_x_m_s_q16 =
        limited(car->velocity_x_m_s_q16 + in_a_tick(accel_x_m_s2_q16), CAR_MAX_SPEED_M_S_Q16);
    car->velocity_z_m_s_q16 =
        limited(car->velocity_z_m_s_q16 + in_a_tick(accel_z_m_s2_q16), CAR_MAX_SPEED_M_S_Q16);
    car->yaw_rate_rad_s_q16 +=
        scaled_q32(tick->turning_force, car_specs[car->setup.kind].yaw_rate_per_force_q32);
}

/* ApplyElevation. */
static void rise_and_fall(car_state *car)
{
    if (car->height_m_q16 == 0)
        return;
    car->climb_m_s_q16 -= in_a_tick(GRAVITY_M_S2_Q16);
    car->climb_m_s_q16 = fixed_max(car->climb_m_s_q16, -CAR_MAX_CLIMB_M_S_Q16);
    car->height_m_q16 =
        fixed_min(car->height_m_q16 + in_a_tick(car->climb_m_s_q16), CAR_MAX_HEIGHT_M_Q16);
    if (car->height_m_q16 > 0)
        return;
    if (car->climb_m_s_q16 <= -REBOUND_MIN_M_S_Q16)
        bounce(car, -car->climb_m_s_q16 / 2);
    else
        car->height_m_q16 = car->climb_m_s_q16 = 0;
}

/* ApplyDeltas. */
static void move(car_state *car)
{
    car->yaw_rate_rad_s_q16 = limited(car->yaw_rate_rad_s_q16, CAR_MAX_YAW_RATE_RAD_S_Q16);
    car->x_m_q16 = fixed_saturate((int64_t)car->x_m_q16 + in_a_tick(car->velocity_x_m_s_q16));
    car->z_m_q16 = fixed_saturate((int64_t)car->z_m_q16 + in_a_tick(car->velocity_z_m_s_q16));
    car->yaw_q16 += (uint32_t)fixed_mul_q16(car->yaw_rate_rad_s_q16, YAW_PER_RAD_S_Q16);
}

IN_ONE_PIECE void car_step(car_state *car, const car_controls *controls, const car_ground *ground)
{
    car_controls used = controls_clamped(*controls);
    car->steer = used.steer;
    car->braking = used.brake > CONTROL_BRAKE_DEAD_ZONE;

    car_tick tick;
    find_velocities(car, &tick);
    feel_surface(car, &tick, ground);
    find_grip(car, &tick);
    find_demands(car, &tick, &used);
    apply_tyres(car, &tick);
    apply_drag(car, &tick);
    accelerate(car, &tick, ground);
    rise_and_fall(car);
    move(car);
}
