/* The scene's state, shared by the parts that fill its list of draws. */
#ifndef CLIENT_SDK_SCENE_STAGE_H
#define CLIENT_SDK_SCENE_STAGE_H

#include "client-sdk/scene/camera.h"
#include "client-sdk/scene/car_model.h"
#include "client-sdk/scene/world.h"

#define STAGE_LABELS 3
#define STAGE_NEAR_M_Q4 (9 * 16) /* See CHICANE_DRAW_NEAR. */
#define STAGE_LOW_NUMBERS 3
#define STAGE_TILE_SPAN 32 /* More tiles than can be seen in a row. */

typedef struct {
    int32_t far_m;
    int32_t level_ends_m[LEVELS - 1];
    int builds_per_frame;
    int slot_count, slot_vertices, slot_faces;
    int fixed_vertices, fixed_faces; /* For the cars, and as many again for the backdrop. */
    unsigned draw_limit;
} stage_budget;

/* A place in the cache for the mesh of one chunk or tile at one level. */
typedef struct {
    uint32_t key; /* 0 if empty. */
    uint32_t used_frame;
    chicane_mesh mesh;
    chicane_vec3 origin_m_q16;
    /* A box round it, from its origin, turned so that z lies along (sin, cos). */
    chicane_vec3 middle_m_q4, half_m_q4;
    int32_t sin_q12, cos_q12;
} stage_slot;

/* The plates of one car. */
typedef struct {
    unsigned number; /* 0 until they are built. */
    chicane_car_kind kind;
    chicane_mesh mesh;
} stage_number;

struct chicane_scene {
    const stage_budget *budget;
    chicane_frame frame;
    camera_memory camera;
    camera_bounds bounds;
    int32_t zoom_q8; /* How much nearer things look than through the usual lens. */
    uint32_t frame_number;
    int builds_left, rested_frames;
    uint32_t rollbacks_seen;

    chicane_draw *draws;
    chicane_label labels[STAGE_LABELS];
    chicane_placing cars[CHICANE_MAX_CARS + 1];
    stage_slot *slots;
    chicane_vertex *vertices; /* The cars', the backdrop's, and then each slot's. */
    chicane_face *faces;
    uint16_t (*tile_slots)[LEVELS];

    chicane_mesh car_parts[CHICANE_CAR_KINDS][CAR_PARTS];
    chicane_mesh arrow; /* Of the racing line. */
    bool line_shown;
    chicane_mesh backdrop[BACKDROP_SECTORS];
    uint32_t car_paints[CHICANE_MAX_CARS + 1][CAR_PAINTS];
    uint8_t car_colours[CHICANE_MAX_CARS + 1]; /* The choices that those paints were mixed for. */
    stage_number numbers[CHICANE_MAX_CARS];
    mesh_builder number_room; /* What the cars' area has left. */
    uint32_t light_paints[CHICANE_START_LIGHTS];
    survey land;
};

/* Adds a draw with no angles or paints, or returns NULL if the list is full. `reach_m_q4` is how
 * far the mesh extends towards the camera from its origin. */
chicane_draw *stage_add(chicane_scene *scene, const chicane_mesh *mesh, chicane_vec3 at_m_q16,
                        int32_t reach_m_q4);

void stage_add_landscape(chicane_scene *scene, bool mirror);
void racing_line_build_arrow(mesh_builder *mesh);
void stage_add_racing_line(chicane_scene *scene, chicane_race *race);
void stage_add_cars(chicane_scene *scene, const chicane_race *race, const chicane_view *view);

static inline chicane_vec3 stage_offset_m_q4(const chicane_scene *scene, chicane_vec3 at_m_q16)
{
    const chicane_vec3 *eye = &scene->frame.eye_m_q16;
    return (chicane_vec3){(at_m_q16.x >> 12) - (eye->x >> 12), (at_m_q16.y >> 12) - (eye->y >> 12),
                          (at_m_q16.z >> 12) - (eye->z >> 12)};
}

/* Within 7% of the length of (x, z). */
static inline int32_t stage_range(int32_t x, int32_t z)
{
    x = x < 0 ? -x : x;
    z = z < 0 ? -z : z;
    return x > z ? x + z * 3 / 8 : z + x * 3 / 8;
}

#endif
