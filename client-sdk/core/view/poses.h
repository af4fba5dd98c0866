/* Public poses, from a racer's exact state or from what a snapshot shows. */
#ifndef CLIENT_SDK_CORE_VIEW_POSES_H
#define CLIENT_SDK_CORE_VIEW_POSES_H

#include "common/race/racer.h"

#include <chicane/race.h>

#define TICK_Q8 256

/* How far a speed carries in a time. */
static inline int32_t poses_travel_m_q16(int32_t speed_m_s_q16, int32_t ticks_q8)
{
    return fixed_mul(speed_m_s_q16, ticks_q8 * (65536 / TICKS_PER_SECOND), 24);
}

/* How far a pose is drawn from where it was worked out to be. */
typedef struct {
    int32_t x_m_q16, z_m_q16, yaw;
} pose_error;

/* Blends an error away: about a third is left after `blend_us`, which is under half a second. */
void poses_fade(pose_error *error, uint32_t elapsed_us, uint32_t blend_us);
/* A car that has moved further than a correction could is shown there at once. */
bool poses_is_jump(int32_t x_m_q16, int32_t z_m_q16);

/* The racer as it was `lag_q8` before its latest tick. `error` may be NULL. */
void poses_of_racer(const racer *driven, const track_road *road, int32_t lag_q8,
                    const pose_error *error, chicane_pose *pose);
/* Completes a pose whose yaw and speed are set: its height, place, pitch and roll. */
void poses_settle(chicane_pose *pose, const track_road *road, const road_place *place,
                  int32_t turn_rad_s_q16);

#endif
