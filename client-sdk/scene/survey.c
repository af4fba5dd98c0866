#include "client-sdk/scene/survey.h"

#include "common/math/fixed.h"

#define BOXES_TAPER_M_Q16 (12 * 65536)

pit_span survey_pit_span(const survey *land, const road_sample *at)
{
    const track_road *road = land->road;
    const pit_lane *lane = &road->pit;
    int32_t into_m_q16 = (int32_t)(at - road->samples) * road->spacing_m_q16 - lane->entry_m_q16;
    if (into_m_q16 < 0)
        into_m_q16 += road->length_m_q16;
    if (into_m_q16 >= lane->length_m_q16)
        return (pit_span){0, 0};
    int32_t middle_m_q16 = fixed_abs(pit_lane_offset_m_q16(lane, into_m_q16));
    int32_t outside_m_q16 =
        fixed_max(lane->limit_m_q16 - into_m_q16, into_m_q16 - lane->merge_m_q16);
    int32_t boxes_m_q16 = pit_lane_ease(PIT_STRIP_M_Q16, 0, outside_m_q16, BOXES_TAPER_M_Q16);
    return (pit_span){(middle_m_q16 - PIT_STRIP_M_Q16 / 2) >> 8,
                      (middle_m_q16 + PIT_STRIP_M_Q16 / 2 + boxes_m_q16) >> 8};
}

static void survey_one(survey *land, int index)
{
    const track_road *road = land->road;
    uint32_t first = survey_first_sample(index), end = survey_end_sample(land, index);
    const road_sample *middle = &road->samples[(first + end) / 2];
    int32_t widest_m_q8 = 0;
    for (const road_sample *at = &road->samples[first]; at <= &road->samples[end]; at++) {
        widest_m_q8 = fixed_max(widest_m_q8, fixed_max(survey_barrier_m_q8(land, at, ROAD_LEFT),
                                                       survey_barrier_m_q8(land, at, ROAD_RIGHT)));
        land->hilly |= fixed_abs(at->y_m_q16 - road->samples->y_m_q16) > 65536;
    }
    chunk *piece = &land->chunks[index];
    *piece = (chunk){
        .x_m = (int16_t)(middle->x_m_q16 >> 16),
        .y_m = (int16_t)(middle->y_m_q16 >> 16),
        .z_m = (int16_t)(middle->z_m_q16 >> 16),
        .radius_m = (int16_t)((widest_m_q8 >> 8) + (road->spacing_m_q16 * CHUNK_SAMPLES >> 17) + 3),
        .bend = (int16_t)(road->samples[end].heading - road->samples[first].heading),
    };
    land->low_y_m = fixed_min(land->low_y_m, piece->y_m);
    land->low_x_m = fixed_min(land->low_x_m, piece->x_m);
    land->high_x_m = fixed_max(land->high_x_m, piece->x_m);
    land->low_z_m = fixed_min(land->low_z_m, piece->z_m);
    land->high_z_m = fixed_max(land->high_z_m, piece->z_m);
}

void survey_road(survey *out, const track_road *road, uint32_t seed, bool fine)
{
    out->road = road;
    out->seed = seed;
    out->fine = fine;
    out->hilly = false;
    out->pit_side = road->pit.lane_offset_m_q16 > 0 ? ROAD_RIGHT : ROAD_LEFT;
    out->low_x_m = out->low_y_m = out->low_z_m = INT32_MAX;
    out->high_x_m = out->high_z_m = INT32_MIN;
    out->chunk_count = (int)((road->sample_count + CHUNK_SAMPLES - 1) / CHUNK_SAMPLES);
    for (int index = 0; index < out->chunk_count; index++)
        survey_one(out, index);
}

void survey_neighbours(const survey *land, int32_t x_m, int32_t z_m, int32_t radius_m,
                       neighbours *out)
{
    int32_t chunk_m = (land->road->spacing_m_q16 * CHUNK_SAMPLES >> 16) + 2;
    out->count = 0;
    for (int index = 0; index < land->chunk_count && out->count < MAX_NEIGHBOURS; index++) {
        const chunk *piece = &land->chunks[index];
        int32_t apart_m = fixed_max(fixed_abs(piece->x_m - x_m), fixed_abs(piece->z_m - z_m));
        if (apart_m <= radius_m + piece->radius_m)
            out->chunks[out->count++] = (uint16_t)index;
        else /* The road cannot come back sooner, and no chunk has a radius of 100 m. */
            index += fixed_max(apart_m - radius_m - 100, 0) / chunk_m;
    }
}

void survey_strangers(const survey *land, const neighbours *near, int index, neighbours *out)
{
    out->count = 0;
    for (int i = 0; i < near->count; i++) {
        int32_t apart = fixed_abs(near->chunks[i] - index);
        if (apart > 2 && apart < land->chunk_count - 2)
            out->chunks[out->count++] = near->chunks[i];
    }
}

clearance survey_clearance(const survey *land, const neighbours *near, chicane_vec3 at_m_q16,
                           int32_t enough_m)
{
    clearance best = {enough_m * 16, 0};
    int32_t x_m_q4 = at_m_q16.x >> 12, z_m_q4 = at_m_q16.z >> 12, stride = land->fine ? 2 : 4;
    int32_t slack_m_q4 = land->road->spacing_m_q16 * stride * 3 >> 14;
    for (int i = 0; i < near->count; i++) {
        const chunk *piece = &land->chunks[near->chunks[i]];
        int32_t reach_m_q4 = piece->radius_m * 16 + fixed_max(best.beyond_m_q4, 0);
        int32_t east_m_q4 = piece->x_m * 16 - x_m_q4, north_m_q4 = piece->z_m * 16 - z_m_q4;
        if (east_m_q4 * east_m_q4 + north_m_q4 * north_m_q4 > reach_m_q4 * reach_m_q4)
            continue;
        const road_sample *end = &land->road->samples[survey_end_sample(land, near->chunks[i])];
        const road_sample *at = &land->road->samples[survey_first_sample(near->chunks[i])];
        for (int32_t left = (int32_t)(end - at); left > 0; left -= stride) {
            at = end - left;
            int32_t x = x_m_q4 - (at->x_m_q16 >> 12), z = z_m_q4 - (at->z_m_q16 >> 12);
            int32_t along = (x * at->forward_x_q14 + z * at->forward_z_q14) >> 14;
            int32_t across = (x * at->forward_z_q14 - z * at->forward_x_q14) >> 14;
            int32_t beyond = fixed_abs(across) - (survey_barrier_m_q8(land, at, across > 0) >> 4);
            if (fixed_abs(along) > slack_m_q4)
                beyond = fixed_max(beyond, fixed_abs(along) - slack_m_q4);
            if (beyond < best.beyond_m_q4)
                best = (clearance){beyond, at->y_m_q16};
        }
    }
    return best;
}
