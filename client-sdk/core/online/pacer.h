/* The client's clock in ticks. It runs just far enough ahead of the server's for controls to arrive
 * in time, and follows drift and changes of delay by running a little fast or slow.
 *
 * Each margin that the server reports, taken from how far the clock had been shifted when those
 * controls were made, gives the shift that would have had them arrive just in time. That *need*
 * does not depend on anything done here, so it can be filtered with no fear of oscillation. The aim
 * is the need's level, which follows its trend, plus headroom for its recent peaks. */
#ifndef CLIENT_SDK_CORE_ONLINE_PACER_H
#define CLIENT_SDK_CORE_ONLINE_PACER_H

#include <stdbool.h>
#include <stdint.h>

#define PACER_TICK_Q16 65536
#define PACER_MEMORY_TICKS 128
#define PACER_TICKS_PER_NOTE 4

/* Shifts are in ticks, Q16, and wrap. */
typedef struct {
    bool running, has_peaked;
    uint32_t tick;
    int32_t phase_q16; /* Towards the next tick. */
    uint32_t shift_q16, level_q16;
    int32_t trend_q24; /* The need's growth in each tick. */
    int32_t scatter_q16, headroom_q16;
    uint32_t samples;
    uint32_t outliers; /* In a row, and all close to the first of them. */
    int32_t outlier_q16;
    uint32_t trusted_tick; /* Margins up to this tick tell of a stall or a jump, not of the link. */
    uint32_t shifts_q16[PACER_MEMORY_TICKS / PACER_TICKS_PER_NOTE];
} pacer;

/* A cautious lead over a snapshot that has just come, for a link that is not yet measured. */
uint32_t pacer_first_lead_ticks(uint32_t round_trip_ms);
/* Jumps to `tick` and forgets the link, but not the drift. */
void pacer_start(pacer *self, uint32_t tick);
void pacer_advance(pacer *self, uint32_t elapsed_us);
/* A driver's snapshot of `tick` gave this margin, in ticks. */
void pacer_note_margin(pacer *self, uint32_t tick, int32_t margin_q16);
/* A spectator sends no controls, and keeps about level with the snapshots instead. */
void pacer_note_arrival(pacer *self, uint32_t tick, uint32_t gap_ticks);
/* Until `ticks` more have begun. */
uint32_t pacer_wait_us(const pacer *self, uint32_t ticks);

#endif
