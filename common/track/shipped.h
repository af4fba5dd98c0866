/* The tracks built into every program, in rotation order: the short club track is first.
 * They are kept already fitted, so that each has the same digest on every machine. */
#ifndef COMMON_TRACK_SHIPPED_H
#define COMMON_TRACK_SHIPPED_H

#include <stdint.h>

#define SHIPPED_COURSES 4

typedef struct {
    const char *name;
    const uint8_t *wire;
    uint32_t wire_bytes;
} shipped_course;

extern const shipped_course shipped_courses[SHIPPED_COURSES];

#endif
