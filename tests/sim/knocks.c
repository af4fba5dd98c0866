/* What a driver is told that the car has hit. */
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

#include <chicane/aids.h>

static const chicane_event *first_knock(sim *world, sim_client *client)
{
    const chicane_event *fault;
    do
        fault = sim_run_until_event(world, client, CHICANE_EVENT_LAP_FAULT, 120000);
    while (fault && fault->code == CHICANE_LAP_OFF_TRACK);
    ck_assert_ptr_nonnull(fault);
    return fault;
}

START_TEST(a_barrier_is_called_a_barrier_with_contact_on_or_off)
{
    static const char *const rooms[] = {"[room r]\nsessions = practice\ncontact = on\n",
                                        "[room r]\nsessions = practice\ncontact = off\n"};
    for (size_t i = 0; i < sizeof rooms / sizeof *rooms; i++) {
        sim *world = sim_create(&(sim_setup){.config = rooms[i]});
        sim_client *red = sim_add(world, &(sim_driver){.join.name = "red", .network.delay_ms = 40});
        ck_assert(sim_run_until_event(world, red, CHICANE_EVENT_SECTOR, 60000));
        chicane_aids aids = {.enabled = CHICANE_AID_GEARS,
                             .input.throttle = CHICANE_FULL_PEDAL / 2};
        chicane_race_set_driver(red->race, chicane_aids_drive, &aids);
        chicane_pilot_release(red->race);
        const chicane_event *knock = first_knock(world, red);
        ck_assert_uint_eq(knock->code, CHICANE_LAP_BARRIER);
        ck_assert_str_eq(knock->text, "hit a barrier");
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_car_is_called_a_car)
{
    sim *world = sim_create(
        &(sim_setup){.config = "[room r]\nsessions = race 2laps\nrace_control = advice\n",
                     .course = test_course_oval(1000, 400)});
    sim_client *cars[3];
    static const char *const names[] = {"red", "green", "blue"};
    for (int i = 0; i < 3; i++)
        cars[i] = sim_add(world, &(sim_driver){.join.name = names[i], .no_pilot = true});
    ck_assert(sim_run_until_phase(world, cars[0], CHICANE_RACE, CHICANE_PHASE_GRID, 300000));
    sim_run(world, 500);
    /* The third on the grid stands behind the first. */
    sim_client *third = cars[0];
    for (int i = 0; i < 3; i++) {
        if (chicane_race_standing(cars[i]->race, 2)->car == chicane_race_own_car(cars[i]->race))
            third = cars[i];
    }
    ck_assert(sim_run_until_phase(world, third, CHICANE_RACE, CHICANE_PHASE_RUNNING, 30000));
    chicane_aids aids = {.enabled = CHICANE_ALL_AIDS, .input.throttle = CHICANE_FULL_PEDAL};
    chicane_race_set_driver(third->race, chicane_aids_drive, &aids);
    ck_assert_str_eq(first_knock(world, third)->text, "contact with a car");
    test_course *oval = (test_course *)world->setup.course;
    sim_destroy(world);
    test_course_free(oval);
}
END_TEST

SUITE(knocks, a_barrier_is_called_a_barrier_with_contact_on_or_off, a_car_is_called_a_car)
