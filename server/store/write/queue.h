/* Copies of records, oldest first, within a size. The caller does the locking. */
#ifndef SERVER_STORE_WRITE_QUEUE_H
#define SERVER_STORE_WRITE_QUEUE_H

#include "server/core/records.h"

typedef struct queue_node {
    struct queue_node *next;
    record item;
    max_align_t payload[];
} queue_node;

typedef struct {
    queue_node *first, *last;
    size_t count, bytes, most_bytes;
} record_queue;

typedef enum { QUEUE_WHOLE, QUEUE_SHED, QUEUE_FULL } queue_outcome;

/* Times matter more than proofs, and proofs more than replays: past half full a replay is shed,
 * and past three quarters a lap goes in without its proof. */
queue_outcome queue_add(record_queue *queue, const record *item);
/* Frees the node after `previous`, or the first if that is NULL. */
void queue_remove(record_queue *queue, queue_node *previous);
void queue_clear(record_queue *queue);

#endif
