#include "client-sdk/core/online/pacer.h"

#include "common/math/fixed.h"

#define TICKS_Q16(hundredths) FIXED_Q16(hundredths, 100)
#define TICKS_Q16_PER_US_Q16 257698
#define TICK_US 16667
#define LONGEST_STEP_US 60000000
#define STALL_US 250000

#define FIRST_HEADROOM_Q16 TICKS_Q16(400)
#define LEAST_HEADROOM_Q16 TICKS_Q16(150)
#define FIRST_SCATTER_Q16 TICKS_Q16(100)
#define PEAKY_SCATTER_Q16 TICKS_Q16(50) /* The least, once there has been a peak. */
#define HEADROOM_PER_SCATTER 4
#define HEADROOM_RISE_Q16 TICKS_Q16(150)
#define HEADROOM_SAMPLES 1024 /* A peak is remembered for about a minute. */
#define SCATTER_SAMPLES 64
#define LEVEL_SAMPLES 32
#define TREND_SAMPLES 48 /* In the trend's own unit; this damps the pair critically. */
#define OUTLIER_Q16 TICKS_Q16(600)
#define STEP_SAMPLES 5
#define MOST_TREND_Q24 (3 * (1 << 24) / 100)

#define SLEW_TICKS 32
#define FASTEST_SLEW 8 /* As one part in this many. */
#define SLOWEST_SLEW 12
#define BRAKING_SLEW 4 /* When far ahead, since time cannot jump back. */
/* So far behind that every control is late: one jump is kinder than seconds of corrections. */
#define JUMP_Q16 TICKS_Q16(800)

uint32_t pacer_first_lead_ticks(uint32_t round_trip_ms)
{
    uint32_t trip_ticks = (round_trip_ms < 700 ? round_trip_ms : 700) * 60 / 1000;
    return trip_ticks + FIRST_HEADROOM_Q16 / PACER_TICK_Q16 + 2;
}

static uint32_t *note_of(pacer *self, uint32_t tick)
{
    return &self->shifts_q16[tick % PACER_MEMORY_TICKS / PACER_TICKS_PER_NOTE];
}

void pacer_start(pacer *self, uint32_t tick)
{
    *self = (pacer){.running = true,
                    .tick = tick,
                    .level_q16 = 0U - FIRST_HEADROOM_Q16,
                    .trend_q24 = self->trend_q24,
                    .scatter_q16 = FIRST_SCATTER_Q16,
                    .headroom_q16 = FIRST_HEADROOM_Q16,
                    .trusted_tick = tick + PACER_TICKS_PER_NOTE};
}

void pacer_advance(pacer *self, uint32_t elapsed_us)
{
    int32_t step_us = elapsed_us < LONGEST_STEP_US ? (int32_t)elapsed_us : LONGEST_STEP_US;
    int32_t step_q16 = fixed_mul_q16(step_us, TICKS_Q16_PER_US_Q16);
    int32_t drift_q16 = fixed_mul(step_q16, self->trend_q24, 24);
    int32_t error_q16 = (int32_t)(self->level_q16 + (uint32_t)self->headroom_q16 - self->shift_q16);
    int32_t share_q16 = fixed_min(step_q16 / SLEW_TICKS, FIXED_ONE_Q16);
    int32_t slowest = error_q16 < -JUMP_Q16 ? BRAKING_SLEW : SLOWEST_SLEW;
    int32_t slew_q16 = fixed_clamp(fixed_mul_q16(error_q16, share_q16), -step_q16 / slowest,
                                   step_q16 / FASTEST_SLEW);
    if (error_q16 > JUMP_Q16)
        slew_q16 = fixed_min(error_q16, PACER_MEMORY_TICKS / 2 * PACER_TICK_Q16);
    self->level_q16 += (uint32_t)drift_q16;
    self->shift_q16 += (uint32_t)(drift_q16 + slew_q16);

    self->phase_q16 += step_q16 + drift_q16 + slew_q16;
    uint32_t ticks = (uint32_t)self->phase_q16 / PACER_TICK_Q16;
    self->phase_q16 %= PACER_TICK_Q16;
    self->tick += ticks;
    for (uint32_t back = 0; back < ticks && back < PACER_MEMORY_TICKS; back++)
        *note_of(self, self->tick - back) = self->shift_q16;
    if (step_us > STALL_US || error_q16 > JUMP_Q16)
        self->trusted_tick = self->tick + PACER_TICKS_PER_NOTE;
    else if ((int32_t)(self->tick - self->trusted_tick) > PACER_MEMORY_TICKS)
        self->trusted_tick = self->tick - PACER_MEMORY_TICKS;
}

