#include "common/race/pose.h"

#include "common/math/angle.h"

#define AT_REST_M_S_Q16 FIXED_Q16(1, 4)
#define PITCH_PER_BUMP 12
#define PITCH_LOAD_SHIFT 15 /* About 0.8 degrees of dive at 2 g. */
#define CLIMB_SHIFT 9

static uint8_t flags_of(const racer *self)
{
    const car_state *car = &self->car;
    return (uint8_t)((car->braking ? POSE_BRAKING : 0) |
                     (car->skid_ticks[CAR_FRONT] ? POSE_FRONT_SKID : 0) |
                     (car->skid_ticks[CAR_REAR] ? POSE_REAR_SKID : 0) |
                     (racer_is_solid(self) ? 0 : POSE_INTANGIBLE) |
                     (car->surface >= CAR_HALF_ON_GRASS ? POSE_ON_GRASS : 0) |
                     (car->surface == CAR_ON_KERB ? POSE_ON_KERB : 0) |
                     (car->height_m_q16 ? POSE_AIRBORNE : 0) |
                     (car->engine == CAR_ENGINE_OFF ? POSE_ENGINE_OFF : 0));
}

static int16_t pitch_of(const racer *self, const track_road *road)
{
    const car_state *car = &self->car;
    int32_t pitch = (car->pitch_load_q8 >> PITCH_LOAD_SHIFT) + car->bump * PITCH_PER_BUMP +
                    (car->climb_m_s_q16 >> CLIMB_SHIFT);
    int32_t slope_q14 = road_slope_q14(road, &self->place);
    if (slope_q14 != 0) {
        uint16_t turn = (uint16_t)(car_yaw(car) - road_heading(road, &self->place));
        pitch += (int16_t)angle_of(fixed_mul_q16(slope_q14, angle_cos_q16(turn)), 1 << 14);
    }
    return (int16_t)pitch;
}

racer_pose racer_pose_of(const racer *self, const track_road *road)
{
    const car_state *car = &self->car;
    int32_t east = car->velocity_x_m_s_q16;
    int32_t north = car->velocity_z_m_s_q16;
    bool moving = fixed_abs(east) + fixed_abs(north) >= AT_REST_M_S_Q16;
    uint16_t travel = moving ? angle_of(east, north) : car_yaw(car);
    int32_t sine = angle_sin_q16(travel);
    int32_t cosine = angle_cos_q16(travel);
    int32_t speed_m_s_q16 = fixed_max(fixed_dot(east, north, sine, cosine, 16), 0);
    int32_t side_m_s2_q16 = fixed_dot(car->accel_x_m_s2_q8, car->accel_z_m_s2_q8, cosine, -sine, 8);
    int32_t turn_rad_s_q8 = moving ? side_m_s2_q16 / fixed_max(speed_m_s_q16 >> 8, 1) : 0;
    return (racer_pose){
        .x_m_q16 = car->x_m_q16,
        .y_m_q16 = road_height_m_q16(road, &self->place) + car->height_m_q16,
        .z_m_q16 = car->z_m_q16,
        .speed_m_s_q16 = speed_m_s_q16,
        .accel_m_s2_q16 = fixed_dot(car->accel_x_m_s2_q8, car->accel_z_m_s2_q8, sine, cosine, 8),
        .turn_rad_s_q16 = fixed_clamp(turn_rad_s_q8 * 256, -CAR_MAX_YAW_RATE_RAD_S_Q16,
                                      CAR_MAX_YAW_RATE_RAD_S_Q16),
        .course = travel,
        .yaw = car_yaw(car),
        .slip = (int16_t)angle_turn(travel, car_yaw(car)),
        .pitch = pitch_of(self, road),
        .steer = (int16_t)car->steer,
        .gear = (int8_t)car->gear,
        .revs = (uint8_t)(car->revs_q8 >> 8),
        .flags = flags_of(self)};
}
