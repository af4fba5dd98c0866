#include "client-sdk/bot/tracks.h"

#include <stdlib.h>
#include <string.h>

/* Cars keep pointers to tracks, so none is ever freed. The limit stops a server that keeps sending
 * new courses from using all our memory. */
#define MAX_TRACKS 1024

struct shared_track {
    shared_track *next;
    void *memory;
    chicane_track *track;
    size_t course_bytes;
    uint8_t course[];
};

chicane_track *shelf_find(void *context, const uint8_t *course, size_t course_bytes)
{
    track_shelf *shelf = context;
    for (shared_track *known = shelf->first; known; known = known->next)
        if (known->course_bytes == course_bytes && memcmp(known->course, course, course_bytes) == 0)
            return known->track;
    size_t track_bytes = chicane_track_bytes(CHICANE_MAX_COURSE_M);
    shared_track *added = malloc(sizeof *added + course_bytes);
    void *memory = malloc(track_bytes);
    if (!added || shelf->count == MAX_TRACKS ||
        chicane_track_init(memory, track_bytes, course, course_bytes, &added->track) !=
            CHICANE_OK) {
        free(added);
        free(memory);
        return NULL;
    }
    added->next = shelf->first;
    added->memory = memory;
    added->course_bytes = course_bytes;
    memcpy(added->course, course, course_bytes);
    shelf->first = added;
    shelf->count++;
    return added->track;
}

void shelf_free(track_shelf *shelf)
{
    while (shelf->first) {
        shared_track *gone = shelf->first;
        shelf->first = gone->next;
        free(gone->memory);
        free(gone);
    }
}
