/* What the rest of the SDK (scene and aids) may see behind the public handles. */
#ifndef CLIENT_SDK_CORE_INSIDE_H
#define CLIENT_SDK_CORE_INSIDE_H

#include "common/track/road.h"

#include <chicane/race.h>

struct racer;

const road *track_road(const chicane_track *track);
/* The own car as predicted at the latest tick; NULL if there is none. */
const struct racer *race_own_racer(const chicane_race *race);

#endif
