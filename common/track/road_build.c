/* Samples a course into a road. Laps are re-driven on the result, so a change here that moves any
 * bit of it is a change of model version. */
#include "common/track/road.h"

#include "common/math/angle.h"
#include "common/math/fixed.h"
#include "common/track/piece.h"

#define FAN_SWEEPS 24
#define FAN_MAX_SKEW (65536 / 12)
#define FAN_VERGE_M_Q8 384    /* Ribs are kept apart this far beyond the tarmac, if they can be. */
#define LEAST_VERGE_M_Q8 64   /* Between the tarmac and a barrier that has had to come in. */
#define BARRIER_TAPER 3       /* Metres along the road for each metre that a barrier moves. */
#define RIB_USABLE_Q8 218     /* Of the way to where two ribs meet. */
#define FAN_TURN_RATIO_Q8 179 /* Below RIB_USABLE_Q8, since skewed ribs meet sooner. */

static uint32_t count_samples(const course *source)
{
    return (uint32_t)fixed_min(source->length_m_q16 >> 17, ROAD_MAX_SAMPLES);
}

size_t road_bytes(const course *source)
{
    return (count_samples(source) + 1) * sizeof(road_sample);
}

static road_sample *after(road_sample *samples, uint32_t count, uint32_t index)
{
    return &samples[index + 1 == count ? 0 : index + 1];
}

static void sample_piece(const course_piece *piece, int32_t t, road_sample *sample)
{
    gte_vector at, tangent;
    gte_cubic(piece->points_m_q9, t, &at);
    gte_cubic_derivative(piece->points_m_q9, t, &tangent);
    uint16_t heading = angle_of(tangent.x, tangent.z);
    int32_t sin_q14 = angle_sin_q16(heading) / 4, cos_q14 = angle_cos_q16(heading) / 4;
    int32_t run = fixed_max(fixed_dot(tangent.x, tangent.z, sin_q14, cos_q14, 14), 1);
    *sample = (road_sample){
        .x_m_q16 = (piece->origin_m_q9.x + at.x) * 128,
        .y_m_q16 = (piece->origin_m_q9.y + at.y) * 128,
        .z_m_q16 = (piece->origin_m_q9.z + at.z) * 128,
        .forward_x_q14 = (int16_t)sin_q14,
        .forward_z_q14 = (int16_t)cos_q14,
        .heading = heading,
        .slope_q14 = (int16_t)fixed_clamp(tangent.y * 16384 / run, -16384, 16384),
    };
}

static void sample_centre_line(const course *source, const track_road *road, road_sample *samples)
{
    course_knot from = course_first_knot(source), to = from;
    uint32_t made = 0;
    int32_t ahead_m_q16 = 0; /* Of the next sample, from the start of this step. */
    for (uint32_t index = 0; index < source->knot_count; index++, from = to) {
        course_piece piece;
        course_next_knot(source, index, &to);
        piece_between(&from, &to, &piece);
        for (int32_t step = 0; step < PIECE_STEPS; step++) {
            int32_t step_m_q16 = piece.step_m_q16[step];
            for (; ahead_m_q16 < step_m_q16 && made < road->sample_count; made++) {
                int32_t t = step * PIECE_STEP_T + ahead_m_q16 * PIECE_STEP_T / step_m_q16;
                sample_piece(&piece, t, &samples[made]);
                ahead_m_q16 += road->spacing_m_q16;
            }
            ahead_m_q16 -= step_m_q16;
        }
    }
    for (uint32_t index = 0; index < road->sample_count; index++) {
        road_sample *here = &samples[index];
        int32_t turn =
            angle_turn(here->heading, after(samples, road->sample_count, index)->heading);
        int32_t turn_rad_q16 = fixed_mul_q16(turn, FIXED_Q16(710, 113));
        int32_t curvature = fixed_mul(turn_rad_q16, (int32_t)(road->samples_per_m_q32 >> 2), 30);
        here->curvature_per_m_q16 = (int16_t)fixed_clamp(curvature, -INT16_MAX, INT16_MAX);
    }
}

typedef struct {
    const course_profile *profile;
    uint32_t station;
    int32_t station_m_q4, lap_m_q4;
} profile_reader;

