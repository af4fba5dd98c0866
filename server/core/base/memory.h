/* Everything the league allocates is bounded by the settings, so running out is fatal. */
#ifndef SERVER_CORE_BASE_MEMORY_H
#define SERVER_CORE_BASE_MEMORY_H

#include <stdlib.h>
#include <string.h>

static inline void *memory_or_abort(void *block)
{
    if (!block)
        abort();
    return block;
}

static inline void *memory_zeroed(size_t bytes)
{
    return memory_or_abort(calloc(1, bytes));
}

/* Makes room for item `count` of an array that has only ever grown this way, and zeroes it. */
static inline void *memory_extend(void *items, size_t count, size_t item_bytes)
{
    if ((count & (count - 1)) == 0)
        items = memory_or_abort(reallocarray(items, count ? 2 * count : 1, item_bytes));
    memset((char *)items + count * item_bytes, 0, item_bytes);
    return items;
}

/* Evaluates to the address of a new zeroed last item. */
#define MEMORY_APPEND(items, count)                                                                \
    ((items) = memory_extend((items), (count), sizeof *(items)), &(items)[(count)++])

#endif
