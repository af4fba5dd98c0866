/* A track file's points. Private to the importer. */
#ifndef SERVER_IMPORT_SOURCE_H
#define SERVER_IMPORT_SOURCE_H

#include "server/import/geometry/line.h"
#include "server/import/import.h"

#define SOURCE_MIN_HALF_WIDTH_M (COURSE_MIN_WIDTH_M_Q3 / 8.0)
#define SOURCE_MAX_HALF_WIDTH_M 30.0

struct import_source {
    char *path;
    import_options options;
    line points;
    bool in_degrees;         /* x and z hold longitude and latitude. */
    const char *origin_word; /* "line" or "position": what a point's origin counts. */
    bool has_layouts;        /* The points are a layout that was chosen from a drawing. */
    line left_out_lines;     /* In degrees, with a blank point before each line. */
    char left_out[IMPORT_NOTE_BYTES];
};

/* Where to say why a source is no track. */
typedef struct {
    const import_source *source;
    char *why;
    size_t why_bytes;
} complaint;

/* Writes "PATH: line N: ..." (origin 0 names no line), and returns false. */
bool complain(const complaint *to, size_t origin, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

import_source *source_create(const char *path, const import_options *options);
/* Applies the scale, and checks a point's values and the limit on their number. */
bool source_add(import_source *source, line_point point, const complaint *to);

/* Adds an item to a list of what was left out. */
void note_add(char note[IMPORT_NOTE_BYTES], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Turns degrees into metres east and north of `origin`, at the source's scale. */
void source_project(const import_source *source, line *path, const line_point *origin);

/* The points in metres east and north, with gaps in their other values filled. */
typedef struct {
    line points;
    line_point origin;   /* In degrees, if the source is. */
    ptrdiff_t bad_fixes; /* How many were left out. */
} source_metres;
source_metres source_in_metres(const import_source *source);

/* Reads a whole text as a finite number. `mark` (may be NULL) gets its decimal mark, or 0. */
bool number_read(const char *text, size_t bytes, double *value, char *mark);

#endif
