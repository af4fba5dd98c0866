#include "client-sdk/scene/stage.h"
#include "common/math/random.h"
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/aids.h>
#include <chicane/pilot.h>
#include <stdlib.h>

static bool mesh_is_sound(const chicane_draw *draw, unsigned most_vertices)
{
    const chicane_mesh *mesh = draw->mesh;
    bool sound = mesh->face_count > 0 && mesh->vertex_count <= most_vertices;
    for (const chicane_face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        for (int corner = 0; corner < 4; corner++)
            sound &= face->corners[corner] < mesh->vertex_count;
        if (face->style & CHICANE_FACE_PAINTED)
            sound &= draw->paints && (face->style & 255) < CAR_PAINTS;
    }
    return sound;
}

/* What a console relies on: its range of depth, and the flag that lets it skip clipping. */
static bool suits_the_gte(const chicane_frame *frame, const chicane_draw *draw)
{
    chicane_rotation rotation;
    chicane_vec3 translation;
    chicane_draw_transform(frame, draw, &rotation, &translation);
    bool suits = true;
    for (unsigned i = 0; i < draw->mesh->vertex_count; i++) {
        const chicane_vertex *at = &draw->mesh->vertices[i];
        int32_t depth =
            rotation_row(&rotation, 2, (chicane_vec3){at->x, at->y, at->z}) + translation.z;
        suits &= depth <= INT16_MAX;
        suits &= draw->flags & CHICANE_DRAW_NEAR || depth > 8 << draw->mesh->unit_shift;
    }
    return suits;
}

static bool any_slot_is_full(const chicane_scene *scene)
{
    const stage_budget *budget = scene->budget;
    bool full = false;
    for (const stage_slot *slot = scene->slots; slot < scene->slots + budget->slot_count; slot++)
        full |= slot->key && (slot->mesh.vertex_count == budget->slot_vertices ||
                              slot->mesh.face_count == budget->slot_faces);
    return full;
}

static void check_a_lap(const test_course *track, chicane_detail detail, chicane_scenery scenery,
                        const chicane_rules *rules, const char *name)
{
    outing race = outing_start(track, 19, 3);
    chicane_race_set_car(race.race, CHICANE_PROTOTYPE);
    ck_assert_int_eq(chicane_practice_set_rules(race.practice, rules), CHICANE_OK);
    chicane_race_set_scenery(race.race, scenery);
    chicane_scene *scene = outing_scene(detail);
    chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
    bool low = detail == CHICANE_DETAIL_LOW;
    for (int shot = 0; shot < 60; shot++, outing_step(&race, 80)) {
        chicane_view view = {(chicane_camera)(shot % (CHICANE_CAMERA_ORBIT + 1)), race.car, 320,
                             240, race.now_us};
        const chicane_frame *frame = NULL;
        for (int build = 0; build < (low ? 24 : 1); build++)
            frame = chicane_scene_build(scene, race.race, &view);
        bool sound = true, suits = true;
        for (const chicane_draw *draw = frame->draws; draw < frame->draws + frame->draw_count;
             draw++) {
            sound &= mesh_is_sound(draw, low ? CHICANE_LOW_MESH_VERTICES : CHICANE_MESH_VERTICES);
            suits &= !low || suits_the_gte(frame, draw);
        }
        ck_assert_msg(sound && suits, "%s, shot %d: sound %d, suits %d", name, shot, sound, suits);
        ck_assert_uint_gt(frame->draw_count, 3);
        ck_assert_uint_lt(frame->draw_count, scene->budget->draw_limit);
        ck_assert_msg(!any_slot_is_full(scene), "%s, shot %d: a mesh lost faces", name, shot);
    }
    free(scene);
    outing_end(&race);
}

