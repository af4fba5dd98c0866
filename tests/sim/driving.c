/* One or two cars on a good link: what the SDK shows against what the server stores. */
#include "tests/sim/sim.h"
#include "tests/support/suite.h"

START_TEST(a_clean_link_needs_no_correction_in_a_lap)
{
    static const uint32_t delays_ms[] = {0, 20, 75, 200}, frames_us[] = {16667, 6944, 33333, 20000};
    for (uint32_t seed = 0; seed < 16; seed++) {
        test_course *made = test_course_random(seed, 900, TEST_COURSE_HILLS);
        sim *world = sim_create(&(sim_setup){.course = made, .seed = seed});
        sim_client *red = sim_add(world, &(sim_driver){.join.name = "red",
                                                       .network.delay_ms = delays_ms[seed % 4],
                                                       .frame_us = frames_us[seed / 4]});
        const chicane_event *saved =
            sim_run_until_event(world, red, CHICANE_EVENT_LAP_SAVED, 90000);
        ck_assert_ptr_nonnull(saved);
        ck_assert_msg(sim_stats(red).corrections == 0 && sim_stats(red).late_inputs == 0,
                      "seed %u: %u corrections, %u late", seed, sim_stats(red).corrections,
                      sim_stats(red).late_inputs);
        ck_assert_uint_eq(server_counted(world->core)->late_controls, 0);
        ck_assert_int_eq(sim_sql_number(world, "select lap_ms from leaderboard where autopilot"),
                         saved->time_ms);
        ck_assert_uint_eq(sim_verify(world), 1);
        sim_destroy(world);
        test_course_free(made);
    }
}
END_TEST

SUITE(driving, a_clean_link_needs_no_correction_in_a_lap)
