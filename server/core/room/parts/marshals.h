/* What the marshals see from the trackside: which flag each car is due, and which have stopped. */
#ifndef SERVER_CORE_ROOM_PARTS_MARSHALS_H
#define SERVER_CORE_ROOM_PARTS_MARSHALS_H

#include "common/timing/timekeeper.h"
#include "proto/race.pb-c.h"

typedef struct {
    uint32_t blue;                 /* A mask. */
    uint32_t pace_tick, pace_m_q8; /* Where the leader was when its pace was last taken. */
    struct {
        int64_t from_m_q16;
        uint32_t tick;
    } moved[FIELD_SEATS];
} room_marshals;

void marshals_begin(room_marshals *marshals, uint32_t start_tick);
void marshals_note_moving(room_marshals *marshals, uint32_t seat, uint32_t tick);
/* Those of `seats` that have got further round in the last `ticks`. */
uint32_t marshals_find_moving(room_marshals *marshals, const race_field *field, uint32_t seats,
                              uint32_t tick, uint32_t ticks);
/* True, once a minute, if the race's leader has spent it crawling. */
bool marshals_find_dawdling(room_marshals *marshals, const timekeeper *keeper, uint32_t tick);
/* Updates `blue` for `seats`. */
void marshals_watch_lapping(room_marshals *marshals, const timekeeper *keeper, uint32_t seats,
                            int32_t length_m_q16);
Chicane__Flag marshals_flag(const room_marshals *marshals, const timekeeper *keeper, uint32_t seat);

#endif
