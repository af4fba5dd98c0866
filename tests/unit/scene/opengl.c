/* The OpenGL renderer against the software one, on whatever driver EGL finds with no screen. */
#include "client-sdk/pc/display/display.h"
#include "client-sdk/pc/display/gl.h"
#include "client-sdk/pc/display/gl_context.h"
#include "tests/support/suite.h"
#include "tests/unit/scene/outing.h"
#include <chicane/hud.h>
#include <chicane/pilot.h>

#define WIDTH 640
#define HEIGHT 360
/* Of 255, in a pixel's most different channel. */
#define MOST_MEAN_DIFFERENCE 2.0
#define PLAINLY_DIFFERENT 32
#define MOST_PERCENT_PLAINLY_DIFFERENT 0.5

static const char *lack_of_opengl(void)
{
    void *library = SDL_LoadObject("libEGL.so.1");
    SDL_UnloadObject(library);
    return library ? NULL : "no EGL (Debian: libegl1 libgl1-mesa-dri)";
}

/* Graphics drivers keep memory until the process ends. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __lsan_disable(void) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static display *open_display(const char *video_driver, display_method method)
{
    if (__lsan_disable)
        __lsan_disable();
    SDL_setenv("SDL_VIDEODRIVER", video_driver, 1);
    SDL_setenv("SDL_RENDER_DRIVER", "software", 1);
    SDL_setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", 1); /* It would take the current context. */
    SDL_setenv("LP_NUM_THREADS", "0", 1);
    ck_assert_int_eq(SDL_Init(SDL_INIT_VIDEO), 0);
    display *view = memory_zeroed(sizeof *view);
    ck_assert_msg(display_open(view, WIDTH, HEIGHT, method), "%s", SDL_GetError());
    return view;
}

static void close_display(display *view)
{
    display_close(view);
    free(view);
}

/* Draws the scene, a mirror and the HUD. */
static picture photograph(display *view, chicane_scene *scene, const outing *race,
                          chicane_camera camera)
{
    chicane_hud hud = {.table = camera == CHICANE_CAMERA_HELICOPTER};
    chicane_view ahead = {.camera = camera, .car = race->car, .now_us = race->now_us};
    chicane_view behind = {.camera = CHICANE_CAMERA_REAR, .car = race->car, .now_us = race->now_us};
    ck_assert(display_begin(view, false));
    const chicane_frame *frame = display_scene(view, scene, race->race, &ahead, NULL);
    chicane_hud_draw(&hud, &view->canvas, race->race, &ahead, frame, CHICANE_NO_LINK);
    chicane_canvas_text(&view->canvas, 240, 60, 2, CHICANE_LEFT, CHICANE_WHITE, "Ζωή Юля Zoë");
    display_scene(view, scene, race->race, &behind, &(SDL_Rect){245, 10, 150, 38});
    display_finish(view);
    picture taken = picture_create(view->width, view->height);
    view->drawing->read(view->drawing, &taken);
    return taken;
}

static void assert_alike(picture one, picture other, const char *shot)
{
    int count = one.width * one.height, total = 0, plainly = 0;
    for (int i = 0; i < count; i++) {
        int most = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int apart =
                abs((int)(one.pixels[i] >> shift & 255) - (int)(other.pixels[i] >> shift & 255));
            most = SDL_max(most, apart);
        }
        total += most;
        plainly += most > PLAINLY_DIFFERENT;
    }
    double mean = (double)total / count, percent = 100.0 * plainly / count;
    printf("# %s: mean difference %.2f of 255; %.3f%% of pixels differ by over %d\n", shot, mean,
           percent, PLAINLY_DIFFERENT);
    fflush(stdout);
    ck_assert_double_le(mean, MOST_MEAN_DIFFERENCE);
    ck_assert_double_le(percent, MOST_PERCENT_PLAINLY_DIFFERENT);
    free(one.pixels);
    free(other.pixels);
}

/* The second course's meshes take the places of the first's, so stale ones would show. */
START_TEST(opengl_draws_what_the_software_renderer_does)
{
    display *views[] = {open_display("offscreen", DISPLAY_SOFTWARE),
                        open_display("offscreen", DISPLAY_OPENGL)};
    chicane_scene *scenes[] = {outing_scene(CHICANE_DETAIL_HIGH),
                               outing_scene(CHICANE_DETAIL_HIGH)};
    ck_assert_ptr_null(views[0]->context);
    ck_assert_ptr_nonnull(views[1]->context);
    for (int visit = 0; visit < 2; visit++) {
        test_course *track = test_course_load(visit ? "highlands" : "club");
        outing race = outing_start(track, 19, 3);
        chicane_race_set_livery(race.race, 8, visit ? 7 : 44);
        chicane_pilot_engage(race.race, CHICANE_MAX_SKILL, 1);
        for (chicane_camera camera = 0; camera < CHICANE_CAMERAS; camera++) {
            outing_step(&race, 400);
            assert_alike(photograph(views[0], scenes[0], &race, camera),
                         photograph(views[1], scenes[1], &race, camera),
                         chicane_camera_text(camera));
        }
        outing_end(&race);
        test_course_free(track);
    }
    GLenum (*get_error)(void) = (GLenum(*)(void))SDL_GL_GetProcAddress("glGetError");
    ck_assert_uint_eq(get_error(), GL_NO_ERROR);
    for (int i = 0; i < 2; i++) {
        close_display(views[i]);
        free(scenes[i]);
    }
}
END_TEST

START_TEST(opengl_is_chosen_only_where_there_is_a_gpu)
{
    ck_assert(gl_context_is_imitation("llvmpipe (LLVM 15.0.6, 256 bits)"));
    ck_assert(
        gl_context_is_imitation("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)))"));
    ck_assert(
        gl_context_is_imitation("ANGLE (Microsoft, Microsoft Basic Render Driver Direct3D11)"));
    ck_assert(!gl_context_is_imitation("AMD Radeon RX 6600 (navi23, LLVM 15.0.6, DRM 3.49)"));
    ck_assert(!gl_context_is_imitation("Apple GPU"));

    display *view = open_display("offscreen", DISPLAY_OPENGL);
    gl_api gl;
    ck_assert(gl_load(&gl, SDL_GL_GetProcAddress));
    bool imitation = gl_context_is_imitation((const char *)gl.GetString(GL_RENDERER));
    close_display(view);
    view = open_display("offscreen", DISPLAY_AUTOMATIC);
    ck_assert_int_eq(view->context == NULL, imitation);
    ck_assert(display_begin(view, false));
    close_display(view);
}
END_TEST

START_TEST(without_opengl_it_draws_in_software)
{
    display *view = open_display("dummy", DISPLAY_OPENGL);
    ck_assert_ptr_null(view->context);
    ck_assert(display_begin(view, false));
    chicane_canvas_box(&view->canvas, 0, 0, 10, 10, CHICANE_RED);
    display_finish(view);
    picture taken = picture_create(view->width, view->height);
    view->drawing->read(view->drawing, &taken);
    ck_assert_uint_eq(taken.pixels[0], CHICANE_RED);
    free(taken.pixels);
    close_display(view);
}
END_TEST

SUITE_UNLESS(opengl, lack_of_opengl(), opengl_draws_what_the_software_renderer_does,
             opengl_is_chosen_only_where_there_is_a_gpu, without_opengl_it_draws_in_software)
