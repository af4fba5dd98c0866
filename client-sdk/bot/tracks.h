/* One road and racing line for each course, shared by all of the process's cars. */
#ifndef CLIENT_SDK_BOT_TRACKS_H
#define CLIENT_SDK_BOT_TRACKS_H

#include <chicane/client.h>

typedef struct shared_track shared_track;

/* Empty when zeroed. */
typedef struct {
    shared_track *first;
    unsigned count;
} track_shelf;

/* Its context is a track_shelf. */
chicane_track_source shelf_find;
void shelf_free(track_shelf *shelf);

#endif
