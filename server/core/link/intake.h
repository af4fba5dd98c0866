/* One driver's controls, from their arrival to their tick. */
#ifndef SERVER_CORE_LINK_INTAKE_H
#define SERVER_CORE_LINK_INTAKE_H

#include "common/wire/inputs.h"

#define INTAKE_TICKS 64
#define INTAKE_SILENT_TICKS 60

typedef struct {
    uint64_t waiting;     /* Bit n: the control for next_tick + n has come. */
    uint32_t next_tick;   /* The next to be stepped. */
    uint32_t newest_tick; /* In the client's newest message, whether it could be used or not. */
    uint32_t quiet_ticks;
    int32_t margin_ticks; /* The least since intake_take_margin. */
    bool flowing;         /* Controls have come since the start, or since a silence. */
    bool driving;         /* And the tick of the first has come. */
    car_controls guess;
    car_controls controls[INTAKE_TICKS];
} intake;

typedef enum {
    INTAKE_ON_TIME,
    INTAKE_LATE,    /* The control is a guess, as it is for the next two. */
    INTAKE_AWAITED, /* The first is still to come. */
    INTAKE_SILENT,
} intake_result;

void intake_start(intake *self);

/* Takes the `controls` of a message. `in_order` is false if a later message came first. */
bool intake_add(intake *self, uint32_t next_tick, uint32_t newest_tick, const uint8_t *coded,
                size_t coded_bytes, bool in_order);

intake_result intake_use(intake *self, uint32_t tick, car_controls *controls);

int32_t intake_take_margin(intake *self, uint32_t tick);

#endif
