/* A stored race in the words of an exported file, and back. */
#ifndef SERVER_PROOFS_DESCRIPTION_H
#define SERVER_PROOFS_DESCRIPTION_H

#include "proto/replay.pb-c.h"
#include "server/store/store.h"

/* It points into the race and into itself, so it must not be copied. */
typedef struct {
    Chicane__Recording__Race race;
    Chicane__Recording__Entrant *list[RECORD_MAX_ENTRANTS];
    Chicane__Recording__Entrant entrants[RECORD_MAX_ENTRANTS];
    Chicane__Recording__Driver drivers[RECORD_MAX_ENTRANTS];
    Chicane__Recording__Result results[RECORD_MAX_ENTRANTS];
} race_description;

Chicane__Recording__Driver description_of_driver(const record_driver *driver);
void description_of_race(const store_race *race, race_description *out);

/* These return false for a name that no server would accept. */
bool description_take_driver(record_driver *driver, const Chicane__Recording__Driver *described);
/* Leaves the track, the course, the start and the replay to the caller. It borrows `described`. */
bool description_take_race(store_race *race, const Chicane__Recording__Race *described);

#endif
