/* A track file's points, and the readers that fill them in. Private to the importer. */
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
};

/* Where to say why a source is no circuit. */
typedef struct {
    const import_source *source;
    char *why;
    size_t why_bytes;
} complaint;

/* Writes "PATH: line N: ..." (origin 0 names no line), and returns false. */
bool complain(const complaint *to, size_t origin, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

import_source *source_create(const char *path, const import_options *options);
/* Checks a point's values and the limit on their number. */
bool source_add(import_source *source, line_point point, const complaint *to);

/* The text is UTF-8 or an 8-bit superset of ASCII, with no byte-order mark. */
bool source_read_csv(import_source *source, const char *text, size_t bytes, const complaint *to);
bool source_read_geojson(import_source *source, const char *text, size_t bytes,
                         const complaint *to);
bool source_read_gpx(import_source *source, const char *text, size_t bytes, const complaint *to);

/* The points in metres east and north, with gaps in their other values filled. */
line source_in_metres(const import_source *source);

/* Reads a whole text as a finite number. `mark` (may be NULL) gets its decimal mark, or 0. */
bool number_read(const char *text, size_t bytes, double *value, char *mark);

#endif
