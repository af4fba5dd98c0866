/* What the network scenarios share. */
#ifndef TESTS_SIM_SCENARIO_H
#define TESTS_SIM_SCENARIO_H

#include "tests/sim/sim.h"

/* How many seeds a scenario tries: `quick`, or CHICANE_SIM_SEEDS if that is set. */
uint32_t scenario_seeds(uint32_t quick);
/* Drivers "car 1" to "car N" of mixed skill and frame rate, otherwise like `pattern`. */
void scenario_add_cars(sim *world, unsigned count, sim_driver pattern);
/* How many of all the clients' events are of this type. */
size_t scenario_count_events(const sim *world, chicane_event_type type);
/* A driver called "red", alone in the default room and on a timed lap. */
sim_client *scenario_start_lap(sim *world, sim_driver driver);
chicane_dials scenario_dials(const sim_client *client);

#endif
