/* Chooses the chunks of road and tiles of terrain in sight, and keeps their meshes. */
#include "client-sdk/scene/stage.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"

#define TILE_RADIUS_M 200
#define TERRAIN_MARGIN_M 1100 /* Round the course. */
#define MIRROR_FAR_M 400

static stage_slot *cached(chicane_scene *scene, const uint16_t slots[LEVELS], uint32_t key,
                          detail_level level)
{
    stage_slot *slot = &scene->slots[slots[level]];
    return slot->key == key + level ? slot : NULL;
}

/* Takes the slot that has gone longest unused, unless every one is in this frame. */
static stage_slot *claim(chicane_scene *scene, uint16_t *entry, uint32_t key, mesh_builder *mesh)
{
    const stage_budget *budget = scene->budget;
    int oldest = 0;
    uint32_t longest = 0;
    for (int i = 0; i < budget->slot_count && longest < UINT32_MAX; i++) {
        const stage_slot *slot = &scene->slots[i];
        uint32_t age = slot->key ? scene->frame_number - slot->used_frame : UINT32_MAX;
        if (age > longest) {
            longest = age;
            oldest = i;
        }
    }
    if (longest == 0)
        return NULL;
    scene->builds_left--;
    *entry = (uint16_t)oldest;
    scene->slots[oldest].key = key;
    *mesh = (mesh_builder){
        .vertices = scene->vertices + 2 * budget->fixed_vertices + oldest * budget->slot_vertices,
        .faces = scene->faces + 2 * budget->fixed_faces + oldest * budget->slot_faces,
        .vertex_limit = budget->slot_vertices,
        .face_limit = budget->slot_faces};
    return &scene->slots[oldest];
}

static void seal(stage_slot *slot, const mesh_builder *mesh, uint16_t yaw)
{
    int32_t sin = angle_sin_q16(yaw) >> 4, cos = angle_cos_q16(yaw) >> 4;
    chicane_vec3 low = {0, 0, 0}, high = low;
    slot->mesh = mesh_finish(mesh);
    for (const chicane_vertex *at = mesh->vertices, *end = at + slot->mesh.vertex_count; at < end;
         at++) {
        int32_t x = (at->x * cos - at->z * sin) >> 12, z = (at->x * sin + at->z * cos) >> 12;
        low = (chicane_vec3){fixed_min(low.x, x), fixed_min(low.y, at->y), fixed_min(low.z, z)};
        high = (chicane_vec3){fixed_max(high.x, x), fixed_max(high.y, at->y), fixed_max(high.z, z)};
    }
    int shift = mesh->unit_shift - 3;
    int32_t x = (low.x + high.x) >> shift, z = (low.z + high.z) >> shift;
    slot->origin_m_q16 = mesh->origin_m_q16;
    slot->middle_m_q4 = (chicane_vec3){(x * cos + z * sin) >> 12, (low.y + high.y) >> shift,
                                       (z * cos - x * sin) >> 12};
    slot->half_m_q4 =
        (chicane_vec3){((high.x - low.x) >> shift) + 8, ((high.y - low.y) >> shift) + 8,
                       ((high.z - low.z) >> shift) + 8};
    slot->sin_q12 = sin;
    slot->cos_q12 = cos;
}

/* How far a slot's box reaches from its middle along a normal. */
static int32_t half_along_m_q4(const stage_slot *slot, const int32_t normal[3])
{
    int32_t across = (normal[0] * slot->cos_q12 - normal[2] * slot->sin_q12) >> 12;
    int32_t along = (normal[0] * slot->sin_q12 + normal[2] * slot->cos_q12) >> 12;
    return (fixed_abs(across) * slot->half_m_q4.x + fixed_abs(normal[1]) * slot->half_m_q4.y +
            fixed_abs(along) * slot->half_m_q4.z) >>
           12;
}

static void add_slot(chicane_scene *scene, stage_slot *slot)
{
    const camera_bounds *bounds = &scene->bounds;
    slot->used_frame = scene->frame_number;
    chicane_vec3 origin = stage_offset_m_q4(scene, slot->origin_m_q16);
    chicane_vec3 middle = {origin.x + slot->middle_m_q4.x, origin.y + slot->middle_m_q4.y,
                           origin.z + slot->middle_m_q4.z};
    int32_t inside_m_q4 = 0;
    for (int plane = 0; plane < 3; plane++) {
        inside_m_q4 = camera_inside(bounds, plane, middle);
        if (inside_m_q4 < 0 && inside_m_q4 + half_along_m_q4(slot, bounds->normals_q12[plane]) < 0)
            return;
    }
    int32_t depth_m_q4 = camera_inside(bounds, 2, origin);
    const chicane_vec3 *half = &slot->half_m_q4;
    int32_t nearest_m_q4 =
        inside_m_q4 - (half->x + half->y + half->z); /* Enough, when it is far. */
    if (nearest_m_q4 <= STAGE_NEAR_M_Q4)
        nearest_m_q4 = inside_m_q4 - half_along_m_q4(slot, bounds->normals_q12[2]);
    chicane_draw *draw =
        stage_add(scene, &slot->mesh, slot->origin_m_q16, depth_m_q4 - nearest_m_q4);
    if (draw)
        draw->paints = scene->light_paints;
}

