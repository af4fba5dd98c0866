/* A track: a named course with its road and racing line, built once and shared by every room on it.
 */
#ifndef SERVER_CORE_BASE_NAMED_TRACK_H
#define SERVER_CORE_BASE_NAMED_TRACK_H

#include "common/pilot/line.h"
#include "common/track/scenery.h"
#include "server/core/base/names.h"

typedef struct named_track {
    char name[NAME_SIZE];
    uint8_t digest[COURSE_DIGEST_BYTES];
    scenery_id scenery;
    course course;
    track_road road;
    pilot_line line;
    void *wire_memory, *road_memory, *line_memory;
    unsigned holders;
} named_track;

/* Copies the bytes; NULL if they are not a course. Too slow for the tick thread. */
named_track *named_track_create(const char *name, const uint8_t *wire, size_t wire_bytes);
named_track *named_track_hold(named_track *held);
void named_track_release(named_track *held);
/* Whether they have the same name and the same course. */
bool named_track_is_same(const named_track *a, const named_track *b);

#endif
