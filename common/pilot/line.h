/* A racing line and its speeds, worked out from the road alone. Read-only once built, so every
 * pilot on a road can share one. */
#ifndef COMMON_PILOT_LINE_H
#define COMMON_PILOT_LINE_H

#include "common/car/car.h"
#include "common/track/road.h"

/* Speeds are planned for three wing settings on the line, and for a car that is forced off it. */
typedef enum { LINE_NO_WING, LINE_HALF_WING, LINE_FULL_WING, LINE_OFF_LINE, LINE_PLANS } line_plan;

/* One for each of the road's samples. */
typedef struct {
    int32_t offset_m_q16;
    int32_t curvature_per_m_q24;
    uint16_t heading, step_m_q8;       /* To the next node. */
    uint16_t speed_m_s_q8[LINE_PLANS]; /* The most from which every bend ahead can be made. */
} line_node;

typedef struct {
    const track_road *road;
    const line_node *nodes; /* sample_count + 1: the last repeats the first. */
} pilot_line;

#define PILOT_LINE_MAX_BYTES ((ROAD_MAX_SAMPLES + 1) * sizeof(line_node)) /* 164 kB */

/* `memory` is 4-byte aligned; it and the road live as long as the line. Building fails only if
 * there are fewer than pilot_line_bytes. */
size_t pilot_line_bytes(const track_road *road);
bool pilot_line_build(pilot_line *line, const track_road *road, void *memory, size_t memory_bytes);

/* How far to one side a pilot lets the car's centre go. Never negative. */
static inline int32_t line_room_m_q16(const road_sample *at, road_side side)
{
    return fixed_max(at->edge_m_q8[side] * 256 - FIXED_Q16(12, 10), 0);
}

#endif