/* Distances are asked for in rising order. */
static int32_t read_profile_m_q8(profile_reader *reader, int32_t at_m_q4)
{
    const course_station *stations = reader->profile->stations;
    const uint32_t last = reader->profile->count - 1;
    while (reader->station < last &&
           at_m_q4 >= reader->station_m_q4 + stations[reader->station].step_m * 16)
        reader->station_m_q4 += stations[reader->station++].step_m * 16;
    const course_station *from = &stations[reader->station];
    const course_station *to = reader->station == last ? stations : from + 1;
    int32_t span_m_q4 =
        reader->station == last ? reader->lap_m_q4 - reader->station_m_q4 : from->step_m * 16;
    int32_t change_m_q3 = to->value_m_q3 - from->value_m_q3;
    return from->value_m_q3 * 32 +
           change_m_q3 * 8 * (at_m_q4 - reader->station_m_q4) / span_m_q4 * 4;
}

static void sample_widths(const course *source, const track_road *road, road_sample *samples,
                          int side)
{
    int32_t lap_m_q4 = source->length_m_q16 >> 12;
    profile_reader width = {&source->profiles[COURSE_WIDTH_LEFT + side], 0, 0, lap_m_q4};
    profile_reader runoff = {&source->profiles[COURSE_RUNOFF_LEFT + side], 0, 0, lap_m_q4};
    for (uint32_t index = 0; index < road->sample_count; index++) {
        int32_t at_m_q4 = (int32_t)index * road->spacing_m_q16 >> 12;
        int32_t edge_m_q8 = read_profile_m_q8(&width, at_m_q4);
        samples[index].edge_m_q8[side] = (uint16_t)edge_m_q8;
        samples[index].barrier_m_q8[side] =
            (uint16_t)(edge_m_q8 + read_profile_m_q8(&runoff, at_m_q4));
    }
}

/* While the ribs are being fanned, a sample's rib_x_q14 holds its rib's angle from square. */
static bool fan_cell(const track_road *road, road_sample *here, road_sample *next)
{
    int32_t turn = angle_turn(here->heading, next->heading) + next->rib_x_q14 - here->rib_x_q14;
    int32_t reach_m_q8 = here->edge_m_q8[turn > 0 ? ROAD_RIGHT : ROAD_LEFT] + FAN_VERGE_M_Q8;
    int32_t most_by_reach =
        (road->spacing_m_q16 >> 8) * (ANGLE_PER_RADIAN * FAN_TURN_RATIO_Q8 >> 8);
    if (fixed_abs(turn) * reach_m_q8 <= most_by_reach)
        return false;
    int32_t share = (fixed_abs(turn) - most_by_reach / reach_m_q8) / 2 + 1;
    share = turn > 0 ? share : -share;
    here->rib_x_q14 = (int16_t)fixed_clamp(here->rib_x_q14 + share, -FAN_MAX_SKEW, FAN_MAX_SKEW);
    next->rib_x_q14 = (int16_t)fixed_clamp(next->rib_x_q14 - share, -FAN_MAX_SKEW, FAN_MAX_SKEW);
    return true;
}

/* Square ribs would meet on the tarmac inside a tight bend, so its turn is shared with the cells
 * before and after it. */
static void lay_ribs(const track_road *road, road_sample *samples)
{
    bool moved = true;
    for (int sweep = 0; sweep < FAN_SWEEPS && moved; sweep++) {
        moved = false;
        for (uint32_t step = 0; step < road->sample_count; step++) {
            uint32_t index = sweep & 1 ? road->sample_count - 1 - step : step;
            moved |= fan_cell(road, &samples[index], after(samples, road->sample_count, index));
        }
    }
    for (road_sample *at = samples; at < samples + road->sample_count; at++) {
        uint16_t skew = (uint16_t)at->rib_x_q14;
        int32_t back_q14 = skew ? angle_sin_q16(skew) * 16384 / angle_cos_q16(skew) : 0;
        at->rib_x_q14 = (int16_t)(at->forward_z_q14 - (back_q14 * at->forward_x_q14 >> 14));
        at->rib_z_q14 = (int16_t)(-at->forward_x_q14 - (back_q14 * at->forward_z_q14 >> 14));
    }
}

static void bring_in(road_sample *sample, int side, int32_t most_m_q8)
{
    sample->barrier_m_q8[side] = (uint16_t)fixed_min(sample->barrier_m_q8[side], most_m_q8);
}

