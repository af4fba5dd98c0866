#include "client-sdk/pc/display/render.h"
#include "common/math/random.h"
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/pilot.h>
#include <stdlib.h>

#define WIDTH 322
#define HEIGHT 181
#define MAGENTA CHICANE_RGB(255, 0, 255)

static uint32_t pixels[WIDTH * HEIGHT];
static const picture target = {pixels, WIDTH, HEIGHT, WIDTH};

/* Blending shows both faults: a sample missed stays black, and one covered twice is too light. */
START_TEST(polygons_that_share_edges_cover_each_sample_once)
{
    enum { CELLS = 12 };
    raster_point grid[CELLS + 1][CELLS + 1];
    uint32_t seed = 1;
    for (int i = 0; i < (CELLS + 1) * (CELLS + 1); i++) {
        int column = i % (CELLS + 1), row = i / (CELLS + 1);
        grid[row][column] =
            (raster_point){(float)(column * 3200 - 2000 + random_between(&seed, -600, 600)) / 100,
                           (float)(row * 2000 - 2000 + random_between(&seed, -400, 400)) / 100};
    }
    raster *filler = raster_create();
    raster_begin(filler, &target, (raster_sky){0});
    for (int i = 0; i < CELLS * CELLS; i++) {
        const raster_point *upper = &grid[i / CELLS][i % CELLS],
                           *lower = &grid[i / CELLS + 1][i % CELLS];
        raster_add(filler, (raster_point[]){upper[0], upper[1], lower[1], lower[0]}, 4,
                   (raster_plane){1, 0, 0}, 0xFEFEFE, true);
    }
    raster_finish(filler);
    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        wrong += pixels[i] != 0x7F7F7F;
    ck_assert_int_eq(wrong, 0);
    raster_destroy(filler);
}
END_TEST

START_TEST(the_nearer_polygon_wins_and_edges_are_smoothed)
{
    raster *filler = raster_create();
    raster_begin(filler, &target, (raster_sky){0});
    const raster_point square[] = {{0, 0}, {20.5F, 0}, {20.5F, 20}, {0, 20}};
    raster_add(filler, square, 4, (raster_plane){0, 0.1F, 0}, 0x0000C0, false);
    raster_add(filler, square, 4, (raster_plane){1, 0, 0}, 0x00C000, false);
    raster_finish(filler);
    ck_assert_uint_eq(pixels[9], 0x00C000);
    ck_assert_uint_eq(pixels[10], 0x0000C0);
    ck_assert_uint_eq(pixels[20], 0x000060);
    raster_destroy(filler);
}
END_TEST

/* With the road alone drawn over magenta, the tarmac round the car must show none of it. */
START_TEST(the_road_has_no_cracks_where_it_passes_the_camera)
{
    test_course *track = test_course_load("highlands");
    outing race = outing_start(track, 0, 0);
    chicane_scene *scene = outing_scene(CHICANE_DETAIL_HIGH);
    raster *filler = raster_create();
    chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
    for (int shot = 0; shot < 60; shot++) {
        outing_step(&race, 77);
        chicane_view view = {CHICANE_CAMERA_COCKPIT, race.car, WIDTH, HEIGHT, race.now_us};
        chicane_frame frame = *chicane_scene_build(scene, race.race, &view);
        chicane_draw road_draws[256];
        unsigned count = 0;
        for (const chicane_draw *draw = frame.draws; draw < frame.draws + frame.draw_count;
             draw++) {
            if (draw->mesh->unit_shift == 7 || draw->mesh->unit_shift == 8)
                road_draws[count++] = *draw;
        }
        frame.draws = road_draws;
        frame.draw_count = count;
        uint32_t near[WIDTH * (HEIGHT / 3)];
        size_t first = WIDTH * HEIGHT - sizeof near / sizeof *near;
        render_frame(filler, &frame, &target, false);
        memcpy(near, pixels + first, sizeof near);
        frame.sky_colour = frame.ground_colour = MAGENTA;
        render_frame(filler, &frame, &target, false);
        ck_assert_msg(memcmp(near, pixels + first, sizeof near) == 0, "a crack in shot %d", shot);
    }
    raster_destroy(filler);
    free(scene);
    outing_end(&race);
    test_course_free(track);
}
END_TEST

SUITE(render, polygons_that_share_edges_cover_each_sample_once,
      the_nearer_polygon_wins_and_edges_are_smoothed,
      the_road_has_no_cracks_where_it_passes_the_camera)
