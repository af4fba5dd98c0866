/* Track files to courses: read the points (cheap), then fit them (once). */
#ifndef SERVER_IMPORT_IMPORT_H
#define SERVER_IMPORT_IMPORT_H

#include "common/track/course.h"
#include "common/track/scenery.h"

#define IMPORT_MAX_FILE_BYTES (64 << 20)
#define IMPORT_MAX_POINTS 1000000
#define IMPORT_NAME_BYTES 33  /* With the terminator. */
#define IMPORT_LABEL_BYTES 64 /* Of a line's or a layout's name. */
#define IMPORT_NOTE_BYTES 320
#define IMPORT_WHY_BYTES 1024 /* Holds a list of layouts. */

typedef enum {
    IMPORT_AS_DRAWN,
    IMPORT_REVERSED,
    IMPORT_CLOCKWISE,
    IMPORT_ANTICLOCKWISE
} import_direction;

/* All zero means "as the file has it". */
typedef struct {
    char name[IMPORT_NAME_BYTES]; /* Otherwise the file's name, without folder or extension. */
    double width_m;               /* Of the whole road; replaces the file's widths. */
    import_direction direction;
    double start_m; /* Moves the start line this far in the driving direction; may be negative. */
    double scale;   /* Multiplies every length in the file. */
    bool is_flat;   /* Ignores the file's heights. */
    char layout[IMPORT_LABEL_BYTES]; /* Of several in a file: its number, name or length. */
    bool has_scenery;
    scenery_id scenery;
} import_options;

/* Sets "name", "width", "direction", "start", "scale", "layout" or "scenery" from a user's text. */
bool import_option_set(import_options *options, const char *key, const char *value, char *why,
                       size_t why_bytes);

/* A named course. It holds no pointer, so it may be copied; course_decode accepts its bytes. */
typedef struct {
    char name[IMPORT_NAME_BYTES];
    scenery_id scenery;
    uint8_t digest[COURSE_DIGEST_BYTES];
    size_t wire_bytes;
    uint8_t wire[COURSE_MAX_WIRE_BYTES];
} import_track;

/* A file's points, with the options to fit them by. */
typedef struct import_source import_source;

/* Both return NULL with a cause that names the file and, where there is one, the line. `options`
 * may be NULL. The format is told from the content. */
import_source *import_read_file(const char *path, const import_options *options, char *why,
                                size_t why_bytes);
import_source *import_read_text(const char *path, const char *text, size_t text_bytes,
                                const import_options *options, char *why, size_t why_bytes);
void import_source_free(import_source *source);

/* A digest of the parsed points and of the options that shape the course. The track's name and the
 * file's spelling do not count. The store keeps the fitted course under it. */
void import_source_digest(const import_source *source, uint8_t digest[COURSE_DIGEST_BYTES]);
bool import_fit(const import_source *source, import_track *out, char *why, size_t why_bytes);

/* A spot on the Earth, and where it lies in a course. */
typedef struct {
    double longitude, latitude, x_m, z_m;
} import_place;

/* How a fit went. Of a GPS log, the "points" that are measured against are its averaged lap. */
typedef struct {
    size_t points;
    double laps;
    double points_length_m;
    double max_deviation_m;   /* Of a point from the road's centre line. */
    double max_width_error_m; /* 0 unless the file gives widths. */
    int bridges;
    char left_out[IMPORT_NOTE_BYTES]; /* What the file holds and the course does not, in words. */
    import_place origin;
} import_report;

bool import_fit_and_report(const import_source *source, import_track *out, import_report *report,
                           char *why, size_t why_bytes);

/* The tracks built into the programs, in rotation order: the short club track is first. */
size_t import_shipped_count(void);
const char *import_shipped_name(size_t index);
/* False if none has this name, in any letter case. */
bool import_shipped(const char *name, import_track *out);

/* Turns a user's NAME|FILE into a course: a track added with `chicanectl track add`, a shipped
 * one, or a file. A file's points are fitted only if `db` does not have their course yet, and then
 * it is kept there. `db` and `options` may be NULL. Blocks, so call it before serving. */
struct store;
bool import_resolve(struct store *db, const char *name_or_file, const import_options *options,
                    import_track *out, char *why, size_t why_bytes);
/* The first half of import_resolve, which only reads. It gives a `source` to fit and free or,
 * leaving that NULL, a finished course in `out`. */
bool import_find(struct store *db, const char *name_or_file, const import_options *options,
                 import_source **source, import_track *out, char *why, size_t why_bytes);
/* The second half. `source` is what import_find gave, and stays yours. `report` may be NULL. If the
 * course was fitted before, it gets only what was left out. */
bool import_keep(struct store *db, const import_source *source, import_track *out,
                 import_report *report, char *why, size_t why_bytes);
/* Whether the word is an existing file's path, so that no store need be asked about it. */
bool import_names_a_file(const char *name_or_file);

#endif
