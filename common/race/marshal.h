/* The timekeeping and the track limits of racer_step. */
#ifndef COMMON_RACE_MARSHAL_H
#define COMMON_RACE_MARSHAL_H

#include "common/race/racer.h"

/* Counters stop here, far beyond any race. */
#define MARSHAL_MAX_LAPS 1000000
#define MARSHAL_MAX_TIME_Q12 (INT32_MAX - LAP_TICK_Q12)
#define MARSHAL_MAX_COUNT (1 << 26)

#define MARSHAL_WRONG_WAY_M_Q16 FIXED_Q16(10, 1)

/* Judges a tick that took the car from a distance to its present place, with `faults` so far. */
void marshal_judge(racer *self, const track_road *road, int32_t from_m_q16, uint32_t faults,
                   racer_report *report);
/* Takes note of a jump back along the road, from the present place. */
void marshal_move_back(racer *self, int32_t back_m_q16);

#endif
