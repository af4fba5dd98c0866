/* The computer driver. A server is told of any use of it, and ranks those laps apart. */
#ifndef CHICANE_PILOT_H
#define CHICANE_PILOT_H

#include <chicane/race.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CHICANE_MAX_SKILL 100

/* Hands the own car to the pilot, in place of your controls or driver. `skill` is 0 to
 * CHICANE_MAX_SKILL; `seed` varies its habits. It may be called before joining. The first tick on
 * each track works out a racing line. */
void chicane_pilot_engage(chicane_race *race, unsigned skill, uint32_t seed);
/* Takes the car back. The lap under way still counts as the pilot's. */
void chicane_pilot_release(chicane_race *race);
bool chicane_pilot_engaged(const chicane_race *race);
/* The best pilot's flying lap of the race's track, alone and with the default wings: a time to
 * chase. The first call on a track drives it, in some milliseconds on a PC. 0 if there is no track,
 * or the pilot cannot get round. */
uint32_t chicane_pilot_lap_ms(chicane_race *race);

#ifdef __cplusplus
}
#endif

#endif
