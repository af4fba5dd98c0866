/* The queue of events that wait for the game, packed so that their unused text takes no room. */
#ifndef CLIENT_SDK_CORE_VIEW_EVENTS_H
#define CLIENT_SDK_CORE_VIEW_EVENTS_H

#include <chicane/race.h>

#define EVENTS_BYTES 12288

/* Empty when its three counts are zero. */
typedef struct {
    uint32_t read_at, write_at, dropped;
    uint8_t packed[EVENTS_BYTES];
} event_queue;

static inline chicane_event event_of(chicane_event_type type, unsigned code)
{
    return (chicane_event){.type = type, .car = CHICANE_NO_CAR, .code = code};
}

/* A full queue drops its oldest. */
void events_push(event_queue *queue, const chicane_event *event);
/* For an event with no more than a code and a text, which may be NULL. */
void events_say(event_queue *queue, chicane_event_type type, unsigned code, const char *text);
bool events_pop(event_queue *queue, chicane_event *event);

#endif
