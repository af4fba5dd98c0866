/* A client's work in each frame of a 20-car race, short of filling pixels: opening and decoding
 * datagrams, prediction, sending, the scene and the HUD. */
#include "tests/bench/bench.h"
#include "tests/sim/sim.h"
#include <chicane/hud.h>

#define FRAMES 6000

static void measure(const char *name, test_course *made)
{
    static chicane_canvas canvas;
    static double frames_us[FRAMES];
    sim *world = sim_create(&(sim_setup){
        .config = "[room r]\nsessions = race 20laps\ncars = 20\nbots = 19\n", .course = made});
    sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 75});
    require(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_GRID, 300000), "no race");
    size_t bytes = chicane_scene_bytes(CHICANE_DETAIL_HIGH);
    void *memory = malloc(bytes);
    chicane_scene *scene;
    require(chicane_scene_init(memory, bytes, CHICANE_DETAIL_HIGH, &scene) == CHICANE_OK,
            "no scene");
    chicane_hud hud = {0};
    double network_us = 0, total_us = 0, first_us = 0;
    for (int frame = -1; frame < FRAMES; frame++) {
        red->frame_due_us = UINT64_MAX / 2; /* Its frames are run here, to be timed. */
        sim_run(world, frame % 3 ? 17 : 16);
        double start_ns = bench_cpu_ns();
        sim_client_frame(red);
        double updated_ns = bench_cpu_ns();
        chicane_view view = {CHICANE_CAMERA_CHASE, chicane_race_own_car(red->race), 1920, 1080,
                             (uint32_t)world->now_us};
        const chicane_frame *built = chicane_scene_build(scene, red->race, &view);
        chicane_canvas_begin(&canvas, 640, 360, 4);
        chicane_hud_draw(&hud, &canvas, red->race, &view, built, 4);
        double took_us = (bench_cpu_ns() - start_ns) / 1000;
        if (frame < 0) {
            first_us = took_us;
            continue;
        }
        total_us += frames_us[frame] = took_us;
        network_us += (updated_ns - start_ns) / 1000;
    }
    require(chicane_race_standing_count(red->race) == 20, "not 20 cars");
    require(sim_stats(red).snapshots > FRAMES / 4, "too few snapshots");
    bench_sort(frames_us, FRAMES);
    printf("%-12s %8.1f %8.1f %8.1f %8.1f %8.1f\n", name, total_us / FRAMES, network_us / FRAMES,
           frames_us[FRAMES * 99 / 100], frames_us[FRAMES - 1], first_us);
    free(memory);
    sim_destroy(world);
    test_course_free(made);
}

int main(void)
{
    printf("CPU microseconds a frame, 20 cars, 150 ms round trip\n");
    printf("%-12s %8s %8s %8s %8s %8s\n", "", "mean", "network", "99%", "worst", "first");
    measure("club", test_course_load("club"));
    measure("highlands", test_course_load("highlands"));
    measure("random 25 km", test_course_random(77, 25000, TEST_COURSE_HILLS));
    return 0;
}
