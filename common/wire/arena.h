/* Memory for protobuf-c's unpacking, taken from one block and given back all at once. */
#ifndef COMMON_WIRE_ARENA_H
#define COMMON_WIRE_ARENA_H

#include <protobuf-c/protobuf-c.h>

typedef struct {
    ProtobufCAllocator allocator;
    uint8_t *memory;
    size_t left_bytes;
} arena;

/* Empties the arena and returns the allocator to unpack with. `memory` is 8-byte aligned. Unpacking
 * fails once it is used up. Nothing needs freeing: a message lasts until the memory is reused. */
ProtobufCAllocator *arena_start(arena *self, void *memory, size_t memory_bytes);

#endif
