/* Lanes are blends of the racing line with an edge of the road: 0 is the line, and LANE_EDGE and
 * -LANE_EDGE hug the right and the left. Each is smooth and stays on the road all the way round. */
#ifndef COMMON_PILOT_LANE_H
#define COMMON_PILOT_LANE_H

#include "common/pilot/line.h"

#define LANE_EDGE 4096

int32_t lane_offset_m_q16(const pilot_line *line, const road_place *place, int32_t lane);
/* The lane that passes through a place. Past +-LANE_EDGE if the place is beyond them. */
int32_t lane_through(const pilot_line *line, const road_place *place);
uint16_t lane_heading(const pilot_line *line, const road_place *place, int32_t lane);
int32_t lane_bend_per_m_q16(const pilot_line *line, const road_place *place, int32_t lane);
/* The most from which a car with this setup can make every bend ahead in that lane. */
int32_t lane_speed_m_s_q8(const pilot_line *line, uint32_t sample, int32_t lane, car_setup setup);

#endif
