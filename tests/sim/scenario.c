#include "tests/sim/scenario.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/support/effort.h"

uint32_t scenario_seeds(uint32_t quick)
{
    return test_effort("CHICANE_SIM_SEEDS", quick);
}

void scenario_add_cars(sim *world, unsigned count, sim_driver pattern)
{
    static const uint32_t frames_us[] = {16667, 16667, 6944, 33333, 20000};
    static char names[CHICANE_MAX_CARS][CHICANE_NAME_BYTES];
    for (unsigned i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "car %u", i + 1);
        sim_driver driver = pattern;
        driver.join.name = names[i];
        driver.skill = CHICANE_MAX_SKILL - i * 7 % 20;
        driver.frame_us = pattern.frame_us ? pattern.frame_us : frames_us[i % 5];
        sim_add(world, &driver);
    }
}

size_t scenario_count_events(const sim *world, chicane_event_type type)
{
    size_t count = 0;
    for (size_t i = 0; i < world->client_count; i++)
        count += sim_count_events(world->clients[i], type);
    return count;
}

chicane_dials scenario_dials(const sim_client *client)
{
    chicane_dials dials = {0};
    chicane_race_dials(client->race, chicane_race_own_car(client->race), &dials);
    return dials;
}

static bool is_timing(sim *world, void *client)
{
    (void)world;
    return scenario_dials(client).lap_ms > 1000;
}

sim_client *scenario_start_lap(sim *world, sim_driver driver)
{
    driver.join.name = "red";
    sim_client *red = sim_add(world, &driver);
    ck_assert(sim_run_until(world, is_timing, red, 60000));
    return red;
}
