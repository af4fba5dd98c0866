#include "server/store/write/queue.h"

#include <stdlib.h>
#include <string.h>

queue_outcome queue_add(record_queue *queue, const record *item)
{
    size_t whole = queue->bytes + sizeof(queue_node) + item->payload_bytes;
    if (item->kind == RECORD_REPLAY && whole > queue->most_bytes / 2)
        return QUEUE_SHED;
    bool sheds =
        item->kind == RECORD_LAP && item->payload_bytes && whole > queue->most_bytes / 4 * 3;
    size_t payload_bytes = sheds ? 0 : item->payload_bytes;
    size_t bytes = sizeof(queue_node) + payload_bytes;
    queue_node *node = queue->bytes + bytes <= queue->most_bytes ? malloc(bytes) : NULL;
    if (!node)
        return QUEUE_FULL;
    node->next = NULL;
    node->item = *item;
    node->item.payload = payload_bytes ? memcpy(node->payload, item->payload, payload_bytes) : NULL;
    node->item.payload_bytes = payload_bytes;
    *(queue->first ? &queue->last->next : &queue->first) = node;
    queue->last = node;
    queue->count++;
    queue->bytes += bytes;
    return sheds ? QUEUE_SHED : QUEUE_WHOLE;
}

void queue_remove(record_queue *queue, queue_node *previous)
{
    queue_node **link = previous ? &previous->next : &queue->first;
    queue_node *node = *link;
    *link = node->next;
    if (queue->last == node)
        queue->last = previous;
    queue->count--;
    queue->bytes -= sizeof *node + node->item.payload_bytes;
    free(node);
}

void queue_clear(record_queue *queue)
{
    while (queue->first)
        queue_remove(queue, NULL);
}
