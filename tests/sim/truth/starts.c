/* A scheduled start, through restarts and a wall clock that slips. */
#include "tests/sim/truth/field.h"

/* The simulation's clock starts at noon. */
#define WEEKLY "[room a]\nsessions = race 1lap\nrepeat = weekly\nstart = 2027-01-02 12:01 UTC\n"
#define START_UNIX_S (1798891200 + 60)

START_TEST(a_start_that_was_put_off_stays_put_off_after_a_restart)
{
    for (int crash = 0; crash < 2; crash++) {
        sim *world = sim_create(&(sim_setup){.config = WEEKLY});
        truth_command(world, "extend 2h");
        sim_stop_server(world, crash);
        sim_run(world, 45 * 60 * 1000);
        sim_start_server(world);
        ck_assert_int_eq(truth_room(world).scheduled_unix_s, START_UNIX_S + 7200);
        sim_destroy(world);
    }
}
END_TEST

START_TEST(a_slip_of_the_clock_neither_skips_a_start_nor_brings_it_forward)
{
    static const struct {
        int64_t fast_ms;
        uint32_t for_ms;
    } slips[] = {{3600000, 2000}, {120000, 2000}, {3600000, 20000}, {-3600000, 2000}};
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) {
        sim *world = field_gather(WEEKLY);
        sim_run(world, 10000);
        world->unix_offset_ms += slips[i].fast_ms;
        sim_run(world, slips[i].for_ms);
        world->unix_offset_ms -= slips[i].fast_ms;
        field_await(world, CHICANE_RACE, CHICANE_PHASE_GRID);
        ck_assert_int_eq(sim_now(world).unix_ms / 1000, START_UNIX_S);
        field_leave(world);
    }
}
END_TEST

SUITE(starts, a_start_that_was_put_off_stays_put_off_after_a_restart,
      a_slip_of_the_clock_neither_skips_a_start_nor_brings_it_forward)
