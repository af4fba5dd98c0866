/* What the rest of the SDK (scene and aids) may see behind the public handles. */
#ifndef CLIENT_SDK_CORE_VIEW_INSIDE_H
#define CLIENT_SDK_CORE_VIEW_INSIDE_H

#include "common/pilot/line.h"
#include "common/race/racer.h"

#include <chicane/race.h>

const track_road *road_of_track(const chicane_track *track);
/* The own car as predicted at the latest tick; NULL if there is none. */
const racer *race_own_racer(const chicane_race *race);
/* The racing line. The track must have arrived. The first call works the line out. */
const pilot_line *race_line(chicane_race *race);
/* Whether the throttle has been getting the own car nowhere for some seconds. */
bool race_is_stuck(const chicane_race *race);
/* Returns those of the `wanted` aids that the room allows, and notes them for the server. */
unsigned race_use_aids(chicane_race *race, unsigned wanted);
/* Whether any car bears a number. */
bool race_has_numbers(const chicane_race *race);
/* True for offline practice, whose laps go on no board. */
bool race_is_offline(const chicane_race *race);

#endif