/* A new route moves the need and leaves it there, whereas in an outage it keeps on growing. */
static bool has_stepped(pacer *self, int32_t excess_q16)
{
    if (fixed_magnitude(excess_q16) <= OUTLIER_Q16) {
        self->outliers = 0;
    } else if (self->outliers > 0 &&
               fixed_magnitude(excess_q16 / 2 - self->outlier_q16 / 2) < OUTLIER_Q16 / 2) {
        self->outliers++;
    } else {
        self->outliers = 1;
        self->outlier_q16 = excess_q16;
    }
    return self->outliers >= STEP_SAMPLES;
}

/* Returns how far the need was above its level. */
static int32_t follow_need(pacer *self, uint32_t need_q16)
{
    int32_t excess_q16 = (int32_t)(need_q16 - self->level_q16);
    if (has_stepped(self, excess_q16))
        self->samples = 0;
    if (self->samples < LEVEL_SAMPLES) {
        /* A plain mean to begin with, since the first lead was only a guess. */
        self->samples++;
        self->level_q16 += (uint32_t)(excess_q16 / (int32_t)self->samples);
        return (int32_t)(need_q16 - self->level_q16);
    }
    int32_t bounded_q16 = fixed_clamp(excess_q16, -OUTLIER_Q16, OUTLIER_Q16);
    self->level_q16 += (uint32_t)(bounded_q16 / LEVEL_SAMPLES);
    if (bounded_q16 == excess_q16)
        self->trend_q24 = fixed_clamp(self->trend_q24 + excess_q16 / TREND_SAMPLES, -MOST_TREND_Q24,
                                      MOST_TREND_Q24);
    return bounded_q16;
}

/* The scatter caps the headroom, so that one outage does not leave the clock far ahead. */
static void follow_peaks(pacer *self, int32_t excess_q16)
{
    int32_t size_q16 =
        (int32_t)(fixed_magnitude(excess_q16) < OUTLIER_Q16 ? fixed_magnitude(excess_q16)
                                                            : OUTLIER_Q16);
    self->scatter_q16 += (size_q16 - self->scatter_q16) / SCATTER_SAMPLES;
    int32_t headroom_q16 = self->headroom_q16;
    self->has_peaked |= excess_q16 > headroom_q16;
    if (self->has_peaked)
        self->scatter_q16 = fixed_max(self->scatter_q16, PEAKY_SCATTER_Q16);
    if (excess_q16 > headroom_q16)
        headroom_q16 += fixed_min(excess_q16 - headroom_q16, HEADROOM_RISE_Q16);
    else
        headroom_q16 -= (headroom_q16 - LEAST_HEADROOM_Q16) / HEADROOM_SAMPLES;
    self->headroom_q16 =
        fixed_min(headroom_q16, LEAST_HEADROOM_Q16 + HEADROOM_PER_SCATTER * self->scatter_q16);
}

void pacer_note_margin(pacer *self, uint32_t tick, int32_t margin_q16)
{
    if ((int32_t)(tick - self->trusted_tick) <= 0)
        return;
    uint32_t shift_q16 = (int32_t)(tick - self->tick) < 0 ? *note_of(self, tick) : self->shift_q16;
    margin_q16 = fixed_clamp(margin_q16, -PACER_MEMORY_TICKS * PACER_TICK_Q16,
                             PACER_MEMORY_TICKS * PACER_TICK_Q16);
    follow_peaks(self, follow_need(self, shift_q16 - (uint32_t)margin_q16));
}

void pacer_note_arrival(pacer *self, uint32_t tick, uint32_t gap_ticks)
{
    int32_t ahead_ticks =
        fixed_clamp((int32_t)(self->tick - tick), -PACER_MEMORY_TICKS, PACER_MEMORY_TICKS);
    /* With the headroom, and the tick by which the picture lags, each snapshot is shown for as long
     * before its time as after. */
    int32_t delay_q16 = (int32_t)(gap_ticks + 1) * PACER_TICK_Q16 / 2;
    int32_t ahead_q16 = ahead_ticks * PACER_TICK_Q16 + delay_q16 + self->phase_q16;
    if ((int32_t)(tick - self->trusted_tick) <= 0 && self->samples > 0)
        return;
    self->headroom_q16 = LEAST_HEADROOM_Q16;
    follow_need(self, self->shift_q16 - (uint32_t)ahead_q16);
}

uint32_t pacer_wait_us(const pacer *self, uint32_t ticks)
{
    return ticks * TICK_US - (uint32_t)fixed_mul_q16(self->phase_q16, TICK_US);
}
