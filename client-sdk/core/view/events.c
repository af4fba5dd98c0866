#include "client-sdk/core/view/events.h"

#include "client-sdk/core/words.h"

#include <string.h>

#define HEAD_BYTES offsetof(chicane_event, name)

static void put(event_queue *queue, const void *data, size_t bytes)
{
    memcpy(queue->packed + queue->write_at, data, bytes);
    queue->write_at += (uint32_t)bytes;
}

static void take(event_queue *queue, void *data, size_t bytes)
{
    memcpy(data, queue->packed + queue->read_at, bytes);
    queue->read_at += (uint32_t)bytes;
}

static void take_text(event_queue *queue, char *text)
{
    take(queue, text, strlen((const char *)queue->packed + queue->read_at) + 1);
}

static void make_room(event_queue *queue)
{
    chicane_event oldest;
    while (queue->write_at - queue->read_at + sizeof oldest > EVENTS_BYTES)
        queue->dropped += events_pop(queue, &oldest);
    queue->write_at -= queue->read_at;
    memmove(queue->packed, queue->packed + queue->read_at, queue->write_at);
    queue->read_at = 0;
}

void events_push(event_queue *queue, const chicane_event *event)
{
    if (queue->write_at + sizeof *event > EVENTS_BYTES)
        make_room(queue);
    put(queue, event, HEAD_BYTES);
    put(queue, event->name, strlen(event->name) + 1);
    put(queue, event->text, strlen(event->text) + 1);
}

void events_say(event_queue *queue, chicane_event_type type, unsigned code, const char *text)
{
    chicane_event event = event_of(type, code);
    WORDS_COPY(event.text, text);
    events_push(queue, &event);
}

bool events_pop(event_queue *queue, chicane_event *event)
{
    if (queue->read_at == queue->write_at)
        return false;
    take(queue, event, HEAD_BYTES);
    take_text(queue, event->name);
    take_text(queue, event->text);
    if (queue->read_at == queue->write_at)
        queue->read_at = queue->write_at = 0;
    return true;
}
