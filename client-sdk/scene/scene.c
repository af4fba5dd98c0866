#include "client-sdk/core/view/inside.h"
#include "client-sdk/scene/palette.h"
#include "client-sdk/scene/stage.h"
#include "common/math/angle.h"
#include "common/math/fixed.h"
#include <string.h>

#define MOST_RESTED_FRAMES 3

static const stage_budget budgets[] = {
    [CHICANE_DETAIL_LOW] = {.far_m = 330,
                            .level_ends_m = {52, 130},
                            .builds_per_frame = 1,
                            .slot_count = 56,
                            .slot_vertices = 200,
                            .slot_faces = 144,
                            .fixed_vertices =
                                1120 + STAGE_LOW_NUMBERS * 4 * CAR_NUMBER_FACES(false),
                            .fixed_faces = 704 + STAGE_LOW_NUMBERS * CAR_NUMBER_FACES(false),
                            .draw_limit = 80},
    [CHICANE_DETAIL_HIGH] = {.far_m = 1900,
                             .level_ends_m = {170, 480},
                             .builds_per_frame = 1024,
                             .slot_count = 768,
                             .slot_vertices = CHICANE_MESH_VERTICES,
                             .slot_faces = 3328,
                             .fixed_vertices = 2560 + CHICANE_MAX_CARS * 4 * CAR_NUMBER_FACES(true),
                             .fixed_faces = 1920 + CHICANE_MAX_CARS * CAR_NUMBER_FACES(true),
                             .draw_limit = 1024},
};

/* Where each array starts in the caller's memory. */
typedef struct {
    size_t draws, slots, vertices, faces, tile_slots, end;
} layout;

static layout layout_of(chicane_detail detail)
{
    const stage_budget *budget = &budgets[detail == CHICANE_DETAIL_HIGH];
    size_t tiles = detail == CHICANE_DETAIL_HIGH ? STAGE_TILE_SPAN * STAGE_TILE_SPAN : 0;
    size_t slots = (size_t)budget->slot_count;
    layout at;
    at.draws = sizeof(chicane_scene);
    at.slots = at.draws + budget->draw_limit * sizeof(chicane_draw);
    at.vertices = at.slots + slots * sizeof(stage_slot);
    at.faces =
        at.vertices + (2 * (size_t)budget->fixed_vertices + slots * (size_t)budget->slot_vertices) *
                          sizeof(chicane_vertex);
    at.tile_slots =
        at.faces + (2 * (size_t)budget->fixed_faces + slots * (size_t)budget->slot_faces) *
                       sizeof(chicane_face);
    at.end = at.tile_slots + tiles * LEVELS * sizeof(uint16_t);
    return at;
}

size_t chicane_scene_bytes(chicane_detail detail)
{
    return layout_of(detail).end;
}

/* Area 0 is the cars' and area 1 the backdrop's. */
static mesh_builder fixed_area(const chicane_scene *scene, int area)
{
    const stage_budget *budget = scene->budget;
    return (mesh_builder){.vertices = scene->vertices + area * budget->fixed_vertices,
                          .faces = scene->faces + area * budget->fixed_faces,
                          .vertex_limit = budget->fixed_vertices,
                          .face_limit = budget->fixed_faces};
}

/* Finishes a mesh, and moves the builder on to the room that is left. */
static chicane_mesh keep_mesh(mesh_builder *builder)
{
    chicane_mesh mesh = mesh_finish(builder);
    builder->vertices += mesh.vertex_count;
    builder->vertex_limit -= mesh.vertex_count;
    builder->faces += mesh.face_count;
    builder->face_limit -= mesh.face_count;
    return mesh;
}

