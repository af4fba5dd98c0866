/* The pit lane's part of racer_step. From the entry to the exit the crew has the car, and it runs
 * along the lane whatever its controls are. So no driver can speed there, or find a short cut. */
#ifndef COMMON_RACE_PIT_H
#define COMMON_RACE_PIT_H

#include "common/race/racer.h"

#define PIT_MAX_TICKS 32767
#define PIT_MAX_STOPS 255

/* After a step on the road from that distance: takes a car that was called in and is at the entry.
 */
void pit_watch_entry(racer *self, const track_road *road, int32_t from_m_q16, uint16_t radio,
                     racer_report *report);
/* One tick of a car that is in the lane. */
void pit_step(racer *self, const track_road *road, racer_report *report);

#endif
