/* The road divided into chunks, each of which becomes one mesh, and what is known of each before
 * it is built. */
#ifndef CLIENT_SDK_SCENE_SURVEY_H
#define CLIENT_SDK_SCENE_SURVEY_H

#include "common/track/road.h"
#include "common/track/scenery.h"
#include <chicane/scene.h>

#define CHUNK_SAMPLES 16
#define MAX_CHUNKS (ROAD_MAX_SAMPLES / CHUNK_SAMPLES)
/* Nothing in a chunk's mesh lies further than this outside a barrier. */
#define CHUNK_SURROUND_M 28

typedef enum { LEVEL_NEAR, LEVEL_MIDDLE, LEVEL_FAR, LEVELS } detail_level;

typedef struct {
    int16_t x_m, y_m, z_m; /* Its middle, and its mesh's origin. */
    int16_t radius_m;      /* Holds it as far as the barriers. */
    int16_t bend;          /* The angle that it turns through; positive to the right. */
    uint16_t slots[LEVELS];
} chunk;

typedef struct {
    const track_road *road;
    uint32_t seed;
    bool fine; /* High detail. */
    bool hilly;
    bool has_pits; /* The lane is open, and so drawn. */
    road_side pit_side;
    scenery_id scenery;
    int32_t low_x_m, high_x_m, low_z_m, high_z_m, low_y_m;
    int chunk_count;
    chunk chunks[MAX_CHUNKS];
} survey;

#define MAX_NEIGHBOURS 160

/* The chunks round some spot, so that questions about it need not search the whole lap. */
typedef struct {
    int count;
    uint16_t chunks[MAX_NEIGHBOURS];
} neighbours;

typedef struct {
    int32_t beyond_m_q4; /* Outside the nearest barrier; negative between the barriers. */
    int32_t y_m_q16;     /* Of the road there. */
} clearance;

void survey_road(survey *out, const track_road *road, uint32_t seed, bool fine);
void survey_neighbours(const survey *land, int32_t x_m, int32_t z_m, int32_t radius_m,
                       neighbours *out);
/* The same list without the chunks that lead into and out of one. */
void survey_strangers(const survey *land, const neighbours *near, int index, neighbours *out);
/* Exact to a metre or so near a barrier. It looks no further than `enough_m`. */
clearance survey_clearance(const survey *land, const neighbours *near, chicane_vec3 at_m_q16,
                           int32_t enough_m);

/* The pit lane's tarmac, from the centre line outwards. Zeros where there is none. */
typedef struct {
    int32_t inner_m_q8, outer_m_q8;
} pit_span;

/* In both of these, `at` is one of the road's own samples. */
pit_span survey_pit_span(const survey *land, const road_sample *at);

/* The barrier that is drawn, which goes round the outside of the pit lane. */
static inline int32_t survey_barrier_m_q8(const survey *land, const road_sample *at, road_side side)
{
    int32_t barrier_m_q8 = at->barrier_m_q8[side];
    if (!land->has_pits || side != land->pit_side)
        return barrier_m_q8;
    int32_t outer_m_q8 = survey_pit_span(land, at).outer_m_q8;
    return outer_m_q8 > barrier_m_q8 ? outer_m_q8 : barrier_m_q8;
}

/* Any index will do: it wraps round the lap. */
static inline const chunk *survey_chunk(const survey *land, int index)
{
    return &land->chunks[(index + 8 * land->chunk_count) % land->chunk_count];
}

static inline uint32_t survey_first_sample(int index)
{
    return (uint32_t)index * CHUNK_SAMPLES;
}

/* The last chunk may be short. */
static inline uint32_t survey_end_sample(const survey *land, int index)
{
    return index + 1 < land->chunk_count ? survey_first_sample(index + 1)
                                         : land->road->sample_count;
}

static inline chicane_vec3 survey_origin_m_q16(const chunk *piece)
{
    return (chicane_vec3){piece->x_m * 65536, piece->y_m * 65536, piece->z_m * 65536};
}

/* A point on a sample's rib, to the right of the centre line and above it. */
static inline chicane_vec3 survey_beside(const road_sample *at, int32_t offset_m_q8,
                                         int32_t up_m_q8)
{
    return (chicane_vec3){at->x_m_q16 + (at->rib_x_q14 * offset_m_q8 >> 6),
                          at->y_m_q16 + up_m_q8 * 256,
                          at->z_m_q16 + (at->rib_z_q14 * offset_m_q8 >> 6)};
}

#endif
