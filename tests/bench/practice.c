/* How fast an offline race can be stepped, through the public calls. */
#include "tests/bench/bench.h"
#include "tests/support/courses.h"
#include <chicane/pilot.h>
#include <chicane/practice.h>

#define TICKS 200000

/* As a program that learns to drive would: one tick at a time, reading the car after each. */
static double ticks_per_s(void *memory, chicane_practice_config config, double *start_ms)
{
    chicane_practice *practice;
    double start_ns = bench_cpu_ns();
    require(chicane_practice_init(memory, chicane_practice_bytes(0), &config, &practice) ==
                CHICANE_OK,
            "no practice");
    chicane_race *race = chicane_practice_race(practice);
    require(chicane_pilot_lap_ms(race) > 0, "no lap by the pilot");
    *start_ms = (bench_cpu_ns() - start_ns) / 1e6;
    chicane_pilot_engage(race, CHICANE_MAX_SKILL, 1);
    chicane_pose pose;
    chicane_dials dials;
    start_ns = bench_cpu_ns();
    for (int tick = 0; tick < TICKS; tick++) {
        chicane_practice_step(practice, 1);
        chicane_race_pose(race, chicane_race_own_car(race), &pose);
        chicane_race_dials(race, chicane_race_own_car(race), &dials);
        for (chicane_event event; chicane_race_next_event(race, &event);)
            continue;
    }
    require(dials.last_lap_ms > 0, "no lap");
    return TICKS / (bench_cpu_ns() - start_ns) * 1e9;
}

static void measure(const char *name, test_course *made)
{
    void *memory = malloc(chicane_practice_bytes(0));
    chicane_practice_config config = {.course = {name, made->course.wire, made->course.wire_bytes},
                                      .skill = CHICANE_MAX_SKILL,
                                      .front_wing = CHICANE_DEFAULT_WING,
                                      .rear_wing = CHICANE_DEFAULT_WING,
                                      .contact = true};
    double start_ms, alone = ticks_per_s(memory, config, &start_ms);
    config.rivals = 19;
    double field = ticks_per_s(memory, config, &start_ms);
    printf("%-12s %12.0f %8.0f %12.0f %8.0f %10.1f\n", name, alone, alone / CHICANE_TICKS_PER_S,
           field, field / CHICANE_TICKS_PER_S, start_ms);
    free(memory);
    test_course_free(made);
}

int main(void)
{
    printf("Ticks a CPU second and times real time; ms to build the track and its target time\n");
    printf("%-12s %21s %21s %10s\n", "", "alone", "20 cars", "start");
    measure("club", test_course_load("club"));
    measure("highlands", test_course_load("highlands"));
    measure("random 25 km", test_course_random(77, 25000, TEST_COURSE_HILLS));
    return 0;
}
