#include "common/track/road.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"

#define FOLLOW_MAX_CELLS 64
#define WORLD_M_Q16 (16383 * FIXED_ONE_Q16)
#define OFFSET_MAX_M_Q16 (8192 * FIXED_ONE_Q16)
#define GRID_POLE_M 8
#define GRID_STAGGER_M 4

/* The rib part of the way through a cell. */
typedef struct {
    int32_t x_m_q16, z_m_q16, rib_x_q14, rib_z_q14;
} cross_section;

static inline cross_section section_at(const track_road *road, const road_place *place)
{
    const road_sample *at = &road->samples[place->sample];
    return (cross_section){road_blend(place, at[0].x_m_q16, at[1].x_m_q16),
                           road_blend(place, at[0].z_m_q16, at[1].z_m_q16),
                           road_blend(place, at[0].rib_x_q14, at[1].rib_x_q14),
                           road_blend(place, at[0].rib_z_q14, at[1].rib_z_q14)};
}

static inline int32_t past_rib_m_q12(const road_sample *at, int32_t x_m_q16, int32_t z_m_q16)
{
    return fixed_dot(x_m_q16 - at->x_m_q16, z_m_q16 - at->z_m_q16, -at->rib_z_q14, at->rib_x_q14,
                     18);
}

static inline uint16_t fraction_between(int32_t past_first, int32_t past_second)
{
    if (past_first < 0) /* The walk gave up. */
        return 0;
    if (past_second >= 0)
        return UINT16_MAX;
    uint32_t part = (uint32_t)past_first, whole = (uint32_t)(past_first - past_second);
    while (whole > UINT16_MAX) {
        part >>= 1;
        whole = (whole >> 1) + 1;
    }
    return (uint16_t)((part << 16) / whole);
}

static inline int32_t offset_along(const cross_section *section, int32_t x_m_q16, int32_t z_m_q16)
{
    int32_t rib_x = section->rib_x_q14, rib_z = section->rib_z_q14;
    int32_t reach_m_q15 =
        fixed_dot(x_m_q16 - section->x_m_q16, z_m_q16 - section->z_m_q16, rib_x, rib_z, 15);
    int32_t reach_m_q16 = 2 * fixed_clamp(reach_m_q15, -OFFSET_MAX_M_Q16 / 2, OFFSET_MAX_M_Q16 / 2);
    int32_t square_q16 = (rib_x * rib_x + rib_z * rib_z) >> 12;
    /* Nearly everywhere the rib is of unit length, where 1 / s is 2 - s. */
    if (fixed_abs(square_q16 - FIXED_ONE_Q16) < FIXED_ONE_Q16 / 128)
        return fixed_mul_q16(reach_m_q16, 2 * FIXED_ONE_Q16 - square_q16);
    return fixed_div_q16(reach_m_q16, fixed_max(square_q16, FIXED_ONE_Q16 / 2));
}

road_place road_follow(const track_road *road, uint32_t from_sample, int32_t x_m_q16,
                       int32_t z_m_q16)
{
    const road_sample *samples = road->samples;
    const int32_t x = fixed_clamp(x_m_q16, -WORLD_M_Q16, WORLD_M_Q16);
    const int32_t z = fixed_clamp(z_m_q16, -WORLD_M_Q16, WORLD_M_Q16);
    uint32_t cell = from_sample < road->sample_count ? from_sample : 0;
    int32_t past_first = past_rib_m_q12(&samples[cell], x, z);
    int32_t past_second = past_rib_m_q12(&samples[cell + 1], x, z);
    for (int walked = 0; walked < FOLLOW_MAX_CELLS; walked++) {
        if (past_first < 0) {
            cell = (cell == 0 ? road->sample_count : cell) - 1;
            past_second = past_first;
            past_first = past_rib_m_q12(&samples[cell], x, z);
        } else if (past_second >= 0) {
            cell = cell + 1 == road->sample_count ? 0 : cell + 1;
            past_first = past_second;
            past_second = past_rib_m_q12(&samples[cell + 1], x, z);
        } else {
            break;
        }
    }
    road_place place = {.sample = (uint16_t)cell,
                        .fraction_q16 = fraction_between(past_first, past_second)};
    cross_section section = section_at(road, &place);
    place.offset_m_q16 = offset_along(&section, x, z);
    place.distance_m_q16 = (int32_t)cell * road->spacing_m_q16 +
                           fixed_mul_q16(road->spacing_m_q16, place.fraction_q16);
    return place;
}

