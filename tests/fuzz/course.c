#include "common/track/course_file.h"
#include "common/track/shipped.h"
#include "tests/fuzz/tracks.h"

#include <string.h>

static void try_bytes(const uint8_t *wire, size_t wire_bytes)
{
    course decoded;
    const char *why = NULL;
    if (course_decode(&decoded, wire, wire_bytes, &why))
        walk_the_road(wire, wire_bytes);
    else
        require(why != NULL);
}

/* Random bytes never close into a loop, so they are also taken as edits to a shipped course. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_bytes(data, size);
    course_file parts;
    if (course_file_read(&parts, data, size))
        walk_the_road(parts.wire, parts.wire_bytes);
    const shipped_course *base = &shipped_courses[size % SHIPPED_COURSES];
    uint8_t *wire = memcpy(line_allocate(base->wire_bytes - 1, 1), base->wire, base->wire_bytes);
    for (size_t at = 0; at + 3 <= size; at += 3)
        wire[(size_t)(data[at] | data[at + 1] << 8) % base->wire_bytes] = data[at + 2];
    try_bytes(wire, base->wire_bytes);
    free(wire);
    return 0;
}
