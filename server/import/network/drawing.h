/* A map file's lines, here called strands, from which one lap is to be taken. */
#ifndef SERVER_IMPORT_NETWORK_DRAWING_H
#define SERVER_IMPORT_NETWORK_DRAWING_H

#include "server/import/network/tags.h"
#include "server/import/source.h"

#define DRAWING_MAX_STRANDS 200000
#define DRAWING_MAX_GROUPS 64
#define DRAWING_IN_GROUPS (-1)

typedef struct {
    ptrdiff_t first, last; /* Among the source's points. */
    strand_tags tags;
    /* A relation that lists one lap is a group, numbered from 1, with its own copy of each member.
     * The original's is then DRAWING_IN_GROUPS. */
    int group;
    strand_kind kind;
    double length_m;
} strand;

typedef struct {
    import_source *source;
    const complaint *to;
    strand *strands;
    int count, group_count;
    ptrdiff_t capacity;
    bool is_timed;           /* Its points were recorded, one after another. */
    const line_point *start; /* In degrees: where the file puts the start line, or NULL. */
    line metres;             /* The source's points, once they are all there. */
} drawing;

drawing drawing_begin(import_source *source, const complaint *to);
/* Makes a strand of the source's points from `first` on, if there are two or more. */
bool drawing_add(drawing *self, ptrdiff_t first, const strand_tags *tags);
bool drawing_add_strand(drawing *self, strand added);
/* If `read`, leaves only the lap in the source's points, or refuses. Frees the drawing. */
bool drawing_finish(drawing *self, bool read, const char *if_empty);

#endif
