/* Proofs and replays drive their pit stops along this lane, so a change that moves any lane needs a
 * new MODEL_VERSION. */
#include "common/track/pit_lane.h"

#include "common/math/fixed.h"
#include "common/track/road.h"

#define STRIDE 8 /* Samples between the places that are tried, and between those checked. */
#define WALL_M_Q16 FIXED_Q16(1, 2)
#define FROM_EDGE_M_Q16 FIXED_Q16(3, 2)
#define TIGHTEST_Q16 FIXED_Q16(3, 4) /* Of the way to the centre of a bend. */
#define SLOWEST_CORNERING_M_S2 6     /* Far less than any car can do. */

typedef struct {
    int32_t ramp_in_m, margin_m, box_pitch_m_q16, ramp_out_m, limit_km_h;
} lane_size;

/* A shorter lane is slower, so that it still costs time. */
static const lane_size sizes[] = {{110, 16, FIXED_Q16(5, 1), 60, 60},
                                  {70, 12, FIXED_Q16(5, 2), 40, 45},
                                  {40, 8, FIXED_Q16(1, 1), 25, 30}};

#define SIZES (sizeof sizes / sizeof *sizes)

static const road_sample *sample_at(const track_road *road, uint32_t index)
{
    return &road->samples[index < road->sample_count ? index : index - road->sample_count];
}

/* Whether a point is on or beside any part of the road. */
static bool is_taken(const track_road *road, const road_point *point)
{
    const int32_t reach_m_q8 = (road->spacing_m_q16 >> 8) * STRIDE * 5 / 8;
    const int32_t near_m_q8 = 100 * 256;
    const int32_t berth_m_q8 = PIT_STRIP_M_Q16 * 3 / 4 >> 8;
    for (uint32_t index = 0; index < road->sample_count; index += STRIDE) {
        const road_sample *at = &road->samples[index];
        int32_t x_m_q8 = (point->x_m_q16 >> 8) - (at->x_m_q16 >> 8);
        int32_t z_m_q8 = (point->z_m_q16 >> 8) - (at->z_m_q16 >> 8);
        if (fixed_abs(x_m_q8) > near_m_q8 || fixed_abs(z_m_q8) > near_m_q8)
            continue;
        int32_t along_m_q8 = (x_m_q8 * at->forward_x_q14 + z_m_q8 * at->forward_z_q14) >> 14;
        int32_t right_m_q8 = (x_m_q8 * at->forward_z_q14 - z_m_q8 * at->forward_x_q14) >> 14;
        if (fixed_abs(along_m_q8) < reach_m_q8 &&
            fixed_abs(right_m_q8) < at->barrier_m_q8[right_m_q8 > 0] + berth_m_q8)
            return true;
    }
    return false;
}

static bool is_clear(const track_road *road, const pit_lane *lane)
{
    for (int32_t into_m_q16 = lane->limit_m_q16; into_m_q16 <= lane->merge_m_q16;
         into_m_q16 += road->spacing_m_q16 * STRIDE) {
        road_point middle = road_point_at(road, road_advance(road, lane->entry_m_q16, into_m_q16),
                                          (lane->lane_offset_m_q16 + lane->box_offset_m_q16) / 2);
        if (is_taken(road, &middle))
            return false;
    }
    return true;
}

/* Sets the offsets, and lowers the limit where the road itself is slow. False if the lane would
 * fold up inside a bend. */
static bool lay_beside(const track_road *road, uint32_t first, road_side side, pit_lane *lane)
{
    const int32_t outward = side == ROAD_RIGHT ? 1 : -1;
    const uint32_t count = (uint32_t)(lane->length_m_q16 / road->spacing_m_q16) + 1;
    int32_t barrier_m_q8 = 0, inward_per_m_q16 = 0, turning_per_m_q16 = 0;
    for (uint32_t index = first; index < first + count; index++) {
        const road_sample *at = sample_at(road, index);
        barrier_m_q8 = fixed_max(barrier_m_q8, at->barrier_m_q8[side]);
        inward_per_m_q16 = fixed_max(inward_per_m_q16, outward * at->curvature_per_m_q16);
        turning_per_m_q16 += fixed_abs(at->curvature_per_m_q16);
    }
    int32_t wall_m_q16 = barrier_m_q8 * 256 + WALL_M_Q16;
    if (fixed_mul_q16(wall_m_q16 + 2 * PIT_STRIP_M_Q16, inward_per_m_q16) > TIGHTEST_Q16)
        return false;
    lane->entry_offset_m_q16 =
        outward * (sample_at(road, first)->edge_m_q8[side] * 256 - FROM_EDGE_M_Q16);
    lane->exit_offset_m_q16 =
        outward * (sample_at(road, first + count)->edge_m_q8[side] * 256 - FROM_EDGE_M_Q16);
    lane->lane_offset_m_q16 = outward * (wall_m_q16 + PIT_STRIP_M_Q16 / 2);
    lane->box_offset_m_q16 = lane->lane_offset_m_q16 + outward * PIT_STRIP_M_Q16;
    int32_t mean_radius_m = (int32_t)count * FIXED_ONE_Q16 / fixed_max(turning_per_m_q16, 256);
    lane->limit_m_s_q16 =
        fixed_min(lane->limit_m_s_q16,
                  (int32_t)fixed_sqrt((uint64_t)(mean_radius_m * SLOWEST_CORNERING_M_S2) << 32));
    return true;
}

