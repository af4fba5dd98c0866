/* usage: make-race FOLDER TRACK CARS LAPS
 * Adds a race to a state folder. The real server and clients drive it, on the simulation's clock,
 * so that an hour of laps with proofs takes seconds. With no arguments it prints a 29 km track. */
#include "tests/bench/bench.h"
#include "tests/sim/scenario.h"

enum { LONG_TRACK_M = 29000, LONGEST_RACE_MS = 4 * 3600 * 1000 };

int main(int argc, char **argv)
{
    if (argc == 1) {
        char *text = test_course_random_csv(7, LONG_TRACK_M, TEST_COURSE_HILLS);
        fputs(text, stdout);
        free(text);
        return EXIT_SUCCESS;
    }
    require(argc == 5, "usage: make-race [FOLDER TRACK CARS LAPS]");
    char config[1024];
    snprintf(config, sizeof config, "[room race]\ntracks = %s\nsessions = race %slaps\n", argv[2],
             argv[4]);
    sim *world = sim_create(&(sim_setup){.config = config, .state_dir = argv[1]});
    scenario_add_cars(world, (unsigned)strtoul(argv[3], NULL, 10), (sim_driver){.frame_us = 33333});
    require(sim_run_until_phase(world, world->clients[0], CHICANE_RACE, CHICANE_PHASE_RESULTS,
                                LONGEST_RACE_MS),
            "the race did not end");
    sim_run(world, 1000);
    sim_destroy(world);
    return EXIT_SUCCESS;
}
