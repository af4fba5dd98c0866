/* What the rest of the SDK (scene and aids) may see behind the public handles. */
#ifndef CLIENT_SDK_CORE_VIEW_INSIDE_H
#define CLIENT_SDK_CORE_VIEW_INSIDE_H

#include "common/race/racer.h"

#include <chicane/race.h>

const track_road *road_of_track(const chicane_track *track);
/* The own car as predicted at the latest tick; NULL if there is none. */
const racer *race_own_racer(const chicane_race *race);

#endif