START_TEST(meshes_are_whole_and_in_range_from_every_camera)
{
    test_course *tracks[] = {test_course_load("club"), test_course_load("highlands"),
                             test_course_random(5, 2000, TEST_COURSE_HILLS | TEST_COURSE_CROSSOVER),
                             test_course_random(6, 29000, TEST_COURSE_HILLS)};
    static const char *const names[] = {"club", "highlands", "crossover", "longest"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const chicane_scenery other = i % 2 ? CHICANE_SCENERY_CITY : CHICANE_SCENERY_DESERT;
        for (chicane_detail detail = CHICANE_DETAIL_LOW; detail <= CHICANE_DETAIL_HIGH; detail++) {
            check_a_lap(tracks[i], detail, CHICANE_SCENERY_COUNTRY, &(chicane_rules){0}, names[i]);
            check_a_lap(tracks[i], detail, other, &(chicane_rules){0}, names[i]);
        }
        test_course_free(tracks[i]);
    }
}
END_TEST

START_TEST(the_pit_lane_and_every_kind_of_car_fit_their_meshes)
{
    static const char *const names[] = {"club", "highlands", "airfield"};
    const chicane_rules rules = {.cars = (1 << CHICANE_CAR_KINDS) - 1, .pit_stops = 2};
    for (chicane_detail detail = CHICANE_DETAIL_LOW; detail <= CHICANE_DETAIL_HIGH; detail++) {
        for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
            test_course *track = test_course_load(names[i]);
            check_a_lap(track, detail, CHICANE_SCENERY_COUNTRY, &rules, names[i]);
            test_course_free(track);
        }
        /* Numbers take what the cars leave. */
        chicane_scene *scene = outing_scene(detail);
        bool fine = detail == CHICANE_DETAIL_HIGH;
        int faces = (fine ? CHICANE_MAX_CARS : STAGE_LOW_NUMBERS) * CAR_NUMBER_FACES(fine);
        ck_assert_int_ge(scene->number_room.face_limit, faces);
        ck_assert_int_ge(scene->number_room.vertex_limit, 4 * faces);
        free(scene);
    }
}
END_TEST

typedef struct {
    unsigned vertices, faces;
    uint32_t ground_colour;
} workload;

/* One scene is used throughout, so it must notice each change of scenery. */
static workload console_workload(const test_course *track, chicane_scene *scene,
                                 chicane_scenery scenery)
{
    outing race = outing_start(track, 0, 0);
    chicane_race_set_scenery(race.race, scenery);
    chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
    workload sum = {0};
    for (int shot = 0; shot < 600; shot++, outing_step(&race, 8)) {
        chicane_view view = {CHICANE_CAMERA_CHASE, race.car, 320, 240, race.now_us};
        const chicane_frame *frame = chicane_scene_build(scene, race.race, &view);
        for (unsigned i = 0; i < frame->draw_count; i++) {
            sum.vertices += frame->draws[i].mesh->vertex_count;
            sum.faces += frame->draws[i].mesh->face_count;
        }
        sum.ground_colour = frame->ground_colour;
    }
    outing_end(&race);
    return sum;
}

START_TEST(other_sceneries_look_different_and_give_a_console_no_more_to_draw)
{
    test_course *track = test_course_load("airfield");
    chicane_scene *scene = outing_scene(CHICANE_DETAIL_LOW);
    const workload country = console_workload(track, scene, CHICANE_SCENERY_COUNTRY);
    for (chicane_scenery other = CHICANE_SCENERY_CITY; other <= CHICANE_SCENERY_DESERT; other++) {
        const workload work = console_workload(track, scene, other);
        ck_assert_uint_ne(work.ground_colour, country.ground_colour);
        ck_assert_uint_le(work.faces, country.faces);
        ck_assert_uint_le(work.vertices, country.vertices);
    }
    free(scene);
    test_course_free(track);
}
END_TEST

