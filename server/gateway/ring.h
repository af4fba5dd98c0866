/* A queue of datagrams from one thread to one other. It has no lock, so neither ever waits. */
#ifndef SERVER_GATEWAY_RING_H
#define SERVER_GATEWAY_RING_H

#include <stdatomic.h>

#include "server/core/server.h"

enum { RING_BYTES = 1 << 20 };

typedef struct {
    server_peer peer;
    uint32_t bytes; /* At most WIRE_DATAGRAM_BYTES. */
    uint64_t at_ms;
} ring_label;

/* Zeros are an empty ring. */
typedef struct {
    atomic_size_t pushed_bytes, popped_bytes;
    uint8_t bytes[RING_BYTES];
} ring;

/* False if there is no room. */
bool ring_push(ring *self, const ring_label *label, const void *data);
/* False if it is empty. `data` must have room for whatever was pushed. */
bool ring_pop(ring *self, ring_label *label, void *data);
size_t ring_used_bytes(const ring *self);

#endif
