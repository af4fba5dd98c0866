/* usage: time-snapshots [TRACK...]
 * The size and cost of a 20-car race's frames, and how well they tell where the cars will be. */
#include "common/pilot/pilot.h"
#include "server/core/link/capture.h"
#include "tests/bench/bench.h"
#include "tests/support/courses.h"

#include <math.h>

#define CARS 20
#define FRAMES 3000
/* At 100 ms round trip, a client draws 8 to 11 ticks past its newest snapshot. */
#define AHEAD_FRAMES 3

static cars_frame frames[FRAMES];
static double east_m[FRAMES][CARS], north_m[FRAMES][CARS];

static void record_race(const track_road *road)
{
    pilot_line line;
    void *memory = malloc(pilot_line_bytes(road));
    require(memory && pilot_line_build(&line, road, memory, pilot_line_bytes(road)), "no line");
    static race_field field;
    field_init(&field, road, true);
    pilot pilots[CARS];
    for (uint32_t seat = 0; seat < CARS; seat++) {
        racer placed;
        racer_init_on_grid(&placed, road, seat, CAR_DEFAULT_SETUP, seat, 1, true);
        field_place(&field, seat, seat, &placed);
        pilot_init(&pilots[seat], 60 + 2 * seat, seat);
    }
    for (uint32_t tick = 0; tick < FRAMES * WIRE_SNAPSHOT_TICKS; tick++) {
        car_controls controls[FIELD_SEATS];
        for (uint32_t seat = 0; seat < CARS; seat++)
            controls[seat] = pilot_drive_in_field(&pilots[seat], &line, &field, seat);
        field_step(&field, controls);
        uint32_t frame = tick / WIRE_SNAPSHOT_TICKS;
        capture_frame(&field, frame * WIRE_SNAPSHOT_TICKS, &frames[frame]);
        for (uint32_t seat = 0; seat < CARS; seat++) {
            east_m[frame][seat] = field.racers[seat].car.x_m_q16 / 65536.0;
            north_m[frame][seat] = field.racers[seat].car.z_m_q16 / 65536.0;
        }
    }
    free(memory);
}

static void time_coding(uint32_t age, cars_coding coding)
{
    static uint8_t coded[FRAMES][CARS_MAX_BYTES];
    size_t bytes[FRAMES], total_bytes = 0;
    double start_ns = bench_cpu_ns();
    for (uint32_t i = age; i < FRAMES; i++)
        total_bytes += bytes[i] = cars_encode(&frames[i], &frames[i - age], coding, coded[i]);
    double middle_ns = bench_cpu_ns();
    cars_frame read;
    for (uint32_t i = age; i < FRAMES; i++)
        require(cars_decode(coded[i], bytes[i], &frames[i - age], coding, &read), "a frame is bad");
    double count = FRAMES - age;
    printf("  baseline %3u ms old, %-6s: %5.1f bytes, encode %4.0f ns, decode %4.0f ns\n", age * 50,
           coding == CARS_SPARSE ? "sparse" : "dense", (double)total_bytes / count,
           (middle_ns - start_ns) / count, (bench_cpu_ns() - middle_ns) / count);
}

static double error_95_m(uint32_t ahead_frames)
{
    static double errors_m[FRAMES * CARS];
    size_t count = 0;
    for (uint32_t i = ahead_frames; i < FRAMES; i++) {
        for (uint32_t seat = 0; seat < CARS; seat++) {
            cars_motion motion;
            cars_extrapolate(&frames[i - ahead_frames].cars[seat],
                             (int32_t)ahead_frames * WIRE_SNAPSHOT_TICKS * 256, &motion);
            errors_m[count++] = hypot(motion.x_m_q16 / 65536.0 - east_m[i][seat],
                                      motion.z_m_q16 / 65536.0 - north_m[i][seat]);
        }
    }
    bench_sort(errors_m, count);
    return errors_m[count * 95 / 100];
}

static void measure(const char *track)
{
    test_course *made = test_course_load(track);
    record_race(&made->road);
    printf("%s: 95%% of cars within %.3f m after 150 ms, %.3f m after 200 ms\n", track,
           error_95_m(AHEAD_FRAMES), error_95_m(AHEAD_FRAMES + 1));
    for (uint32_t age = 1; age <= 8; age *= 2) {
        time_coding(age, CARS_DENSE);
        time_coding(age, CARS_SPARSE);
    }
    test_course_free(made);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        measure(argv[i]);
    if (argc == 1) {
        measure("club");
        measure("highlands");
    }
    return 0;
}
