/* The client's clock, against a server that is no more than a count of ticks. */
#include "client-sdk/core/online/pacer.h"

#include "tests/support/suite.h"

#define SNAPSHOT_US 50000

/* Controls take `delay_ticks` to arrive. Returns the last margin. */
static int32_t run(pacer *clock, uint32_t *server_tick, int32_t delay_ticks, unsigned snapshots,
                   uint32_t snapshot_us)
{
    int32_t margin_ticks = 0;
    for (unsigned i = 0; i < snapshots; i++) {
        pacer_advance(clock, snapshot_us);
        *server_tick += 3;
        margin_ticks = (int32_t)(clock->tick - *server_tick) - delay_ticks;
        pacer_note_margin(clock, clock->tick, margin_ticks * PACER_TICK_Q16);
    }
    return margin_ticks;
}

START_TEST(it_settles_a_tick_or_two_early_through_drift_and_the_wrap_of_its_shift)
{
    for (int32_t percent = -2; percent <= 2; percent++) {
        pacer clock = {0};
        uint32_t server_tick = UINT32_MAX - 5000;
        uint32_t snapshot_us = (uint32_t)(SNAPSHOT_US + percent * SNAPSHOT_US / 100);
        pacer_start(&clock, server_tick + 12);
        run(&clock, &server_tick, 4, 1200, snapshot_us);
        /* At 2%, the shift goes once round its range in 15 hours. */
        int32_t least = INT32_MAX, most = INT32_MIN;
        for (int minute = 0; minute < 16 * 60; minute++) {
            int32_t margin_ticks = run(&clock, &server_tick, 4, 1200, snapshot_us);
            least = margin_ticks < least ? margin_ticks : least;
            most = margin_ticks > most ? margin_ticks : most;
        }
        ck_assert_int_ge(least, 1);
        ck_assert_int_le(most, 2);
    }
}
END_TEST

START_TEST(it_follows_a_far_longer_delay_within_half_a_second)
{
    pacer clock = {0};
    uint32_t server_tick = 0;
    pacer_start(&clock, 6);
    run(&clock, &server_tick, 1, 600, SNAPSHOT_US);
    ck_assert_int_ge(run(&clock, &server_tick, 21, 10, SNAPSHOT_US), 0);
    ck_assert_int_le(run(&clock, &server_tick, 1, 100, SNAPSHOT_US), 5);
}
END_TEST

SUITE(pacer, it_settles_a_tick_or_two_early_through_drift_and_the_wrap_of_its_shift,
      it_follows_a_far_longer_delay_within_half_a_second)
