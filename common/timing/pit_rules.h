/* The timekeeper's rules for the pit lane: stints, required stops and drive-through penalties. */
#ifndef COMMON_TIMING_PIT_RULES_H
#define COMMON_TIMING_PIT_RULES_H

#include "common/timing/timekeeper.h"

#define PIT_RULES_CUTS 3 /* So many cuts cost a drive-through. */
#define PIT_RULES_LAPS_TO_SERVE 3
/* Each is far more than the visit would have cost. */
#define PIT_RULES_UNSERVED_MS 40000
#define PIT_RULES_MISSED_STOP_MS 60000

/* Brings a car's stint up to date after a step. Returns whether it changed. */
bool pit_rules_watch(timekeeper *keeper, const race_field *field, uint32_t seat);
/* For an offence that the room penalises. Returns whether it earned a drive-through. */
bool pit_rules_punish(timed_car *car, const racer *driven, uint32_t laps, offence kind);
/* At the end of each lap of a race: what is overdue turns into time. */
void pit_rules_collect(timekeeper *keeper, const racer *driven, struct timekeeper_item *item);

#endif
