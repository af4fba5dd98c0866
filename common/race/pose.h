/* How a racer looks from outside: for snapshots, renderers and sound. Nothing here is state. */
#ifndef COMMON_RACE_POSE_H
#define COMMON_RACE_POSE_H

#include "common/race/racer.h"

enum {
    POSE_BRAKING = 1,
    POSE_FRONT_SKID = 2,
    POSE_REAR_SKID = 4,
    POSE_INTANGIBLE = 8,
    POSE_ON_GRASS = 16,
    POSE_ON_KERB = 32,
    POSE_AIRBORNE = 64,
    POSE_ENGINE_OFF = 128
};

typedef struct {
    int32_t x_m_q16, y_m_q16, z_m_q16; /* y is the road's height plus any jump. */
    int32_t speed_m_s_q16;             /* Never negative. */
    int32_t accel_m_s2_q16;            /* The rate of change of the speed... */
    int32_t turn_rad_s_q16;            /* ...and of the course. */
    uint16_t course;                   /* The direction of travel; the yaw when nearly at rest. */
    uint16_t yaw;
    int16_t slip;  /* yaw - course: a half turn in reverse. */
    int16_t pitch; /* An angle, positive nose up: slope, squat, dive and bumps. */
    int16_t steer; /* As in car_controls. */
    int8_t gear;
    uint8_t revs; /* See CAR_RED_LINE_REVS. */
    uint8_t flags;
} racer_pose;

racer_pose racer_pose_of(const racer *self, const track_road *road);

#endif