/* With the colours of the sky and of the ground under it. */
static void build_backdrop(chicane_scene *scene)
{
    const land_colours *colours = &palette_lands[scene->land.scenery];
    scene->frame.sky_colour = colours->sky;
    scene->frame.horizon_colour = colours->horizon;
    scene->frame.ground_colour =
        scene->land.fine ? colour_between(colours->ground, colours->horizon, 150) : colours->ground;
    mesh_builder builder = fixed_area(scene, 1);
    for (int sector = 0; sector < BACKDROP_SECTORS; sector++) {
        backdrop_build(&builder, sector, &scene->land);
        scene->backdrop[sector] = keep_mesh(&builder);
    }
}

chicane_status chicane_scene_init(void *memory, size_t memory_bytes, chicane_detail detail,
                                  chicane_scene **scene)
{
    layout at = layout_of(detail);
    if (!memory || (uintptr_t)memory % 8 || memory_bytes < at.end)
        return CHICANE_ERR_MEMORY;
    uint8_t *bytes = memory;
    memset(bytes, 0, at.vertices);
    memset(bytes + at.tile_slots, 0, at.end - at.tile_slots);
    chicane_scene *made = memory;
    bool fine = made->land.fine = detail == CHICANE_DETAIL_HIGH;
    made->budget = &budgets[fine];
    made->draws = (void *)(bytes + at.draws);
    made->slots = (void *)(bytes + at.slots);
    made->vertices = (void *)(bytes + at.vertices);
    made->faces = (void *)(bytes + at.faces);
    made->tile_slots = (void *)(bytes + at.tile_slots);
    made->frame = (chicane_frame){
        .far_m = made->budget->far_m,
        .draws = made->draws,
        .labels = made->labels,
        .cars = made->cars,
    };

    mesh_builder builder = fixed_area(made, 0);
    for (car_part part = 0; part < CAR_PARTS; part++) {
        car_model_build(&builder, part, fine);
        chicane_mesh shared = made->car_parts[CHICANE_REVS][part] = keep_mesh(&builder);
        for (chicane_car_kind kind = CHICANE_TOURING; kind < CHICANE_CAR_KINDS; kind++)
            made->car_parts[kind][part] =
                closed_car_build(&builder, kind, part, fine) ? keep_mesh(&builder) : shared;
    }
    racing_line_build_arrow(&builder);
    made->arrow = keep_mesh(&builder);
    made->number_room = builder;
    for (int car = 0; car <= CHICANE_GHOST; car++)
        car_model_paints(car, 0, made->car_paints[car]);
    build_backdrop(made);
    *scene = made;
    return CHICANE_OK;
}

chicane_draw *stage_add(chicane_scene *scene, const chicane_mesh *mesh, chicane_vec3 at_m_q16,
                        int32_t reach_m_q4)
{
    chicane_frame *frame = &scene->frame;
    if (frame->draw_count == scene->budget->draw_limit)
        return NULL;
    int32_t depth_m_q4 = camera_inside(&scene->bounds, 2, stage_offset_m_q4(scene, at_m_q16));
    chicane_draw *draw = &scene->draws[frame->draw_count++];
    *draw = (chicane_draw){
        .mesh = mesh,
        .offset_m_q16 = {at_m_q16.x - frame->eye_m_q16.x, at_m_q16.y - frame->eye_m_q16.y,
                         at_m_q16.z - frame->eye_m_q16.z},
        .flags = depth_m_q4 - reach_m_q4 > STAGE_NEAR_M_Q4 ? 0 : CHICANE_DRAW_NEAR,
        .haze = (uint8_t)fixed_clamp(depth_m_q4 * 8 / frame->far_m - 24, 0, 128),
    };
    return draw;
}

static void add_backdrop(chicane_scene *scene)
{
    for (int sector = 0; sector < BACKDROP_SECTORS; sector++) {
        uint16_t yaw = (uint16_t)((2 * sector + 1) * ANGLE_HALF_TURN / BACKDROP_SECTORS);
        chicane_vec3 middle = {angle_sin_q16(yaw) >> 4, 0, angle_cos_q16(yaw) >> 4};
        if (!camera_sees(&scene->bounds, middle, 1700 + fixed_abs(scene->frame.pitch) / 4))
            continue;
        chicane_draw *draw = stage_add(scene, &scene->backdrop[sector], scene->frame.eye_m_q16, 0);
        if (draw)
            draw->flags |= CHICANE_DRAW_BACKDROP;
    }
}

