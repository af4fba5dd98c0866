/* A recorded race, driven and timed again: for watching it, and for checking what it claims. */
#ifndef COMMON_TIMING_RERUN_H
#define COMMON_TIMING_RERUN_H

#include "common/race/replay.h"
#include "common/timing/timekeeper.h"
#include "proto/replay.pb-c.h"

/* It borrows the road, the replay and the description. */
typedef struct {
    replay_player player;
    timekeeper keeper;
    const Chicane__Recording__Race *about;
    const Chicane__Recording__Entrant *entrants[FIELD_SEATS]; /* By seat. */
    uint32_t grid_ticks;                                      /* Steps before the start. */
} race_rerun;

/* `about` must be as recording_open leaves it. No step has been taken yet. */
replay_status rerun_open(race_rerun *rerun, const track_road *road,
                         const Chicane__Recording__Race *about, const uint8_t *replay,
                         size_t replay_bytes);
/* One tick. False at the end, when the timekeeper has closed the race, or if the replay fails. The
 * stewards' penalties count from when each car finishes. */
bool rerun_step(race_rerun *rerun, timekeeper_news *news);
/* The result that the description claims, classified, by the same seats. */
void rerun_claims(const race_rerun *rerun, classify_sheet *sheet);

#endif
