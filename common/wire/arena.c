#include "common/wire/arena.h"

static void *take(void *context, size_t bytes)
{
    arena *self = context;
    if (bytes > self->left_bytes)
        return NULL;
    void *taken = self->memory;
    bytes = (bytes + 7) & ~(size_t)7;
    self->memory += bytes;
    self->left_bytes -= bytes;
    return taken;
}

static void keep(void *context, void *taken)
{
    (void)context;
    (void)taken;
}

ProtobufCAllocator *arena_start(arena *self, void *memory, size_t memory_bytes)
{
    *self = (arena){{take, keep, self}, memory, memory_bytes & ~(size_t)7};
    return &self->allocator;
}
