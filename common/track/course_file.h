/* A course file: a course with its track's name and scenery, for the game to use offline.
 * docs/tracks.md has the layout. */
#ifndef COMMON_TRACK_COURSE_FILE_H
#define COMMON_TRACK_COURSE_FILE_H

#include "common/track/course.h"
#include "common/track/scenery.h"

#define COURSE_FILE_MAGIC "CHICANEC"
#define COURSE_FILE_MAGIC_BYTES 8
#define COURSE_FILE_NAME_BYTES 33 /* With the terminator. */
#define COURSE_FILE_MAX_BYTES (COURSE_MAX_WIRE_BYTES + 64)

typedef struct {
    const char *name;
    scenery_id scenery;
    const uint8_t *wire;
    size_t wire_bytes;
} course_file;

/* Returns the size written, or 0 if the name is too long or the file does not fit. */
size_t course_file_write(const course_file *parts, uint8_t *file, size_t room_bytes);

/* Takes bytes from anywhere. The parts point into `file`, and course_decode accepts the course. */
bool course_file_read(course_file *parts, const uint8_t *file, size_t file_bytes);

#endif
