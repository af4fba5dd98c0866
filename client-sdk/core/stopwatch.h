/* Turns the caller's microseconds, which wrap every 71 minutes, into steps and milliseconds. */
#ifndef CLIENT_SDK_CORE_STOPWATCH_H
#define CLIENT_SDK_CORE_STOPWATCH_H

#include <stdbool.h>
#include <stdint.h>

/* A reading that is less than this behind the last one is ignored, as out of order. A bigger step
 * back means that the clock was set, or was not read for 35 minutes, so counting starts again
 * there. */
#define STOPWATCH_DISORDER_US 1000000

/* Starts as all zeros. */
typedef struct {
    bool started;
    uint32_t last_us, spare_us;
    uint32_t ms;
} stopwatch;

/* Returns the time since the last call. A reading that is a little out of order counts as none. */
static inline uint32_t stopwatch_advance(stopwatch *watch, uint32_t now_us)
{
    int32_t step_us = watch->started ? (int32_t)(now_us - watch->last_us) : 0;
    if (step_us < 0 && step_us > -STOPWATCH_DISORDER_US)
        return 0;
    uint32_t elapsed_us = step_us < 0 ? 0 : (uint32_t)step_us;
    watch->started = true;
    watch->last_us = now_us;
    watch->spare_us += elapsed_us;
    watch->ms += watch->spare_us / 1000;
    watch->spare_us %= 1000;
    return elapsed_us;
}

#endif
