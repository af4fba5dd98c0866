/* The crew's strategy: what a car sets out with, when it should stop, and what to do then. */
#ifndef COMMON_PILOT_CREW_H
#define COMMON_PILOT_CREW_H

#include "common/race/radio.h"
#include "common/timing/timekeeper.h"

/* What is left of the session. */
typedef struct {
    bool is_race;
    uint32_t laps;       /* The race's distance, less any laps that the car is down; or... */
    int32_t remaining_s; /* ...the time before the last lap. */
    uint32_t last_lap_ms;
    uint32_t drive_throughs;
} crew_outlook;

crew_outlook crew_outlook_of(const timekeeper *keeper, uint32_t seat);

/* Puts a newly placed car under the rules. The crew chooses what `wanted` leaves at 0. */
void crew_prepare(racer *car, const track_road *road, race_rules rules, uint32_t box,
                  const crew_outlook *outlook, pit_order wanted);
/* The work to do if the car stops at its next chance. */
pit_order crew_advice(const racer *car, const track_road *road, const crew_outlook *outlook);
/* Whether the entry is near enough for a call, and this is a tick to ask for one. */
bool crew_is_deciding(const racer *car, const track_road *road, uint32_t tick);
/* The order for this lap. */
pit_order crew_call(const racer *car, const track_road *road, const crew_outlook *outlook);

/* Before radio_tell: makes the calls for those of `seats` that have no order yet. */
void crew_call_field(race_radio *radio, const race_field *field, const timekeeper *keeper,
                     uint32_t seats, uint32_t tick);

#endif