/* Keeps the inside barrier short of where the cell's two ribs meet. */
static void pinch_cell(road_sample *here, road_sample *next)
{
    int32_t closing_q14 =
        fixed_dot(here->rib_z_q14, -here->rib_x_q14, next->rib_x_q14, next->rib_z_q14, 14);
    if (fixed_abs(closing_q14) < 64) /* They meet hundreds of metres away. */
        return;
    int32_t x_m_q16 = next->x_m_q16 - here->x_m_q16, z_m_q16 = next->z_m_q16 - here->z_m_q16;
    int32_t apart_m_q14 =
        fixed_min(fixed_dot(x_m_q16, z_m_q16, -here->rib_z_q14, here->rib_x_q14, 16),
                  fixed_dot(x_m_q16, z_m_q16, -next->rib_z_q14, next->rib_x_q14, 16));
    int32_t most_m_q8 =
        fixed_max(apart_m_q14 * RIB_USABLE_Q8 / fixed_abs(closing_q14), 2 * LEAST_VERGE_M_Q8);
    bring_in(here, closing_q14 > 0 ? ROAD_RIGHT : ROAD_LEFT, most_m_q8);
    bring_in(next, closing_q14 > 0 ? ROAD_RIGHT : ROAD_LEFT, most_m_q8);
}

/* A barrier that stepped in suddenly would be a wall across the run-off. */
static void taper_barrier(const track_road *road, road_sample *samples, int side)
{
    const uint32_t count = road->sample_count;
    const int32_t step_m_q8 = (road->spacing_m_q16 >> 8) / BARRIER_TAPER;
    int32_t forward_m_q8 = UINT16_MAX, backward_m_q8 = UINT16_MAX;
    for (int lap = 0; lap < 2; lap++) { /* The second carries a taper over the line. */
        for (uint32_t index = 0; index < count; index++) {
            bring_in(&samples[index], side, forward_m_q8);
            forward_m_q8 = samples[index].barrier_m_q8[side] + step_m_q8;
            bring_in(&samples[count - 1 - index], side, backward_m_q8);
            backward_m_q8 = samples[count - 1 - index].barrier_m_q8[side] + step_m_q8;
        }
    }
    for (road_sample *at = samples; at < samples + count; at++)
        at->edge_m_q8[side] =
            (uint16_t)fixed_min(at->edge_m_q8[side], at->barrier_m_q8[side] - LEAST_VERGE_M_Q8);
}

/* Kerbs where the mean radius of samples `first` to `last`, counted from each one, is small. */
static void lay_kerbs(const track_road *road, road_sample *samples, int32_t first, int32_t last,
                      int32_t radius_m, bool inside)
{
    const int32_t count = (int32_t)road->sample_count;
    const int32_t enough = (last - first + 1) * FIXED_ONE_Q16 / radius_m;
    int32_t sum = 0;
    for (int32_t index = first; index <= last; index++)
        sum += samples[(index + count) % count].curvature_per_m_q16;
    for (int32_t index = 0; index < count; index++) {
        if (fixed_abs(sum) > enough)
            samples[index].kerb[(sum > 0) == inside ? ROAD_RIGHT : ROAD_LEFT] = true;
        sum += samples[(index + last + 1 + count) % count].curvature_per_m_q16 -
               samples[(index + first + count) % count].curvature_per_m_q16;
    }
}

bool road_build(track_road *out, const course *source, void *memory, size_t memory_bytes)
{
    if (memory_bytes < road_bytes(source))
        return false;
    road_sample *samples = memory;
    const uint32_t count = count_samples(source);
    const int32_t spacing_m_q16 = source->length_m_q16 / (int32_t)count;
    const int32_t length_m_q16 = spacing_m_q16 * (int32_t)count;
    *out = (track_road){
        .samples = samples,
        .sample_count = count,
        .spacing_m_q16 = spacing_m_q16,
        .samples_per_m_q32 = fixed_div_unsigned((uint64_t)1 << 48, (uint32_t)spacing_m_q16),
        .length_m_q16 = length_m_q16,
        .sector_end_m_q16 = {length_m_q16 / 3, length_m_q16 / 3 * 2, length_m_q16},
    };
    sample_centre_line(source, out, samples);
    sample_widths(source, out, samples, ROAD_LEFT);
    sample_widths(source, out, samples, ROAD_RIGHT);
    lay_ribs(out, samples);
    for (uint32_t index = 0; index < count; index++)
        pinch_cell(&samples[index], after(samples, count, index));
    taper_barrier(out, samples, ROAD_LEFT);
    taper_barrier(out, samples, ROAD_RIGHT);
    lay_kerbs(out, samples, -6, 6, 170, true);    /* At the apex. */
    lay_kerbs(out, samples, -20, -4, 110, false); /* At the exit. */
    samples[count] = samples[0];
    out->pit = pit_lane_of(out);
    return true;
}
