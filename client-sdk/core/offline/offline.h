/* What practice and replays share: a whole field at hand, a clock, and a timekeeper. */
#ifndef CLIENT_SDK_CORE_OFFLINE_OFFLINE_H
#define CLIENT_SDK_CORE_OFFLINE_OFFLINE_H

#include "client-sdk/core/stopwatch.h"
#include "client-sdk/core/view/race.h"
#include "common/timing/timekeeper.h"

typedef struct {
    chicane_race race;
    const race_field *field;
    stopwatch watch;
    uint32_t phase_us_60; /* Sixtieths of a microsecond towards the next tick. */
} offline;

/* How many ticks fall due, at `percent` of real time. */
uint32_t offline_ticks_due(offline *self, uint32_t now_us, unsigned percent);
/* How far behind the latest tick to draw the cars, once the due ticks have been stepped. */
int32_t offline_lag_q8(const offline *self);

/* Copies the timekeeper's standings and phase into the race. Events are queued only if `aloud`. */
void offline_show_timing(offline *self, const timekeeper *keeper, bool aloud);
/* Queues an event for each lap and penalty of a step. */
void offline_tell_news(offline *self, const timekeeper *keeper, const timekeeper_news *news);

bool offline_pose(chicane_race *race, unsigned car, chicane_pose *pose);
const racer *offline_racer(const chicane_race *race, unsigned car, car_controls *applied);

#endif