static bool fits_at(const track_road *road, uint32_t first, pit_lane *lane)
{
    lane->entry_m_q16 = (int32_t)first * road->spacing_m_q16;
    /* A car on the ramp is still fast, so a line there could be reached sooner than by the road. */
    if (road_advance(road, 0, -lane->entry_m_q16) < lane->first_box_m_q16)
        return false;
    for (int side = ROAD_RIGHT; side >= ROAD_LEFT; side--) {
        pit_lane tried = *lane;
        if (lay_beside(road, first, (road_side)side, &tried) && is_clear(road, &tried)) {
            *lane = tried;
            return true;
        }
    }
    return false;
}

static pit_lane lane_sized(const lane_size *size)
{
    pit_lane lane = {.limit_m_q16 = size->ramp_in_m * FIXED_ONE_Q16,
                     .first_box_m_q16 = (size->ramp_in_m + size->margin_m) * FIXED_ONE_Q16,
                     .box_pitch_m_q16 = size->box_pitch_m_q16,
                     .limit_m_s_q16 = size->limit_km_h * FIXED_ONE_Q16 * 10 / 36};
    lane.merge_m_q16 = lane.first_box_m_q16 + (PIT_BOXES - 1) * lane.box_pitch_m_q16 +
                       size->margin_m * FIXED_ONE_Q16;
    lane.length_m_q16 = lane.merge_m_q16 + size->ramp_out_m * FIXED_ONE_Q16;
    return lane;
}

static bool is_too_long(const pit_lane *lane, const track_road *road)
{
    return lane->length_m_q16 > road->length_m_q16 / 5 * 2;
}

/* The longest size that fits anywhere, as near as it can be to having the line at its middle. */
pit_lane pit_lane_of(const track_road *road)
{
    const uint32_t count = road->sample_count;
    for (const lane_size *size = sizes; size < sizes + SIZES; size++) {
        pit_lane lane = lane_sized(size);
        if (is_too_long(&lane, road))
            continue;
        uint32_t ideal =
            count - (uint32_t)((lane.limit_m_q16 + lane.merge_m_q16) / 2 / road->spacing_m_q16);
        for (uint32_t away = 0; away <= count / 2; away += STRIDE)
            if (fits_at(road, (ideal + count - away) % count, &lane) ||
                (away && fits_at(road, (ideal + away) % count, &lane)))
                return lane;
    }
    return (pit_lane){0};
}

const char *pit_lane_lack(const track_road *road)
{
    pit_lane shortest = lane_sized(&sizes[SIZES - 1]);
    return is_too_long(&shortest, road)
               ? "a lap must be at least 280 m long"
               : "no 112 m of it are free of tight bends and of other parts of the lap";
}

int32_t pit_lane_ease(int32_t from, int32_t to, int32_t gone, int32_t span)
{
    int32_t t_q16 = fixed_div_q16(fixed_clamp(gone, 0, span), fixed_max(span, 1));
    int32_t share_q16 = fixed_mul_q16(fixed_mul_q16(t_q16, t_q16), 3 * FIXED_ONE_Q16 - 2 * t_q16);
    return from + fixed_mul_q16(to - from, share_q16);
}

int32_t pit_lane_offset_m_q16(const pit_lane *lane, int32_t into_m_q16)
{
    if (into_m_q16 < lane->merge_m_q16)
        return pit_lane_ease(lane->entry_offset_m_q16, lane->lane_offset_m_q16, into_m_q16,
                             lane->limit_m_q16);
    return pit_lane_ease(lane->lane_offset_m_q16, lane->exit_offset_m_q16,
                         into_m_q16 - lane->merge_m_q16, lane->length_m_q16 - lane->merge_m_q16);
}
