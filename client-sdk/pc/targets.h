/* The times to chase on a track, as shares of the pilot's lap. */
#ifndef CLIENT_SDK_PC_TARGETS_H
#define CLIENT_SDK_PC_TARGETS_H

#include <chicane/types.h>

#define TARGETS 4

typedef struct {
    const char *name;
    uint32_t colour;
    uint32_t lap_ms; /* In whole tenths of a second. */
    char time[CHICANE_TIME_BYTES];
} target;

/* `index` is from 0, the easiest. */
target target_at(int index, uint32_t pilot_ms);
/* How many a lap meets, which is also the index of the next to chase. */
int targets_met(uint32_t lap_ms, uint32_t pilot_ms);

#endif
