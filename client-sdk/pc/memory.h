/* The game cannot go on without memory, so these end it rather than fail. */
#ifndef CLIENT_SDK_PC_MEMORY_H
#define CLIENT_SDK_PC_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

static inline void *memory_checked(void *memory)
{
    if (!memory) {
        fputs("chicane: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

static inline void *memory_zeroed(size_t bytes)
{
    return memory_checked(calloc(1, bytes));
}

/* Makes room for `count` items in an array that has room for `*room`. */
static inline void *memory_grown(void *items, size_t *room, size_t count, size_t item_bytes)
{
    if (count <= *room)
        return items;
    *room = count * 2;
    return memory_checked(realloc(items, *room * item_bytes));
}

#endif
