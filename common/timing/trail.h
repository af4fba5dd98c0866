/* Where the leader was over the last minutes, which turns a distance behind it into a time.
 * Distances are from the start of the race, and wrap. */
#ifndef COMMON_TIMING_TRAIL_H
#define COMMON_TIMING_TRAIL_H

#include <stdint.h>

#define TRAIL_STEP_TICKS 15
#define TRAIL_MARKS 1024 /* About four minutes: a lap of any usual track. */

/* It starts as all zeros. */
typedef struct {
    uint32_t count, next;
    uint32_t front_m_q8, front_ticks; /* The leader, this long after the newest mark. */
    uint32_t marks_m_q8[TRAIL_MARKS]; /* A ring, one step apart, each further than the last. */
} leader_trail;

/* Call every TRAIL_STEP_TICKS. `before` is where the present leader was at the last call. Marks
 * beyond that are dropped, so an earlier leader that stopped, spun or retired does not distort the
 * gaps. */
void trail_mark(leader_trail *trail, uint32_t before_m_q8, uint32_t now_m_q8);
/* Moves the leader on between two marks. */
void trail_move_front(leader_trail *trail, uint32_t now_m_q8, uint32_t ticks_since_mark);
/* How long the leader took from there to the front. */
uint32_t trail_lag_us(const leader_trail *trail, uint32_t at_m_q8);

#endif
