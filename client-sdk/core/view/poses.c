#include "client-sdk/core/view/poses.h"

#include "common/math/angle.h"
#include "common/race/pose.h"

#define JUMP_M_Q16 FIXED_Q16(12, 1)
#define LEAN_PER_M_S2 10 /* About a degree at 2 g. */
#define MOST_LEAN 300

/* Rounds toward zero, so that either sign gets there. */
static int32_t shrunk(int32_t value, int32_t left_q16)
{
    int32_t size = fixed_mul_q16(fixed_abs(value), left_q16);
    return value < 0 ? -size : size;
}

void poses_fade(pose_error *error, uint32_t elapsed_us, uint32_t blend_us)
{
    if ((error->x_m_q16 | error->z_m_q16 | error->yaw) == 0)
        return;
    /* (1 - t / 2T)^2 stays close to exp(-t / T) over a frame, and reaches zero. */
    uint32_t span = 2 * blend_us >> 4, spent = elapsed_us >> 4;
    int32_t left_q16 = spent < span ? (int32_t)(((span - spent) << 16) / span) : 0;
    left_q16 = fixed_mul_q16(left_q16, left_q16);
    *error = (pose_error){shrunk(error->x_m_q16, left_q16), shrunk(error->z_m_q16, left_q16),
                          shrunk(error->yaw, left_q16)};
}

bool poses_is_jump(int32_t x_m_q16, int32_t z_m_q16)
{
    return fixed_magnitude(x_m_q16) > JUMP_M_Q16 || fixed_magnitude(z_m_q16) > JUMP_M_Q16;
}

void poses_settle(chicane_pose *pose, const track_road *road, const road_place *place,
                  int32_t turn_rad_s_q16)
{
    pose->position_m_q16.y = road_height_m_q16(road, place);
    pose->along_m_q16 = place->distance_m_q16;
    pose->across_m_q16 = place->offset_m_q16;
    int32_t sideways_m_s2_q8 = fixed_mul(pose->speed_m_s_q16, turn_rad_s_q16, 24);
    int32_t roll = fixed_clamp(-sideways_m_s2_q8 * LEAN_PER_M_S2 / 256, -MOST_LEAN, MOST_LEAN);
    int32_t slope = fixed_mul(road_slope_q14(road, place), ANGLE_PER_RADIAN, 14);
    pose->pitch = 0;
    if (slope != 0) {
        uint16_t askew = (uint16_t)(pose->yaw - road_heading(road, place));
        pose->pitch = (int16_t)fixed_mul_q16(slope, angle_cos_q16(askew));
        roll += fixed_mul_q16(slope, angle_sin_q16(askew));
    }
    pose->roll = (int16_t)roll;
}

static uint8_t flags_of(unsigned seen)
{
    return (uint8_t)((seen & POSE_BRAKING ? CHICANE_CAR_BRAKING : 0) |
                     (seen & (POSE_FRONT_SKID | POSE_REAR_SKID) ? CHICANE_CAR_SKIDDING : 0) |
                     (seen & POSE_ON_GRASS ? CHICANE_CAR_OFF_ROAD : 0) |
                     (seen & POSE_INTANGIBLE ? CHICANE_CAR_INTANGIBLE : 0));
}

/* A step moves a car by its new velocity, so going back along that retraces the step. */
void poses_of_racer(const racer *driven, const track_road *road, int32_t lag_q8,
                    const pose_error *error, chicane_pose *pose)
{
    const car_state *car = &driven->car;
    const pose_error shift = error ? *error : (pose_error){0};
    racer_pose seen = racer_pose_of(driven, road);
    int32_t turned =
        fixed_mul_q16(poses_travel_m_q16(car->yaw_rate_rad_s_q16, lag_q8), ANGLE_PER_RADIAN);
    *pose = (chicane_pose){
        .position_m_q16.x =
            car->x_m_q16 - poses_travel_m_q16(car->velocity_x_m_s_q16, lag_q8) + shift.x_m_q16,
        .position_m_q16.z =
            car->z_m_q16 - poses_travel_m_q16(car->velocity_z_m_s_q16, lag_q8) + shift.z_m_q16,
        .velocity_m_s_q16 = {car->velocity_x_m_s_q16, 0, car->velocity_z_m_s_q16},
        .speed_m_s_q16 = seen.speed_m_s_q16,
        .yaw = (uint16_t)(seen.yaw - turned + shift.yaw),
        .steer = seen.steer,
        .flags = flags_of(seen.flags),
    };
    road_place place =
        road_follow(road, driven->place.sample, pose->position_m_q16.x, pose->position_m_q16.z);
    poses_settle(pose, road, &place, seen.turn_rad_s_q16);
    pose->position_m_q16.y += car->height_m_q16;
    pose->pitch = seen.pitch;
}
