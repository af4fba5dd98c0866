/* The game's own work in each frame of a 20-car race at 1920x1080, with each renderer: the race,
 * the scene, a mirror and the HUD. OpenGL gets a driver that does nothing, and software stops short
 * of handing its picture to the window. */
#include "client-sdk/pc/display/display.h"
#include "client-sdk/pc/display/gl.h"
#include "tests/bench/bench.h"
#include "tests/sim/sim.h"
#include <chicane/hud.h>

#define WIDTH 1920
#define HEIGHT 1080
#define FRAMES 3000
#define SOFTWARE_EVERY 10 /* Frames. */

static unsigned long calls;

/* Every argument is left unread, so one function can stand for any. */
static GLuint count_call(void)
{
    calls++;
    return 1;
}

static void say_linked(GLuint program, GLenum question, GLint *answer)
{
    (void)program, (void)question;
    *answer = GL_TRUE;
}

static void name_arrays(GLsizei count, GLuint *names)
{
    for (GLsizei i = 0; i < count; i++)
        names[i] = 1;
}

static GLenum say_complete(GLenum target)
{
    (void)target;
    return GL_FRAMEBUFFER_COMPLETE;
}

static void *find_in_idle_driver(const char *name)
{
    if (strcmp(name, "glGetProgramiv") == 0)
        return (void *)say_linked;
    if (strcmp(name, "glGenVertexArrays") == 0)
        return (void *)name_arrays;
    return strcmp(name, "glCheckFramebufferStatus") == 0 ? (void *)say_complete
                                                         : (void *)count_call;
}

static void show_nothing(renderer *self)
{
    (void)self;
}

static void draw(display *view, chicane_scene *scene, chicane_hud *hud, chicane_race *race,
                 uint32_t now_us)
{
    int car = chicane_race_own_car(race);
    chicane_view ahead = {.camera = CHICANE_CAMERA_CHASE, .car = car, .now_us = now_us};
    chicane_view behind = {.camera = CHICANE_CAMERA_REAR, .car = car, .now_us = now_us};
    require(display_begin(view, false) && view->width == WIDTH, "no picture");
    const chicane_frame *frame = display_scene(view, scene, race, &ahead, NULL);
    chicane_hud_draw(hud, &view->canvas, race, &ahead, frame, 4);
    display_scene(view, scene, race, &behind, &(SDL_Rect){245, 10, 150, 38});
    view->due_ticks = 0;
    display_finish(view);
}

static void measure(const char *name, test_course *made, bool opengl)
{
    static display view;
    static double frames_ms[FRAMES];
    require(display_open(&view, WIDTH, HEIGHT, DISPLAY_SOFTWARE), SDL_GetError());
    view.drawing->show = show_nothing;
    if (opengl) {
        view.drawing->destroy(view.drawing);
        view.drawing = renderer_opengl(view.window, find_in_idle_driver);
        require(view.drawing, SDL_GetError());
    }
    sim *world = sim_create(&(sim_setup){
        .config = "[room r]\nsessions = race 20laps\ncars = 20\nbots = 19\n", .course = made});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 75});
    require(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_GRID, 300000), "no race");
    size_t bytes = chicane_scene_bytes(CHICANE_DETAIL_HIGH);
    chicane_scene *scene;
    require(chicane_scene_init(malloc(bytes), bytes, CHICANE_DETAIL_HIGH, &scene) == CHICANE_OK,
            "no scene");
    chicane_hud hud = {0};
    size_t count = 0;
    double total_ms = 0, first_ms = 0;
    calls = 0;
    for (int frame = -1; frame < FRAMES; frame++) {
        red->frame_due_us = UINT64_MAX / 2; /* Its frames are run here, to be timed. */
        sim_run(world, frame % 3 ? 17 : 16);
        double start_ns = bench_cpu_ns();
        sim_client_frame(red);
        if (!opengl && (frame + 1) % SOFTWARE_EVERY)
            continue;
        draw(&view, scene, &hud, red->race, (uint32_t)world->now_us);
        double took_ms = (bench_cpu_ns() - start_ns) / 1e6;
        if (frame < 0)
            first_ms = took_ms;
        else
            total_ms += frames_ms[count++] = took_ms;
    }
    require(chicane_race_standing_count(red->race) == 20, "not 20 cars");
    bench_sort(frames_ms, count);
    printf("%-12s %-8s %7.2f %7.2f %7.2f %7.2f %8lu\n", name, opengl ? "OpenGL" : "software",
           total_ms / (double)count, frames_ms[count * 99 / 100], frames_ms[count - 1], first_ms,
           calls / count);
    display_close(&view);
    free(scene);
    sim_destroy(world);
}

static void compare(const char *name, test_course *made)
{
    measure(name, made, true);
    measure(name, made, false);
    test_course_free(made);
}

int main(void)
{
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    printf("CPU milliseconds a frame, 20 cars, %dx%d, driver excluded\n", WIDTH, HEIGHT);
    printf("%-21s %7s %7s %7s %7s %8s\n", "", "mean", "99%", "worst", "first", "GL calls");
    compare("club", test_course_load("club"));
    compare("highlands", test_course_load("highlands"));
    compare("random 25 km", test_course_random(77, 25000, TEST_COURSE_HILLS));
    SDL_Quit();
    return 0;
}