OUT_OF_LINE road_place road_find(const track_road *road, int32_t x_m_q16, int32_t z_m_q16,
                                 uint16_t heading)
{
    uint32_t nearest = 0;
    int64_t least = INT64_MAX;
    for (uint32_t index = 0; index < road->sample_count; index++) {
        const road_sample *at = &road->samples[index];
        int32_t x_m_q8 = (x_m_q16 >> 8) - (at->x_m_q16 >> 8);
        int32_t z_m_q8 = (z_m_q16 >> 8) - (at->z_m_q16 >> 8);
        /* Facing a quarter turn away counts as being 8 m off. */
        int32_t turn_m_q8 = angle_turn(at->heading, heading) / 8;
        int64_t cost = (int64_t)x_m_q8 * x_m_q8 + (int64_t)z_m_q8 * z_m_q8 +
                       fixed_min(turn_m_q8 * turn_m_q8, 2048 * 2048);
        if (cost < least) {
            least = cost;
            nearest = index;
        }
    }
    return road_follow(road, nearest, x_m_q16, z_m_q16);
}

road_place road_place_at(const track_road *road, int32_t distance_m_q16, int32_t offset_m_q16)
{
    if (distance_m_q16 < 0 || distance_m_q16 >= road->length_m_q16)
        distance_m_q16 = road_advance(road, 0, distance_m_q16 % road->length_m_q16);
    uint32_t cells_q16 =
        (uint32_t)((uint64_t)(uint32_t)distance_m_q16 * road->samples_per_m_q32 >> 32);
    return (road_place){distance_m_q16, offset_m_q16, (uint16_t)(cells_q16 >> 16),
                        (uint16_t)cells_q16};
}

road_point road_point_of(const track_road *road, const road_place *place)
{
    cross_section section = section_at(road, place);
    int32_t offset_m_q16 = fixed_clamp(place->offset_m_q16, -OFFSET_MAX_M_Q16, OFFSET_MAX_M_Q16);
    return (road_point){section.x_m_q16 + fixed_mul(offset_m_q16, section.rib_x_q14, 14),
                        road_height_m_q16(road, place),
                        section.z_m_q16 + fixed_mul(offset_m_q16, section.rib_z_q14, 14),
                        road_heading(road, place)};
}

road_point road_point_at(const track_road *road, int32_t distance_m_q16, int32_t offset_m_q16)
{
    road_place place = road_place_at(road, distance_m_q16, offset_m_q16);
    return road_point_of(road, &place);
}

road_place road_grid_place(const track_road *road, uint32_t slot)
{
    int32_t back_m = GRID_POLE_M + GRID_STAGGER_M * (int32_t)(slot % ROAD_GRID_SLOTS);
    road_place place = road_place_at(road, -back_m * FIXED_ONE_Q16, 0);
    int32_t left_m_q16 = road_edge_m_q16(road, &place, ROAD_LEFT);
    int32_t right_m_q16 = road_edge_m_q16(road, &place, ROAD_RIGHT);
    int32_t column_m_q16 = fixed_min((left_m_q16 + right_m_q16) / 4, 3 * FIXED_ONE_Q16);
    place.offset_m_q16 = (right_m_q16 - left_m_q16) / 2 + (slot & 1 ? column_m_q16 : -column_m_q16);
    return place;
}

bool road_hits_wall(const track_road *road, const road_place *place, int32_t margin_m_q16,
                    road_wall *wall)
{
    const road_side side = road_side_of(place);
    int32_t depth_m_q16 =
        fixed_abs(place->offset_m_q16) + margin_m_q16 - road_barrier_m_q16(road, place, side);
    if (depth_m_q16 <= 0)
        return false;

    const int32_t outward = side == ROAD_RIGHT ? 1 : -1;
    const road_sample *at = &road->samples[place->sample];
    int32_t first_m_q8 = outward * at[0].barrier_m_q8[side];
    int32_t second_m_q8 = outward * at[1].barrier_m_q8[side];
    uint16_t heading =
        angle_of(at[1].x_m_q16 - at[0].x_m_q16 +
                     fixed_dot(second_m_q8, -first_m_q8, at[1].rib_x_q14, at[0].rib_x_q14, 6),
                 at[1].z_m_q16 - at[0].z_m_q16 +
                     fixed_dot(second_m_q8, -first_m_q8, at[1].rib_z_q14, at[0].rib_z_q14, 6));
    cross_section section = section_at(road, place);
    *wall = (road_wall){
        .side = side,
        .push_x_m_q16 = -outward * fixed_mul(depth_m_q16, section.rib_x_q14, 14),
        .push_z_m_q16 = -outward * fixed_mul(depth_m_q16, section.rib_z_q14, 14),
        .normal_x_q14 = -outward * angle_cos_q16(heading) / 4,
        .normal_z_q14 = outward * angle_sin_q16(heading) / 4,
    };
    return true;
}
