/* The fine counter follows the processor's crystal but wraps every 15 ms. The scanline counter,
 * whose rate depends on the video standard, is only used to tell how often it has wrapped. */
#include <chicane/ps1.h>

#include "client-sdk/ps1/runtime/registers.h"
#include "client-sdk/ps1/runtime/runtime.h"

enum { SCANLINE_COUNTER = 1, FINE_COUNTER = 2 };
#define COUNT_SCANLINES 0x100
#define COUNT_EIGHT_CYCLES 0x200
#define CYCLES_PER_STEP 8
/* Within 1% for either standard on either region's console. */
#define STEPS_PER_SCANLINE 270
/* The shortest time that is a whole number of both steps and microseconds. */
#define PERIOD_STEPS 2646
#define PERIOD_US 625

static struct {
    uint16_t scanlines;
    uint32_t steps, steps_at_us, us;
} last;

void runtime_start_clock(void)
{
    COUNTER_MODE(SCANLINE_COUNTER) = COUNT_SCANLINES;
    COUNTER_MODE(FINE_COUNTER) = COUNT_EIGHT_CYCLES;
}

/* The scanline counter runs from the GPU's clock, and can be caught while it changes. */
static uint16_t read_scanlines(void)
{
    uint16_t before, after = COUNTER_VALUE(SCANLINE_COUNTER);
    do {
        before = after;
        after = COUNTER_VALUE(SCANLINE_COUNTER);
    } while (before != after);
    return after;
}

static uint32_t read_steps(void)
{
    uint16_t scanlines = read_scanlines();
    uint32_t roughly =
        last.steps + (uint32_t)(uint16_t)(scanlines - last.scanlines) * STEPS_PER_SCANLINE;
    last.scanlines = scanlines;
    int32_t error = (int16_t)(COUNTER_VALUE(FINE_COUNTER) - roughly);
    last.steps = roughly + (uint32_t)error;
    return last.steps;
}

uint32_t chicane_ps1_cycles(void)
{
    return read_steps() * CYCLES_PER_STEP;
}

uint32_t chicane_ps1_now_us(void)
{
    uint32_t steps = read_steps() - last.steps_at_us;
    uint32_t periods = steps / PERIOD_STEPS;
    last.steps_at_us += periods * PERIOD_STEPS;
    last.us += periods * PERIOD_US;
    return last.us + steps % PERIOD_STEPS * PERIOD_US / PERIOD_STEPS;
}
