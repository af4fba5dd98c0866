/* The line is the path between the edges whose curvature changes most evenly. It is found coarse
 * to fine: each node in turn slides along its rib toward the mean curvature of its neighbours. */
#include "common/pilot/line.h"

#include <string.h>

#include "common/math/angle.h"
#include "common/pilot/speeds.h"

enum { COARSEST_STRIDE = 32, FEWEST_NODES = 12, SWEEPS = 12 };

/* Every `stride`th node; the gap before node 0 takes the remainder. */
typedef struct {
    const track_road *road;
    line_node *nodes;
    uint32_t stride, last;
} level;

static uint32_t after(const level *at, uint32_t index)
{
    return index == at->last ? 0 : index + at->stride;
}

static uint32_t before(const level *at, uint32_t index)
{
    return index == 0 ? at->last : index - at->stride;
}

static int32_t along_rib(int32_t centre_m_q16, int32_t rib_q14, const line_node *node)
{
    return centre_m_q16 + fixed_mul(node->offset_m_q16, rib_q14, 14);
}

static void measure(const level *at)
{
    for (uint32_t i = 0; i <= at->last; i += at->stride) {
        const road_sample *from = &at->road->samples[i], *to = &at->road->samples[after(at, i)];
        line_node *node = &at->nodes[i], *next = &at->nodes[after(at, i)];
        int32_t x = along_rib(to->x_m_q16, to->rib_x_q14, next) -
                    along_rib(from->x_m_q16, from->rib_x_q14, node);
        int32_t z = along_rib(to->z_m_q16, to->rib_z_q14, next) -
                    along_rib(from->z_m_q16, from->rib_z_q14, node);
        node->heading = angle_of(x, z);
        int32_t step_m_q8 =
            fixed_dot(x, z, angle_sin_q16(node->heading), angle_cos_q16(node->heading), 24);
        node->step_m_q8 = (uint16_t)fixed_clamp(step_m_q8, 64, UINT16_MAX);
    }
    /* Twice the turn over the two steps; the constant is 2 * 2^32 / ANGLE_PER_RADIAN / 16. */
    for (uint32_t i = 0; i <= at->last; i += at->stride) {
        line_node *node = &at->nodes[i], *previous = &at->nodes[before(at, i)];
        int32_t turn = angle_turn(previous->heading, node->heading);
        node->curvature_per_m_q24 = turn * 51472 / (previous->step_m_q8 + node->step_m_q8) * 16;
    }
}

/* The room on one side, limited to half the bend's radius. Nearer its centre the nodes would bunch
 * up, and the car could not turn so tightly anyway. */
static int32_t room_m_q16(const road_sample *at, road_side side)
{
    int32_t room = line_room_m_q16(at, side);
    int32_t inward_q16 = side == ROAD_RIGHT ? at->curvature_per_m_q16 : -at->curvature_per_m_q16;
    if (fixed_mul_q16(room, inward_q16) > FIXED_ONE_Q16 / 2)
        return fixed_div_q16(FIXED_ONE_Q16 / 2, inward_q16);
    return room;
}

/* Sliding a node by d changes its curvature by -2d / step^2 and its neighbours' by d / step^2. */
static void relax(const level *at, uint32_t i)
{
    line_node *node = &at->nodes[i];
    line_node *previous = &at->nodes[before(at, i)], *next = &at->nodes[after(at, i)];
    int32_t share_q24 = (2 * node->curvature_per_m_q24 - previous->curvature_per_m_q24 -
                         next->curvature_per_m_q24) >>
                        2;
    int32_t steps_m2_q8 = (int32_t)((uint32_t)previous->step_m_q8 * node->step_m_q8 >> 8);
    int32_t wanted_m_q16 =
        node->offset_m_q16 + fixed_saturate((int64_t)share_q24 * steps_m2_q8 >> 8) / 256;
    const road_sample *sample = &at->road->samples[i];
    int32_t offset_m_q16 = wanted_m_q16 < 0
                               ? fixed_max(wanted_m_q16, -room_m_q16(sample, ROAD_LEFT))
                               : fixed_min(wanted_m_q16, room_m_q16(sample, ROAD_RIGHT));
    if (offset_m_q16 != wanted_m_q16)
        share_q24 = fixed_div_q16(offset_m_q16 - node->offset_m_q16, steps_m2_q8);
    node->offset_m_q16 = offset_m_q16;
    node->curvature_per_m_q24 -= 2 * share_q24;
    previous->curvature_per_m_q24 += share_q24;
    next->curvature_per_m_q24 += share_q24;
}

static void fill_between(const level *at)
{
    for (uint32_t i = 0; i <= at->last; i += at->stride) {
        uint32_t span = i == at->last ? at->road->sample_count - i : at->stride;
        int32_t from_m_q16 = at->nodes[i].offset_m_q16;
        int32_t step_m_q16 = (at->nodes[after(at, i)].offset_m_q16 - from_m_q16) / (int32_t)span;
        for (uint32_t k = 1; k < span; k++) {
            const road_sample *sample = &at->road->samples[i + k];
            at->nodes[i + k].offset_m_q16 =
                fixed_clamp(from_m_q16 + step_m_q16 * (int32_t)k, -room_m_q16(sample, ROAD_LEFT),
                            room_m_q16(sample, ROAD_RIGHT));
        }
    }
}

static void settle(const level *at)
{
    /* Coarse levels are cheap, and decide the shape. Sweeps only estimate the curvature, so it is
     * measured again between rounds of them. */
    for (uint32_t rounds = at->stride < 16 ? at->stride : 16; rounds > 0; rounds--) {
        measure(at);
        for (int sweep = 0; sweep < SWEEPS; sweep++)
            for (uint32_t i = 0; i <= at->last; i += at->stride)
                relax(at, i);
    }
    fill_between(at);
}

size_t pilot_line_bytes(const track_road *road)
{
    return (road->sample_count + 1) * sizeof(line_node);
}

bool pilot_line_build(pilot_line *line, const track_road *road, void *memory, size_t memory_bytes)
{
    if (memory_bytes < pilot_line_bytes(road))
        return false;
    level at = {.road = road, .nodes = memset(memory, 0, pilot_line_bytes(road))};
    for (uint32_t stride = COARSEST_STRIDE; stride > 0; stride /= 2) {
        at.stride = stride;
        at.last = (road->sample_count / stride - 1) * stride;
        if (road->sample_count / stride >= FEWEST_NODES)
            settle(&at);
    }
    measure(&at);
    speeds_plan(road, at.nodes);
    at.nodes[road->sample_count] = at.nodes[0];
    *line = (pilot_line){.road = road, .nodes = at.nodes};
    return true;
}
