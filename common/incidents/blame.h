/* Whose fault a contact is, by the racing code in docs/race-control.md. It is a pure function of
 * the two cars' traces. Blaming a victim is the worst error, so any doubt makes a racing incident.
 */
#ifndef COMMON_INCIDENTS_BLAME_H
#define COMMON_INCIDENTS_BLAME_H

#include "common/incidents/incident.h"
#include "common/incidents/trace.h"
#include "common/pilot/line.h"

#define BLAME_HARD_PEDAL 128 /* Braking less than this is never an offence. */

typedef struct {
    uint32_t seat;
    const car_trace *trace; /* Its newest moment is the last before the blow. */
} blame_party;

typedef struct {
    incident_reason reason;
    uint32_t seat; /* The one at fault, or else the one behind. */
} blame_verdict;

blame_verdict blame_contact(const pilot_line *line, blame_party one, blame_party other);

/* For a car that has just come back on to the track: whether it did so under control, and in the
 * way of the other. */
bool blame_rejoin(const pilot_line *line, blame_party rejoining, blame_party other);

#endif
