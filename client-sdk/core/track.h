/* A road and, once a pilot has asked for it, its racing line. */
#ifndef CLIENT_SDK_CORE_TRACK_H
#define CLIENT_SDK_CORE_TRACK_H

#include "client-sdk/core/view/inside.h"
#include "common/pilot/line.h"

struct chicane_track {
    track_road road;
    uint32_t id;
    bool has_line;
    pilot_line line;
    void *line_memory;
    bool has_pilot_lap;
    uint32_t pilot_lap_ms;
};

const pilot_line *track_line(chicane_track *track);
/* 0 if the pilot cannot get round. */
uint32_t track_pilot_lap_ms(chicane_track *track);

#endif
