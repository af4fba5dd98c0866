/* Rules of a weekend that depend on the network too. */
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

static void note_the_start(sim_client *client)
{
    uint32_t *start_tick = client->context;
    chicane_session session = sim_session(client);
    if (!*start_tick && session.kind == CHICANE_RACE && session.phase == CHICANE_PHASE_RUNNING)
        *start_tick = chicane_race_tick(client->race);
}

START_TEST(a_driver_who_misses_the_announcement_starts_on_the_same_tick)
{
    sim *world = sim_create(&(sim_setup){.config = "[room r]\nsessions = race 1lap\nwait = admin"});
    uint32_t start_ticks[2] = {0};
    sim_client *near = sim_add(world, &(sim_driver){.join.name = "near", .frame_us = 4000});
    sim_client *far = sim_add(
        world, &(sim_driver){.join.name = "far", .frame_us = 4000, .network.delay_ms = 120});
    near->on_frame = far->on_frame = note_the_start;
    near->context = &start_ticks[0];
    far->context = &start_ticks[1];
    sim_run(world, 5000);

    far->down.loss_permille = 1000;
    ck_assert(sim_command(world, "next").ok);
    sim_run(world, 1500);
    ck_assert(sim_session(near).kind == CHICANE_RACE && sim_session(far).kind == CHICANE_PRACTICE);
    far->down.loss_permille = 0;
    ck_assert(sim_run_until_phase(world, far, CHICANE_RACE, CHICANE_PHASE_RESULTS, 90000));
    ck_assert_uint_ne(start_ticks[0], 0);
    ck_assert_uint_eq(start_ticks[0], start_ticks[1]);
    ck_assert_str_eq(sim_sql_text(world, "select status, penalty_ms from race_results"),
                     "finished|0\nfinished|0\n");
    sim_destroy(world);
}
END_TEST

START_TEST(a_restarted_client_gets_its_race_back_before_or_after_the_time_out_or_by_readmission)
{
    const uint32_t absences_ms[] = {1000, 40000, 70000};
    for (int i = 0; i < 3; i++) {
        sim *world =
            sim_create(&(sim_setup){.config = "[room r]\nsessions = race 8laps\nrejoin = 35s"});
        sim_client *red = sim_add(world, &(sim_driver){.join.name = "red"});
        sim_add(world, &(sim_driver){.join.name = "blue", .skill = 50});
        ck_assert(sim_run_until(world, sim_has_saved_lap, "red", 60000));
        sim_kill(red);
        sim_run(world, absences_ms[i]);
        sim_restart(red);
        sim_run(world, 3000);
        ck_assert_int_eq(sim_command(world, "readmit red").ok, i == 2);
        sim_run(world, 2000);
        int car = chicane_race_own_car(red->race);
        ck_assert_int_eq(chicane_race_car_standing(red->race, car)->laps, 1);
        ck_assert(sim_run_until_phase(world, red, CHICANE_RACE, CHICANE_PHASE_RESULTS, 400000));
        ck_assert_str_eq(sim_sql_text(world,
                                      "select status, laps = (select count(*) from lap_times "
                                      "where driver = 'red') from race_results "
                                      "where driver = 'red'"),
                         "finished|1\n");
        ck_assert_uint_gt(sim_verify(world), 8);
        sim_destroy(world);
    }
}
END_TEST

SUITE(weekends, a_driver_who_misses_the_announcement_starts_on_the_same_tick,
      a_restarted_client_gets_its_race_back_before_or_after_the_time_out_or_by_readmission)
