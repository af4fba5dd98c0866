/* The road: a course sampled at even steps, and the questions that a car, a pilot or a camera asks.
 *
 * Distances run along the centre line from the start line, in [0, length). Offsets are positive to
 * the right. A *rib* crosses the road at each sample, and ribs never meet between the barriers, so
 * the cells between them tile a closed corridor. A place is followed from cell to cell, which is
 * why a crossover or a neighbouring straight cannot capture it. A built road is read-only. */
#ifndef COMMON_TRACK_ROAD_H
#define COMMON_TRACK_ROAD_H

#include "common/track/course.h"
#include "common/track/pit_lane.h"

#define ROAD_MAX_SAMPLES 8192
#define ROAD_SECTORS 3
#define ROAD_GRID_SLOTS 32
#define ROAD_KERB_M_Q8 256 /* A kerb's width. It lies outside the tarmac's edge. */

typedef enum { ROAD_LEFT, ROAD_RIGHT } road_side;
typedef enum { ROAD_TARMAC, ROAD_KERB, ROAD_GRASS } road_surface;

typedef struct {
    int32_t x_m_q16, y_m_q16, z_m_q16; /* The centre line. The road is level from side to side. */
    int16_t forward_x_q14, forward_z_q14; /* Unit tangent. */
    /* The point at an offset is centre + offset * rib. This is the unit vector to the right, except
     * that ribs fan out (and lengthen) round a bend that is tighter than the road is wide. */
    int16_t rib_x_q14, rib_z_q14;
    uint16_t heading;
    int16_t curvature_per_m_q16; /* From here to the next sample; positive turns right. */
    int16_t slope_q14;           /* Rise over run, going forward. */
    uint16_t edge_m_q8[2];       /* By road_side, both positive: from the centre to the edge... */
    uint16_t barrier_m_q8[2];    /* ...and to the barrier, which is never inside the edge. */
    bool kerb[2];                /* From here to the next sample. */
} road_sample;

#define ROAD_MAX_BYTES ((ROAD_MAX_SAMPLES + 1) * sizeof(road_sample)) /* 295 kB */

typedef struct road {
    const road_sample *samples; /* sample_count + 1: the last repeats the first. */
    uint32_t sample_count;
    int32_t spacing_m_q16; /* About 2 m; past 16 km it grows, to 3.7 m. */
    uint32_t samples_per_m_q32;
    int32_t length_m_q16; /* sample_count * spacing. Twice this can overflow: see road_advance. */
    int32_t sector_end_m_q16[ROAD_SECTORS]; /* The last is the length. */
    pit_lane pit;
} track_road;

/* Only `sample` is state: road_follow works out the rest from it and a position. */
typedef struct {
    int32_t distance_m_q16;
    int32_t offset_m_q16;
    uint16_t sample;       /* The cell between this sample and the next. */
    uint16_t fraction_q16; /* How far through the cell. */
} road_place;

typedef struct {
    int32_t x_m_q16, y_m_q16, z_m_q16;
    uint16_t heading;
} road_point;

/* Where a barrier stops a point. */
typedef struct {
    road_side side;
    int32_t push_x_m_q16, push_z_m_q16; /* Add this to the point to bring it back inside. */
    int32_t normal_x_q14, normal_z_q14; /* Unit, facing the road. */
} road_wall;

/* `memory` is 4-byte aligned and lives as long as the road, which does not need the course again.
 * Building fails only if there are fewer than road_bytes (at most ROAD_MAX_BYTES). */
size_t road_bytes(const course *source);
bool road_build(track_road *out, const course *source, void *memory, size_t memory_bytes);

/* The place of a position, walking from the cell where it (or something within some tens of
 * metres, such as the car that a wheel belongs to) last was. Any arguments are safe. */
road_place road_follow(const track_road *road, uint32_t from_sample, int32_t x_m_q16,
                       int32_t z_m_q16);
/* The same with nothing to start from: searches the whole lap, so not for every tick. At a
 * crossover it takes the level whose direction is nearer to `heading`. */
