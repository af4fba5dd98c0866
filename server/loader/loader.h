/* Loading a large library only once it is needed, so that a server without it stays small. */
#ifndef SERVER_LOADER_LOADER_H
#define SERVER_LOADER_LOADER_H

#include <stdbool.h>

typedef struct {
    const char *name;
    void *pointer; /* The address of a pointer to the function. */
} library_call;

/* `calls` ends with one that has no name. Returns NULL, or why it failed. */
const char *library_load(const char *file, const library_call *calls);

#endif
