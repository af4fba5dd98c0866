/* The driving model: one car on an endless plane, after Revs (docs/driving-model.md).
 * It knows nothing of roads; common/race/racer.h puts it on one. */
#ifndef COMMON_CAR_CAR_H
#define COMMON_CAR_CAR_H

#include "common/car/controls.h"
#include "common/car/kinds.h"
#include "common/math/fixed.h"

/* Boards and proofs are keyed by this. Raise it with any change to what a step computes. */
#define MODEL_VERSION 1
#define TICKS_PER_SECOND 60

#define CAR_MAX_WING 40
#define CAR_DEFAULT_WING 20
#define CAR_WHEELBASE_M_Q16 FIXED_Q16(267, 100)
#define CAR_HALF_LENGTH_M_Q16 FIXED_Q16(2, 1) /* The body is a box about the centre of mass. */
#define CAR_HALF_WIDTH_M_Q16 FIXED_Q16(85, 100)
#define CAR_HALF_TRACK_M_Q16 FIXED_Q16(3, 4)
#define CAR_MAX_SPEED_M_S_Q16 FIXED_Q16(120, 1) /* On each axis; far above what can be driven. */
#define CAR_MAX_YAW_RATE_RAD_S_Q16 FIXED_Q16(12, 1)
#define CAR_MAX_HEIGHT_M_Q16 FIXED_Q16(24, 10)
#define CAR_MAX_CLIMB_M_S_Q16 FIXED_Q16(25, 1)
/* Revs are in the original's own unit. */
#define CAR_IDLE_REVS 43
#define CAR_PEAK_TORQUE_REVS 83
#define CAR_RED_LINE_REVS 170

typedef enum { CAR_FRONT, CAR_REAR } car_axle;
typedef enum { CAR_ON_TARMAC, CAR_ON_KERB, CAR_HALF_ON_GRASS, CAR_ON_GRASS } car_surface;
typedef enum { CAR_ENGINE_OFF, CAR_ENGINE_ON, CAR_CLUTCH_SLIPPING } car_engine;

typedef struct {
    int32_t front_wing, rear_wing; /* 0 to CAR_MAX_WING: more grip at that end, and more drag. */
    uint8_t kind;                  /* car_kind */
    /* The trim: what tyres, fuel, damage and a tow do to the car. Zeros leave it as it was built.
     */
    uint8_t drag_loss_q8, downforce_loss_q8[2];
    int16_t grip_q12;
    uint16_t power_loss_q12;
} car_setup;

#define CAR_WINGS(front, rear) ((car_setup){.front_wing = (front), .rear_wing = (rear)})
#define CAR_DEFAULT_SETUP CAR_WINGS(CAR_DEFAULT_WING, CAR_DEFAULT_WING)

/* It has no padding, so it can be compared. racer_wire.c lists what is stored. */
typedef struct {
    int32_t x_m_q16, z_m_q16;
    int32_t velocity_x_m_s_q16, velocity_z_m_s_q16;
    uint32_t yaw_q16; /* See car_yaw. */
    int32_t yaw_rate_rad_s_q16;
    int32_t height_m_q16, climb_m_s_q16;      /* Above the road, after striking a verge. */
    int32_t accel_x_m_s2_q8, accel_z_m_s2_q8; /* In the last tick, contact apart. */
    int32_t pitch_load_q8;                    /* The tyres' last forward force. */
    int32_t skid_ticks[2];                    /* By car_axle; above 0 while it slides. */
    int32_t engine;                           /* car_engine */
    int32_t revs_q8;
    int32_t gear, shift_ticks;
    int32_t steer;   /* As last applied. */
    int32_t braking; /* 0 or 1 */
    int32_t surface; /* car_surface */
    int32_t bump;    /* 0 to 7: how hard grass or a kerb shakes the car. */
    uint32_t random;
    car_setup setup;
} car_state;

/* What is under the car. All zeros is level tarmac. */
typedef struct {
    car_surface surface;
    int32_t rise_x_q14, rise_z_q14; /* Height gained for each metre east, and north. */
    int32_t crossing_m_s_q16;       /* Speed across the road, either way. */
} car_ground;

/* At rest in neutral, with the engine running. Wings out of range are clamped. */
void car_init(car_state *car, car_setup setup, uint32_t seed);
/* One tick. Of the flags, it reads only the clutch and the starter. */
void car_step(car_state *car, const car_controls *controls, const car_ground *ground);

static inline uint16_t car_yaw(const car_state *car)
{
    return (uint16_t)(car->yaw_q16 >> 16);
}

static inline int32_t car_speed_m_s_q16(const car_state *car)
{
    return fixed_length(car->velocity_x_m_s_q16, car->velocity_z_m_s_q16);
}

/* Whether the engine is turning the wheels under these controls. */
bool car_is_driven(const car_state *car, const car_controls *controls);

#endif
