#include "server/core/base/named_track.h"

#include "common/track/digest.h"
#include "server/core/base/memory.h"

named_track *named_track_create(const char *name, const uint8_t *wire, size_t wire_bytes)
{
    named_track *made = named_track_hold(memory_zeroed(sizeof *made));
    const char *why;
    text_copy_printable(made->name, sizeof made->name, name);
    course_digest(wire, wire_bytes, made->digest);
    made->wire_memory = memcpy(memory_zeroed(wire_bytes), wire, wire_bytes);
    if (!course_decode(&made->course, made->wire_memory, wire_bytes, &why)) {
        named_track_release(made);
        return NULL;
    }
    size_t bytes = road_bytes(&made->course);
    made->road_memory = memory_zeroed(bytes);
    road_build(&made->road, &made->course, made->road_memory, bytes);
    bytes = pilot_line_bytes(&made->road);
    made->line_memory = memory_zeroed(bytes);
    pilot_line_build(&made->line, &made->road, made->line_memory, bytes);
    return made;
}

named_track *named_track_hold(named_track *held)
{
    held->holders++;
    return held;
}

void named_track_release(named_track *held)
{
    if (!held || --held->holders > 0)
        return;
    free(held->line_memory);
    free(held->road_memory);
    free(held->wire_memory);
    free(held);
}

bool named_track_is_same(const named_track *a, const named_track *b)
{
    return memcmp(a->digest, b->digest, sizeof a->digest) == 0 && strcmp(a->name, b->name) == 0;
}