START_TEST(wild_driving_leaves_the_scene_sound)
{
    test_course *track = test_course_random(9, 600, TEST_COURSE_HILLS);
    outing race = outing_start(track, 3, 0);
    chicane_scene *scene = outing_scene(CHICANE_DETAIL_LOW);
    chicane_aids aids = {0};
    chicane_race_set_driver(race.race, chicane_aids_drive, &aids);
    uint32_t seed = 1;
    bool sound = true, left_the_road = false;
    for (int shot = 0; shot < 1000; shot++, outing_step(&race, 20)) {
        uint32_t dice = random_next(&seed);
        aids.enabled = dice & CHICANE_ALL_AIDS;
        aids.input = (chicane_input){.left = dice % 5 == 0,
                                     .right = dice % 7 == 0,
                                     .steer = (int16_t)(dice >> 16),
                                     .throttle = dice % 11 ? CHICANE_FULL_PEDAL : 0,
                                     .brake = dice % 11 ? 0 : CHICANE_FULL_PEDAL,
                                     .shift_up = dice % 13 == 0,
                                     .shift_down = dice % 17 == 0,
                                     .reset = dice % 41 == 0};
        chicane_view view = {(chicane_camera)(dice % (CHICANE_CAMERA_ORBIT + 1)),
                             random_between(&seed, -1, 4), (uint16_t)random_next(&seed),
                             (uint16_t)random_next(&seed), race.now_us};
        const chicane_frame *frame = chicane_scene_build(scene, race.race, &view);
        for (unsigned i = 0; i < frame->draw_count; i++)
            sound &= mesh_is_sound(&frame->draws[i], CHICANE_LOW_MESH_VERTICES);
        left_the_road |= outing_dials(&race).surface == CHICANE_GRASS;
    }
    ck_assert(sound && left_the_road);
    free(scene);
    outing_end(&race);
    test_course_free(track);
}
END_TEST

START_TEST(the_integer_transform_is_the_documented_one)
{
    /* The camera looks east, and a car 10 m away faces north: its nose points to the left. */
    chicane_frame frame = {.yaw = 16384, .rotation = {{{0, 0, -4096}, {0, 4096, 0}, {4096, 0, 0}}}};
    chicane_mesh mesh = {.unit_shift = 8};
    chicane_draw draw = {.mesh = &mesh,
                         .offset_m_q16 = {10 * CHICANE_METRE, -CHICANE_METRE, 0},
                         .flags = CHICANE_DRAW_TURNED};
    chicane_rotation rotation;
    chicane_vec3 at;
    chicane_draw_transform(&frame, &draw, &rotation, &at);
    ck_assert(at.x == 0 && at.y == -256 && at.z == 2560);
    ck_assert_int_eq(rotation.rows[0][2], -4096);
    /* Nose up by 30 degrees lifts it by half; rolling right by 30 drops the right side likewise. */
    draw.pitch = 65536 / 12;
    chicane_draw_transform(&frame, &draw, &rotation, &at);
    ck_assert_int_le(abs(rotation.rows[1][2] - 2048), 2);
    draw.roll = draw.pitch;
    draw.pitch = 0;
    chicane_draw_transform(&frame, &draw, &rotation, &at);
    ck_assert_int_le(abs(rotation.rows[1][0] + 2048), 2);
}
END_TEST

START_TEST(a_scene_needs_its_memory_but_no_race)
{
    chicane_scene *scene = outing_scene(CHICANE_DETAIL_LOW), *other = NULL;
    const chicane_frame *frame = chicane_scene_build(scene, NULL, &(chicane_view){0});
    for (unsigned i = 0; i < frame->draw_count; i++)
        ck_assert(frame->draws[i].flags & CHICANE_DRAW_BACKDROP);
    ck_assert_int_eq(chicane_scene_init(scene, chicane_scene_bytes(CHICANE_DETAIL_LOW) - 1,
                                        CHICANE_DETAIL_LOW, &other),
                     CHICANE_ERR_MEMORY);
    free(scene);
}
END_TEST

SUITE(scene, the_pit_lane_and_every_kind_of_car_fit_their_meshes,
      other_sceneries_look_different_and_give_a_console_no_more_to_draw,
      wild_driving_leaves_the_scene_sound, meshes_are_whole_and_in_range_from_every_camera,
      the_integer_transform_is_the_documented_one, a_scene_needs_its_memory_but_no_race)
