/* Lines on a map, to be written in each format that holds several. */
#ifndef TESTS_UNIT_TRACKS_ATLAS_H
#define TESTS_UNIT_TRACKS_ATLAS_H

#include "tests/unit/tracks/imports.h"

#define ATLAS_MAX_LINES 48
#define ATLAS_MAX_POINTS 256

typedef struct {
    double x, z; /* In metres east and north. */
} spot;

typedef struct {
    spot points[ATLAS_MAX_POINTS];
    int count;
    const char *tags; /* As key=value lines. The key "role" is its role in the lap's relation. */
} atlas_line;

typedef struct {
    atlas_line lines[ATLAS_MAX_LINES];
    int count;
} atlas;

typedef enum {
    ATLAS_GEOJSON,
    ATLAS_GPX,
    ATLAS_KML,
    ATLAS_KMZ,
    ATLAS_OSM,
    ATLAS_CSV, /* These last two hold only the first line. */
    ATLAS_VBO,
    ATLAS_FORMATS
} atlas_format;

atlas_line *atlas_begin_line(atlas *map, const char *tags);
void atlas_add(atlas_line *path, spot point);
void atlas_reverse(atlas_line *path);

/* NULL, with the cause in `why`, if the file is refused. `options` and `report` may be NULL. */
test_course *atlas_import(const atlas *map, atlas_format format, const import_options *options,
                          import_report *report, char why[IMPORT_WHY_BYTES]);

#endif
