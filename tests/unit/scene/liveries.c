#include "client-sdk/scene/car_model.h"
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/hud.h>
#include <stdlib.h>
#include <string.h>

#define PURPLE 8
#define PURPLE_PAINT CHICANE_RGB(148, 64, 220)

static chicane_canvas canvas;

static int count_shapes(chicane_shape_kind kind, uint32_t colour, const char *text)
{
    int count = 0;
    for (const chicane_shape *at = canvas.shapes; at < canvas.shapes + canvas.shape_count; at++)
        count += at->kind == kind && (text ? strcmp(at->text, text) == 0 : at->colour == colour);
    return count;
}

START_TEST(a_livery_shows_on_the_car_the_map_and_the_standings)
{
    test_course *track = test_course_load("club");
    for (chicane_detail detail = 0; detail <= CHICANE_DETAIL_HIGH; detail++) {
        outing race = outing_start(track, 2, 3);
        chicane_scene *scene = outing_scene(detail);
        chicane_view view = {CHICANE_CAMERA_CHASE, race.car, 320, 240, 0};
        const chicane_frame *frame = chicane_scene_build(scene, race.race, &view);
        unsigned plain_draws = frame->draw_count;
        ck_assert_int_eq(chicane_race_set_livery(race.race, PURPLE, 44), CHICANE_OK);
        frame = chicane_scene_build(scene, race.race, &view);
        ck_assert_uint_eq(frame->draw_count, plain_draws + 1);
        const chicane_draw *nearest = frame->draws;
        while (!(nearest->flags & CHICANE_DRAW_TURNED))
            nearest++;
        ck_assert_uint_eq(nearest->paints[0], colour_scaled(PURPLE_PAINT, mesh_shade_light_q8(0)));

        chicane_canvas_begin(&canvas, 320, 240, 1);
        chicane_hud_draw(&(chicane_hud){0}, &canvas, race.race, &view, frame, CHICANE_NO_LINK);
        ck_assert_int_eq(count_shapes(CHICANE_SHAPE_DOT, PURPLE_PAINT, NULL), 1);
        ck_assert_int_eq(count_shapes(CHICANE_SHAPE_BOX, PURPLE_PAINT, NULL), 1);
        ck_assert_int_eq(count_shapes(CHICANE_SHAPE_TEXT, 0, "44"), 1);
        free(scene);
        outing_end(&race);
    }
    test_course_free(track);
}
END_TEST

START_TEST(every_number_fits_the_room_kept_for_it)
{
    static chicane_vertex vertices[1024];
    static chicane_face faces[1024];
    for (unsigned i = 0; i < 2 * CHICANE_MAX_NUMBER; i++) {
        bool fine = i & 1;
        mesh_builder mesh = {
            .vertices = vertices, .faces = faces, .vertex_limit = 1024, .face_limit = 1024};
        car_model_number(&mesh, i % CHICANE_CAR_KINDS, 1 + i / 2, fine);
        ck_assert_int_le(mesh.face_count, CAR_NUMBER_FACES(fine));
        ck_assert_int_le(mesh.vertex_count, 4 * CAR_NUMBER_FACES(fine));
    }
}
END_TEST

SUITE(liveries, a_livery_shows_on_the_car_the_map_and_the_standings,
      every_number_fits_the_room_kept_for_it)
