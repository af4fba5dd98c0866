/* What the rest of the SDK (scene and aids) may see behind the public handles. */
#ifndef CLIENT_SDK_CORE_VIEW_INSIDE_H
#define CLIENT_SDK_CORE_VIEW_INSIDE_H

#include "common/pilot/line.h"
#include "common/race/racer.h"

#include <chicane/scene.h>

const track_road *road_of_track(const chicane_track *track);
/* The own car as predicted at the latest tick; NULL if there is none. */
const racer *race_own_racer(const chicane_race *race);
/* The racing line. The track must have arrived. The first call works the line out. */
const pilot_line *race_line(chicane_race *race);
/* Whether the throttle has been getting the own car nowhere for some seconds. */
bool race_is_stuck(const chicane_race *race);
/* Returns those of the `wanted` aids that the room allows, and notes them for the server. */
unsigned race_use_aids(chicane_race *race, unsigned wanted);
/* Changes whenever the own car has been driven again from an earlier tick. */
uint32_t race_rollbacks(const chicane_race *race);
/* Every car that has a pose, by seat, then the ghost. The track must have arrived. */
unsigned race_list_poses(chicane_race *race, chicane_placing cars[CHICANE_MAX_CARS + 1]);
/* As in chicane_session. */
uint8_t race_lights_lit(const chicane_race *race);
/* Whether any car bears a number. */
bool race_has_numbers(const chicane_race *race);
/* True for offline practice, whose laps go on no board. */
bool race_is_offline(const chicane_race *race);

#endif