static OUT_OF_LINE stage_slot *build_chunk(chicane_scene *scene, int index, uint32_t key,
                                           detail_level level)
{
    survey *land = &scene->land;
    chunk *piece = &land->chunks[index];
    mesh_builder mesh;
    stage_slot *slot = claim(scene, &piece->slots[level], key + level, &mesh);
    if (!slot)
        return NULL;
    chunk_site site;
    site.land = land;
    site.index = index;
    site.level = level;
    survey_neighbours(land, piece->x_m, piece->z_m, piece->radius_m + CHUNK_SURROUND_M, &site.near);
    survey_strangers(land, &site.near, index, &site.strangers);
    /* The finer unit reaches 128 m, which only the very widest run-offs outgrow. */
    mesh_begin(&mesh, !land->fine ? 6 : piece->radius_m < 64 ? 8 : 7, survey_origin_m_q16(piece));
    ribbon_build(&mesh, &site);
    trackside_build(&mesh, &site);
    uint32_t middle = (survey_first_sample(index) + survey_end_sample(land, index)) / 2;
    seal(slot, &mesh, land->road->samples[middle].heading);
    return slot;
}

static void add_chunk(chicane_scene *scene, int index, int32_t range_m)
{
    const stage_budget *budget = scene->budget;
    const uint16_t *slots = scene->land.chunks[index].slots;
    int32_t seen_m = range_m * 256 / (scene->land.fine ? scene->zoom_q8 : 256);
    detail_level level = (seen_m > budget->level_ends_m[0]) + (seen_m > budget->level_ends_m[1]);
    uint32_t key = (uint32_t)(index + 1) * 4;
    stage_slot *slot = cached(scene, slots, key, level);
    if (!slot && scene->builds_left > 0)
        slot = build_chunk(scene, index, key, level);
    for (detail_level other = LEVEL_NEAR; !slot && other < LEVELS; other++)
        slot = cached(scene, slots, key, other);
    /* A hole in the distance can wait for a frame, but not one under the car. */
    if (!slot && level == LEVEL_NEAR)
        slot = build_chunk(scene, index, key, level);
    if (slot)
        add_slot(scene, slot);
}

static IN_ONE_PIECE void add_road(chicane_scene *scene, int32_t far_m)
{
    const survey *land = &scene->land;
    const chicane_vec3 *eye = &scene->frame.eye_m_q16;
    int32_t chunk_m = (land->road->spacing_m_q16 * CHUNK_SAMPLES >> 16) * 9 / 8 + 2;
    const chicane_vec3 eye_m = {eye->x >> 16, eye->y >> 16, eye->z >> 16};
    for (int index = 0, count = land->chunk_count; index < count; index++) {
        const chunk *piece = &land->chunks[index];
        chicane_vec3 offset_m = {piece->x_m - eye_m.x, piece->y_m - eye_m.y, piece->z_m - eye_m.z};
        int32_t range_m = stage_range(offset_m.x, offset_m.z);
        if (range_m > far_m)
            index += (range_m - far_m) / chunk_m;
        else if (camera_sees(&scene->bounds, offset_m, piece->radius_m + CHUNK_SURROUND_M))
            add_chunk(scene, index, range_m);
    }
}

static void add_tile(chicane_scene *scene, int32_t tile_x, int32_t tile_z, int32_t range_m)
{
    const int32_t mask = STAGE_TILE_SPAN - 1;
    uint16_t *slots = scene->tile_slots[(tile_x & mask) * STAGE_TILE_SPAN + (tile_z & mask)];
    uint32_t key = 1U << 31 | (uint32_t)(tile_x & 1023) << 12 | (uint32_t)(tile_z & 1023) << 2;
    detail_level level = (range_m > 380) + (range_m > 1300);
    stage_slot *slot = cached(scene, slots, key, level);
    mesh_builder mesh;
    if (!slot) {
        slot = claim(scene, &slots[level], key + level, &mesh);
        if (!slot)
            return;
        terrain_build(&mesh, &scene->land, tile_x, tile_z, level);
        seal(slot, &mesh, 0);
    }
    add_slot(scene, slot);
}

static int32_t tile_of(int32_t position_m)
{
    return (position_m + 256 * TERRAIN_TILE_M) / TERRAIN_TILE_M - 256;
}

static void add_terrain(chicane_scene *scene, int32_t far_m)
{
    const survey *land = &scene->land;
    int32_t eye_x_m = scene->frame.eye_m_q16.x >> 16, eye_z_m = scene->frame.eye_m_q16.z >> 16;
    int32_t west = tile_of(fixed_max(eye_x_m - far_m, land->low_x_m - TERRAIN_MARGIN_M));
    int32_t east = tile_of(fixed_min(eye_x_m + far_m, land->high_x_m + TERRAIN_MARGIN_M));
    int32_t south = tile_of(fixed_max(eye_z_m - far_m, land->low_z_m - TERRAIN_MARGIN_M));
    int32_t north = tile_of(fixed_min(eye_z_m + far_m, land->high_z_m + TERRAIN_MARGIN_M));
    for (int32_t tile_x = west; tile_x <= east; tile_x++) {
        for (int32_t tile_z = south; tile_z <= north; tile_z++) {
            chicane_vec3 offset_m = {tile_x * TERRAIN_TILE_M + TERRAIN_TILE_M / 2 - eye_x_m, 0,
                                     tile_z * TERRAIN_TILE_M + TERRAIN_TILE_M / 2 - eye_z_m};
            int32_t range_m = stage_range(offset_m.x, offset_m.z);
            if (range_m < far_m && camera_sees(&scene->bounds, offset_m, TILE_RADIUS_M + 60))
                add_tile(scene, tile_x, tile_z, range_m);
        }
    }
}

void stage_add_landscape(chicane_scene *scene, bool mirror)
{
    int32_t far_m = mirror ? fixed_min(scene->frame.far_m, MIRROR_FAR_M) : scene->frame.far_m;
    add_road(scene, scene->land.fine && !mirror ? far_m * 2 / 3 : far_m);
    if (scene->land.fine)
        add_terrain(scene, far_m + (mirror ? TILE_RADIUS_M : 0));
}
