/* Reads a track file into points, whatever its format. */
#include "server/import/source.h"

#include "server/core/base/names.h"
#include "server/import/formats/formats.h"

#include <errno.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_COORDINATE_M 1e8 /* Above any national grid's. */
#define MAX_HEIGHT_M 10000

bool complain(const complaint *to, size_t origin, const char *format, ...)
{
    char cause[IMPORT_WHY_BYTES], whole[2 * IMPORT_WHY_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (origin)
        snprintf(whole, sizeof whole, "%s: %s %zu: %s", to->source->path, to->source->origin_word,
                 origin, cause);
    else
        snprintf(whole, sizeof whole, "%s: %s", to->source->path, cause);
    text_copy_printable(to->why, to->why_bytes, whole);
    return false;
}

void note_add(char note[IMPORT_NOTE_BYTES], const char *format, ...)
{
    size_t used = strlen(note);
    if (used > 0 && used + 2 < IMPORT_NOTE_BYTES)
        used = (size_t)(stpcpy(note + used, "; ") - note);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note + used, IMPORT_NOTE_BYTES - used, format, arguments);
    va_end(arguments);
}

static void name_after_file(const char *path, char name[IMPORT_NAME_BYTES])
{
    const char *file = basename(path), *dot = strrchr(file, '.');
    char stem[256];
    snprintf(stem, sizeof stem, "%.*s", dot && dot > file ? (int)(dot - file) : 255, file);
    text_copy_printable(name, IMPORT_NAME_BYTES, stem);
    if (!name[0])
        snprintf(name, IMPORT_NAME_BYTES, "track");
}

import_source *source_create(const char *path, const import_options *options)
{
    import_source *source = line_allocate(1, sizeof *source);
    source->path = line_allocate((ptrdiff_t)strlen(path), 1);
    memcpy(source->path, path, strlen(path) + 1);
    source->origin_word = "line";
    if (options)
        source->options = *options;
    if (!source->options.name[0])
        name_after_file(path, source->options.name);
    return source;
}

void import_source_free(import_source *source)
{
    if (!source)
        return;
    line_free(&source->points);
    line_free(&source->left_out_lines);
    free(source->path);
    free(source);
}

bool source_add(import_source *source, line_point point, const complaint *to)
{
    if (source->options.is_flat)
        point.at[LINE_HEIGHT] = NAN;
    for (int field = source->in_degrees ? LINE_HEIGHT : LINE_X;
         field < LINE_FIELDS && source->options.scale > 0; field++)
        point.at[field] *= source->options.scale;
    const double x = point.at[LINE_X], z = point.at[LINE_Z];
    if (source->points.count == IMPORT_MAX_POINTS)
        return complain(to, point.origin, "more than the limit of %d points", IMPORT_MAX_POINTS);
    if (source->in_degrees && (fabs(x) > 360 || fabs(z) > 90))
        return complain(to, point.origin, "longitude %g, latitude %g is not on Earth", x, z);
    if (fabs(x) > MAX_COORDINATE_M || fabs(z) > MAX_COORDINATE_M)
        return complain(to, point.origin, "%g, %g is not a position in metres", x, z);
    if (fabs(point.at[LINE_HEIGHT]) > MAX_HEIGHT_M)
        return complain(to, point.origin, "%g is not a height in metres", point.at[LINE_HEIGHT]);
    for (int field = LINE_WIDTH; field < LINE_FIELDS; field++)
        if (point.at[field] < 0 || point.at[field] > MAX_COORDINATE_M)
            return complain(to, point.origin, "%g cannot be a width or a run-off", point.at[field]);
    for (int field = LINE_WIDTH; field < LINE_RUNOFF && source->options.width_m == 0; field++)
        if (point.at[field] > SOURCE_MAX_HALF_WIDTH_M)
            return complain(to, point.origin, "a width of %g m is past the limit of %g m a side",
                            point.at[field], SOURCE_MAX_HALF_WIDTH_M);
    line_add(&source->points, point);
    return true;
}

static bool read_text(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    const char *asked = source->options.layout;
    return format_read_any(source, text, bytes, to) &&
           (source->has_layouts || !*asked || strcmp(asked, "1") == 0 ||
            complain(to, 0, "there is no layout \"%s\": the file holds one line", asked));
}

import_source *import_read_text(const char *path, const char *text, size_t text_bytes,
                                const import_options *options, char *why, size_t why_bytes)
{
    import_source *source = source_create(path, options);
    if (read_text(source, text, text_bytes, &(complaint){source, why, why_bytes}))
        return source;
    import_source_free(source);
    return NULL;
}

/* Reads at most one byte past the limit. Pages that the file does not reach are never touched. */
import_source *import_read_file(const char *path, const import_options *options, char *why,
                                size_t why_bytes)
{
    char *text = line_allocate(IMPORT_MAX_FILE_BYTES, 1);
    FILE *file = fopen(path, "rbe");
    size_t bytes = file ? fread(text, 1, IMPORT_MAX_FILE_BYTES + 1, file) : 0;
    import_source *source = NULL, unread = {.path = (char *)path};
    if (file && !ferror(file))
        source = import_read_text(path, text, bytes, options, why, why_bytes);
    else
        complain(&(complaint){&unread, why, why_bytes}, 0, "%s", strerror(errno));
    if (file)
        fclose(file);
    free(text);
    return source;
}

/* In whole units, so that neither byte order nor the spelling of a number shows. */
static void digest_values(crypto_hash_sha256_state *state, const double *values, int count,
                          double units_in_one)
{
    uint8_t bytes[LINE_FIELDS * 8];
    for (int index = 0; index < count; index++) {
        int64_t units = isnan(values[index]) ? INT64_MIN : llround(values[index] * units_in_one);
        for (int byte = 0; byte < 8; byte++)
            bytes[index * 8 + byte] = (uint8_t)((uint64_t)units >> (8 * byte));
    }
    crypto_hash_sha256_update(state, bytes, (size_t)count * 8);
}

/* Stored courses are found by this: changing it would refit them all, and so move their boards. */
void import_source_digest(const import_source *source, uint8_t digest[COURSE_DIGEST_BYTES])
{
    const import_options *options = &source->options;
    const double settings[] = {source->in_degrees, options->width_m, options->direction,
                               options->start_m};
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    digest_values(&state, settings, sizeof settings / sizeof *settings, 1e9);
    /* Other points are scaled already. */
    if (source->in_degrees && options->scale > 0 && options->scale != 1)
        digest_values(&state, &options->scale, 1, 1e9);
    for (ptrdiff_t index = 0; index < source->points.count; index++)
        digest_values(&state, source->points.points[index].at, LINE_FIELDS, 1e9);
    crypto_hash_sha256_final(&state, digest);
}