road_place road_find(const track_road *road, int32_t x_m_q16, int32_t z_m_q16, uint16_t heading);
/* A distance outside the lap is wrapped into it. */
road_place road_place_at(const track_road *road, int32_t distance_m_q16, int32_t offset_m_q16);
road_point road_point_of(const track_road *road, const road_place *place);
road_point road_point_at(const track_road *road, int32_t distance_m_q16, int32_t offset_m_q16);

/* Slot 0 is pole. All are on tarmac, staggered, and less than 140 m behind the line. */
road_place road_grid_place(const track_road *road, uint32_t slot);

/* True if the place is beyond a barrier or within `margin_m_q16` of it, measured along the rib. */
bool road_hits_wall(const track_road *road, const road_place *place, int32_t margin_m_q16,
                    road_wall *wall);

/* The distance `by` further on (or back), wrapped; |by| is at most a lap. */
static inline int32_t road_advance(const track_road *road, int32_t distance_m_q16, int32_t by_m_q16)
{
    int32_t sum = distance_m_q16 + (by_m_q16 > 0 ? by_m_q16 - road->length_m_q16 : by_m_q16);
    return sum < 0 ? sum + road->length_m_q16 : sum;
}

/* From one distance to another by the shorter way round; negative if `to` is behind. */
static inline int32_t road_gap_m_q16(const track_road *road, int32_t from_m_q16, int32_t to_m_q16)
{
    int32_t gap = to_m_q16 - from_m_q16, half = road->length_m_q16 / 2;
    return gap > half ? gap - road->length_m_q16 : gap < -half ? gap + road->length_m_q16 : gap;
}

/* A value part of the way through a cell. The two ends differ by less than 2^19. */
static inline int32_t road_blend(const road_place *place, int32_t here, int32_t next)
{
    return here + (((next - here) * (place->fraction_q16 >> 4)) >> 12);
}

static inline road_side road_side_of(const road_place *place)
{
    return place->offset_m_q16 < 0 ? ROAD_LEFT : ROAD_RIGHT;
}

static inline int32_t road_edge_m_q16(const track_road *road, const road_place *place,
                                      road_side side)
{
    const road_sample *at = &road->samples[place->sample];
    return road_blend(place, at[0].edge_m_q8[side], at[1].edge_m_q8[side]) * 256;
}

static inline int32_t road_barrier_m_q16(const track_road *road, const road_place *place,
                                         road_side side)
{
    const road_sample *at = &road->samples[place->sample];
    return road_blend(place, at[0].barrier_m_q8[side], at[1].barrier_m_q8[side]) * 256;
}

/* How far the place is outside the tarmac; negative on it. */
static inline int32_t road_beyond_edge_m_q16(const track_road *road, const road_place *place)
{
    int32_t out_m_q16 = place->offset_m_q16 < 0 ? -place->offset_m_q16 : place->offset_m_q16;
    return out_m_q16 - road_edge_m_q16(road, place, road_side_of(place));
}

/* For a wheel, copy the car's place and change its offset. */
static inline road_surface road_surface_at(const track_road *road, const road_place *place)
{
    int32_t beyond_m_q16 = road_beyond_edge_m_q16(road, place);
    if (beyond_m_q16 <= 0)
        return ROAD_TARMAC;
    bool has_kerb = road->samples[place->sample].kerb[road_side_of(place)];
    return has_kerb && beyond_m_q16 <= ROAD_KERB_M_Q8 * 256 ? ROAD_KERB : ROAD_GRASS;
}

static inline int32_t road_height_m_q16(const track_road *road, const road_place *place)
{
    const road_sample *at = &road->samples[place->sample];
    return road_blend(place, at[0].y_m_q16, at[1].y_m_q16);
}

static inline int32_t road_slope_q14(const track_road *road, const road_place *place)
{
    const road_sample *at = &road->samples[place->sample];
    return road_blend(place, at[0].slope_q14, at[1].slope_q14);
}

static inline uint16_t road_heading(const track_road *road, const road_place *place)
{
    const road_sample *at = &road->samples[place->sample];
    return (uint16_t)(at->heading + road_blend(place, 0, (int16_t)(at[1].heading - at->heading)));
}

#endif
