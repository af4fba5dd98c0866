/* How fast a line can be driven. */
#ifndef COMMON_PILOT_SPEEDS_H
#define COMMON_PILOT_SPEEDS_H

#include "common/pilot/line.h"

/* Fills in the speeds of nodes whose curvatures and steps are measured. */
void speeds_plan(const track_road *road, line_node *nodes);

/* The share of an axle's grip left for braking or driving while `cornering_q8` of it is in use:
 * the tyre's rule, max + min / 2 <= 1, solved for the other force. */
static inline int32_t speeds_spare_grip_q8(int32_t cornering_q8)
{
    return fixed_max(fixed_min(256 - cornering_q8 / 2, 2 * (256 - cornering_q8)), 0);
}

/* What a slope takes from the acceleration. */
static inline int32_t speeds_climb_m_s2_q16(const road_sample *at)
{
    return at->slope_q14 * 39;
}

#endif