static void take_track(chicane_scene *scene, const chicane_track *track, scenery_id scenery,
                       bool has_pits)
{
    survey *land = &scene->land;
    if (land->road && land->seed == chicane_track_id(track) && land->scenery == scenery &&
        land->has_pits == has_pits) {
        land->road = road_of_track(track);
        return;
    }
    land->scenery = scenery;
    land->has_pits = has_pits;
    survey_road(land, road_of_track(track), chicane_track_id(track), land->fine);
    for (int slot = 0; slot < scene->budget->slot_count; slot++)
        scene->slots[slot].key = 0;
    build_backdrop(scene);
    scene->camera.following = false;
    scene->builds_left = scene->budget->slot_count;
}

const chicane_pose *chicane_frame_pose(const chicane_frame *frame, int car)
{
    for (unsigned i = 0; i < frame->car_count; i++) {
        if (frame->cars[i].car == car)
            return &frame->cars[i].pose;
    }
    return NULL;
}

void chicane_scene_free_camera(chicane_scene *scene, const chicane_free_camera *camera)
{
    scene->camera.free = camera ? *camera : (chicane_free_camera){0};
}

/* A rollback and a new mesh are each a good part of a console's frame, and the mesh can wait. */
static bool should_rest(chicane_scene *scene, const chicane_race *race)
{
    uint32_t rollbacks = race ? race_rollbacks(race) : 0;
    bool rests = !scene->land.fine && rollbacks != scene->rollbacks_seen &&
                 scene->rested_frames < MOST_RESTED_FRAMES;
    scene->rollbacks_seen = rollbacks;
    scene->rested_frames = rests ? scene->rested_frames + 1 : 0;
    return rests;
}

const chicane_frame *chicane_scene_build(chicane_scene *scene, chicane_race *race,
                                         const chicane_view *view)
{
    chicane_frame *frame = &scene->frame;
    const chicane_track *track = race ? chicane_race_track(race) : NULL;
    chicane_view safe = *view;
    safe.width = (uint16_t)fixed_max(view->width, 1);
    safe.height = (uint16_t)fixed_max(view->height, 1 + safe.width / 16);
    scene->frame_number++;
    scene->builds_left = should_rest(scene, race) ? 0 : scene->budget->builds_per_frame;
    frame->draw_count = frame->label_count = frame->car_count = 0;
    if (track)
        take_track(scene, track, scenery_of(chicane_race_scenery(race)),
                   chicane_race_has_pits(race));
    else
        scene->land.road = NULL;

    if (track)
        frame->car_count = race_list_poses(race, scene->cars);
    camera_aim(&scene->camera, &scene->land, &safe, chicane_frame_pose(frame, view->car), frame);
    scene->bounds = camera_bounds_of(frame, &safe);
    bool mirror = view->camera == CHICANE_CAMERA_REAR && view->width > 2 * view->height;
    scene->zoom_q8 = mirror ? 100 : fixed_max(frame->focal_q12 >> 4, 256);
    add_backdrop(scene);
    if (!track)
        return frame;

    int lit = race_lights_lit(race);
    for (int light = 0; light < CHICANE_START_LIGHTS; light++)
        scene->light_paints[light] =
            light < lit ? CHICANE_RGB(255, 40, 24) : CHICANE_RGB(64, 56, 64);
    stage_add_cars(scene, race, view);
    stage_add_landscape(scene, mirror);
    if (scene->line_shown && view->car == chicane_race_own_car(race) &&
        view->camera != CHICANE_CAMERA_REAR)
        stage_add_racing_line(scene, race);
    return frame;
}
