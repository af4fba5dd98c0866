#include "tests/sim/truth/field.h"

#include <string.h>

sim_client *red, *blue, *green, *fan;
static test_course *driven;

sim *field_gather_on(const char *config, test_course *made)
{
    sim_client **clients[] = {&red, &blue, &green, &fan};
    static const char *const names[] = {"red", "blue", "green", "fan"};
    driven = made;
    sim *world = sim_create(&(sim_setup){.config = config, .course = made});
    for (unsigned i = 0; i < 4; i++) {
        *clients[i] = sim_add(world, &(sim_driver){.join = {.name = names[i], .spectate = i == 3},
                                                   .skill = 100 - 33 * i,
                                                   .frame_us = 33333});
        ck_assert(sim_run_until_settled(world, 5000));
    }
    return world;
}

sim *field_gather(const char *config)
{
    return field_gather_on(config, test_course_oval(0, 40));
}

void field_leave(sim *world)
{
    sim_destroy(world);
    test_course_free(driven);
}

void field_await(sim *world, chicane_session_kind kind, chicane_phase phase)
{
    ck_assert(sim_run_until_phase(world, fan, kind, phase, 400000));
}

const chicane_standing *field_row(const sim_client *driver)
{
    const chicane_standing *row;
    for (unsigned i = 0; (row = chicane_race_standing(fan->race, i)); i++)
        if (strcmp(row->name, driver->driver.join.name) == 0)
            return row;
    sim_fail(driver->driver.join.name, "it is not in the standings");
}

void field_await_lap(sim *world, const sim_client *driver, unsigned race_lap)
{
    field_await(world, CHICANE_RACE, CHICANE_PHASE_RUNNING);
    for (int tenths = 0; field_row(driver)->laps < race_lap; tenths++) {
        ck_assert_int_lt(tenths, 4000);
        sim_run(world, 100);
    }
}

const char *field_order(void)
{
    static char order[CHICANE_MAX_CARS * CHICANE_NAME_BYTES];
    char *end = order;
    const chicane_standing *row;
    *end = '\0';
    for (unsigned i = 0; (row = chicane_race_standing(fan->race, i)); i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), row->name);
    return order;
}
