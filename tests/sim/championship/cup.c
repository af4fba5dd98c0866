#include "tests/sim/championship/cup.h"

sim *world;
sim_client *red, *blue, *green;

sim_client *join(const char *name, unsigned skill)
{
    sim_client *client = sim_add(world, &(sim_driver){.join.name = name, .skill = skill});
    ck_assert(sim_run_until_settled(world, 5000));
    return client;
}

void begin(const char *config)
{
    world = circuits_create(config);
    red = join("red", 100);
    blue = join("blue", 50);
    green = join("green", 1);
}

void run_until(chicane_session_kind kind, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(world, green, kind, phase, 200000));
    sim_run(world, 300);
}

void run_race(void)
{
    run_until(CHICANE_RACE, CHICANE_PHASE_GRID);
    run_until(CHICANE_RACE, CHICANE_PHASE_RESULTS);
}

void run_weekend(void)
{
    must(world, "next league");
    run_race();
    run_until(CHICANE_PRACTICE, CHICANE_PHASE_WAITING);
}

void restart_server(void)
{
    sim_stop_server(world, false);
    sim_start_server(world);
    for (size_t i = 0; i < world->client_count; i++)
        sim_restart(world->clients[i]);
    ck_assert(sim_run_until_settled(world, 20000));
}

bool was_told(const sim_client *client, const char *text)
{
    for (size_t i = 0; i < client->event_count; i++)
        if (strstr(client->events[i].text, text))
            return true;
    return false;
}

size_t count_public(listing_kind kind)
{
    json_t *rows = listing_rows(world->db, kind, &(listing_filter){.public_only = true});
    ck_assert_msg(rows, "%s", store_why(world->db));
    size_t count = json_array_size(rows);
    json_decref(rows);
    return count;
}
