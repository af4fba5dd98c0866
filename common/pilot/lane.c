#include "common/pilot/lane.h"

#include "common/car/ability.h"
#include "common/math/angle.h"

#define MOST_GRIP_Q12 (4096 * 5 / 4) /* Beyond that, braking from speed no longer keeps up. */

static int32_t blend(int32_t on_line, int32_t at_edge, int32_t lane)
{
    return on_line + fixed_mul(at_edge - on_line, fixed_abs(lane), 12);
}

static int32_t edge_m_q16(const pilot_line *line, const road_place *place, bool right)
{
    const road_sample *at = &line->road->samples[place->sample];
    return right ? line_room_m_q16(at, ROAD_RIGHT) : -line_room_m_q16(at, ROAD_LEFT);
}

int32_t lane_offset_m_q16(const pilot_line *line, const road_place *place, int32_t lane)
{
    const line_node *node = &line->nodes[place->sample];
    int32_t line_m_q16 =
        node->offset_m_q16 +
        fixed_mul_q16(node[1].offset_m_q16 - node->offset_m_q16, place->fraction_q16);
    return blend(line_m_q16, edge_m_q16(line, place, lane > 0), lane);
}

int32_t lane_through(const pilot_line *line, const road_place *place)
{
    int32_t line_m_q16 = lane_offset_m_q16(line, place, 0);
    int32_t aside_m_q16 =
        fixed_clamp(place->offset_m_q16 - line_m_q16, -FIXED_Q16(100, 1), FIXED_Q16(100, 1));
    int32_t room_m_q16 = fixed_abs(edge_m_q16(line, place, aside_m_q16 > 0) - line_m_q16);
    return aside_m_q16 * 16 / fixed_max(room_m_q16 >> 8, 16);
}

uint16_t lane_heading(const pilot_line *line, const road_place *place, int32_t lane)
{
    /* A node's heading is that of its step, so it is true half way through the cell. */
    const line_node *node = &line->nodes[place->sample];
    int32_t turn = angle_turn(node->heading, node[1].heading);
    uint16_t heading = (uint16_t)(node->heading + (turn * (place->fraction_q16 - 32768) >> 16));
    return (uint16_t)(heading +
                      blend(0, angle_turn(heading, road_heading(line->road, place)), lane));
}

int32_t lane_bend_per_m_q16(const pilot_line *line, const road_place *place, int32_t lane)
{
    const line_node *node = &line->nodes[place->sample];
    int32_t on_line_q16 =
        road_blend(place, node->curvature_per_m_q24 >> 8, node[1].curvature_per_m_q24 >> 8);
    if (lane == 0)
        return on_line_q16;
    int32_t centre_q16 = line->road->samples[place->sample].curvature_per_m_q16;
    int32_t radius_share_q8 = 256 - fixed_mul(centre_q16, edge_m_q16(line, place, lane > 0), 24);
    return blend(on_line_q16, centre_q16 * 256 / fixed_max(radius_share_q8, 128), lane);
}

/* Speeds are planned for an untrimmed Revs. In bends and under braking alike, another car's go with
 * the root of its grip. */
static int32_t suited_m_s_q8(int32_t planned_m_s_q8, car_setup setup, int32_t wing)
{
    if (setup.kind == CAR_REVS &&
        !(setup.grip_q12 | setup.downforce_loss_q8[CAR_FRONT] | setup.downforce_loss_q8[CAR_REAR]))
        return planned_m_s_q8;
    int32_t planned_m_s2_q8 = car_grip_m_s2_q16(CAR_WINGS(wing, wing), planned_m_s_q8 * 256) >> 8;
    int32_t speed_m_s_q8 = planned_m_s_q8;
    for (int round = 0; round < 2; round++) { /* The grip depends on the speed. */
        int32_t ratio_q12 = car_grip_m_s2_q16(setup, speed_m_s_q8 * 256) * 16 / planned_m_s2_q8;
        int32_t over_q12 = fixed_min(ratio_q12, MOST_GRIP_Q12) - 4096;
        int32_t root_q12 = 4096 + over_q12 / 2 - over_q12 * over_q12 / (6 * 4096);
        speed_m_s_q8 = planned_m_s_q8 * root_q12 >> 12;
    }
    return speed_m_s_q8;
}

int32_t lane_speed_m_s_q8(const pilot_line *line, uint32_t sample, int32_t lane, car_setup setup)
{
    const uint16_t *speed = line->nodes[sample].speed_m_s_q8;
    const int32_t half = CAR_MAX_WING / 2;
    int32_t wing = fixed_min(setup.front_wing, setup.rear_wing);
    int32_t other = speed[wing < half ? LINE_NO_WING : LINE_FULL_WING];
    int32_t on_line =
        speed[LINE_HALF_WING] + (other - speed[LINE_HALF_WING]) * fixed_abs(wing - half) / half;
    /* Speed falls as the root of curvature, so most of it is lost in the first part of the way. */
    int32_t loss = fixed_max(speed[LINE_HALF_WING] - speed[LINE_OFF_LINE], 0);
    return suited_m_s_q8(on_line - (loss * fixed_min(fixed_abs(lane) * 3 / 2, LANE_EDGE) >> 12),
                         setup, wing);
}
