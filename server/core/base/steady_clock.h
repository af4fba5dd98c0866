/* The wall clock without its brief jumps. A jump is believed once it has lasted a few seconds;
 * until then time goes by the ticks, so a slip of the clock neither starts nor skips a weekend. */
#ifndef SERVER_CORE_BASE_STEADY_CLOCK_H
#define SERVER_CORE_BASE_STEADY_CLOCK_H

#include "common/car/car.h"

#define STEADY_CLOCK_JUMP_MS 3000
#define STEADY_CLOCK_DOUBT_TICKS (5 * TICKS_PER_SECOND)

/* The last reading that was believed. */
typedef struct {
    uint32_t tick;
    int64_t unix_ms;
} steady_clock;

/* Returns the time to go by. An idle server stops ticking, so with `ticks_may_stop` the ticks say
 * nothing about the time, and the wall clock is taken as it is. */
static inline int64_t steady_clock_read(steady_clock *clock, uint32_t tick, int64_t unix_ms,
                                        bool ticks_may_stop)
{
    uint32_t ticks = tick - clock->tick;
    int64_t expected_ms = clock->unix_ms + (int64_t)ticks * 1000 / TICKS_PER_SECOND;
    bool jumped = unix_ms > expected_ms + STEADY_CLOCK_JUMP_MS ||
                  unix_ms < expected_ms - STEADY_CLOCK_JUMP_MS;
    if (jumped && !ticks_may_stop && ticks < STEADY_CLOCK_DOUBT_TICKS)
        return expected_ms;
    *clock = (steady_clock){tick, unix_ms};
    return unix_ms;
}

#endif
