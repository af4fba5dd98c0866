/* The console has no heap. Only protobuf-c's default allocator names these, and the SDK always
 * passes its own. */
#ifndef CLIENT_SDK_PS1_RUNTIME_INCLUDE_STDLIB_H
#define CLIENT_SDK_PS1_RUNTIME_INCLUDE_STDLIB_H

#include <stddef.h>

static inline void *malloc(size_t bytes)
{
    (void)bytes;
    return NULL;
}

static inline void free(void *memory)
{
    (void)memory;
}

#endif
