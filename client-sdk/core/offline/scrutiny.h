/* A second run through a race's replay, ahead of the one being watched, to find its incidents. */
#ifndef CLIENT_SDK_CORE_OFFLINE_SCRUTINY_H
#define CLIENT_SDK_CORE_OFFLINE_SCRUTINY_H

#include "common/incidents/rejudge.h"

#include <chicane/replay.h>

/* All zeros is one that has nothing to find. */
typedef struct {
    bool is_running;
    unsigned count;
    race_rerun rerun;
    race_judge judge;
    chicane_incident found[CHICANE_MAX_INCIDENTS]; /* In order of time. */
} scrutiny;

/* `opened` has taken no step yet. */
void scrutiny_begin(scrutiny *self, const race_rerun *opened);
/* Returns whether any of the race is left. */
bool scrutiny_run(scrutiny *self, const pilot_line *line, uint32_t ticks);

#endif
