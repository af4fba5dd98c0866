/* Laying objects out in the caller's memory. */
#ifndef CLIENT_SDK_CORE_MEMORY_H
#define CLIENT_SDK_CORE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MEMORY_ALIGNMENT 8

static inline size_t memory_rounded(size_t bytes)
{
    return (bytes + MEMORY_ALIGNMENT - 1) & ~(size_t)(MEMORY_ALIGNMENT - 1);
}

static inline bool memory_suits(const void *memory, size_t memory_bytes, size_t needed_bytes)
{
    return memory && (uintptr_t)memory % MEMORY_ALIGNMENT == 0 && memory_bytes >= needed_bytes;
}

/* Returns the next block and moves past it. */
static inline void *memory_take(uint8_t **next, size_t bytes)
{
    uint8_t *block = *next;
    *next += memory_rounded(bytes);
    return block;
}

#endif
