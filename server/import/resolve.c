/* From what a user typed to a course, by way of the store. */
#include "server/core/base/names.h"
#include "server/import/fitting/measure.h"
#include "server/import/source.h"
#include "server/store/store.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    store *db;
    char *why;
    size_t why_bytes;
} resolver;

static bool blame_store(const resolver *self)
{
    snprintf(self->why, self->why_bytes, "%s", store_why(self->db));
    return false;
}

/* Finishes a store_course_by_ call. */
static store_result take_stored(const resolver *self, store_result result, store_course *stored,
                                import_track *out)
{
    if (result == STORE_FAILED)
        blame_store(self);
    if (result != STORE_FOUND)
        return result;
    course decoded;
    const char *fault;
    if (course_decode(&decoded, stored->bytes, stored->byte_count, &fault)) {
        snprintf(out->name, sizeof out->name, "%.*s", IMPORT_NAME_BYTES - 1, stored->name);
        memcpy(out->digest, stored->digest, sizeof out->digest);
        memcpy(out->wire, stored->bytes, stored->byte_count);
        out->wire_bytes = stored->byte_count;
        out->scenery = scenery_of(stored->scenery);
    } else {
        snprintf(self->why, self->why_bytes, "a stored track is damaged: %s", fault);
        result = STORE_FAILED;
    }
    free(stored->bytes);
    return result;
}

static bool keep(const resolver *self, import_track *track, const uint8_t *source_digest)
{
    course decoded;
    const char *fault;
    if (!self->db || !course_decode(&decoded, track->wire, track->wire_bytes, &fault))
        return true;
    store_course stored = {.length_m = (uint32_t)(decoded.length_m_q16 + 32768) >> 16,
                           .bytes = track->wire,
                           .byte_count = track->wire_bytes,
                           .scenery = track->scenery};
    snprintf(stored.name, sizeof stored.name, "%s", track->name);
    memcpy(stored.digest, track->digest, sizeof stored.digest);
    return store_add_track(self->db, &stored, source_digest) || blame_store(self);
}

static bool fit_once(const resolver *self, const import_source *source, import_track *out,
                     import_report *report)
{
    uint8_t digest[COURSE_DIGEST_BYTES];
    import_source_digest(source, digest);
    store_course stored;
    store_result result = STORE_MISSING;
    if (self->db)
        result = take_stored(self, store_course_by_source(self->db, digest, &stored), &stored, out);
    if (report)
        memcpy(report->left_out, source->left_out, sizeof report->left_out);
    bool fitted = result == STORE_FOUND ||
                  (result == STORE_MISSING &&
                   import_fit_and_report(source, out, report, self->why, self->why_bytes));
    memcpy(out->name, source->options.name, sizeof out->name);
    out->scenery = source->options.scenery;
    return fitted && keep(self, out, digest);
}

static bool only_turns(const import_options *options)
{
    return options->width_m == 0 && options->start_m == 0 && !options->is_flat &&
           (options->scale == 0 || options->scale == 1);
}

/* Turns a stored course back into points, so that options can reshape it. The result gets a new
 * name, or the next lookup of the old name would find it and reshape it again. */
static import_source *source_of_track(const resolver *self, const import_track *track,
                                      const import_options *options)
{
    import_source *source = source_create(track->name, options);
    const complaint to = {source, self->why, self->why_bytes};
    line road = measure_road(track);
    bool fits = true;
    for (ptrdiff_t index = 0; index < road.count && fits; index++)
        fits = source_add(source, road.points[index], &to);
    line_free(&road);
    if (!fits) {
        import_source_free(source);
        return NULL;
    }
    source->options.scenery = track->scenery;
    if (!options->name[0] || strcasecmp(options->name, track->name) == 0) {
        const bool only_turned = only_turns(options) && options->direction == IMPORT_REVERSED;
        char stem[IMPORT_NAME_BYTES - sizeof "-reverse" + 1];
        text_copy_printable(stem, sizeof stem, track->name);
        snprintf(source->options.name, IMPORT_NAME_BYTES, "%s-%s", stem,
                 only_turned ? "reverse" : "variant");
    }
    return source;
}

/* Applies options to a track that was found by name. */
static bool apply_options(const resolver *self, const import_options *options,
                          import_source **source, import_track *track)
{
    if (options->layout[0]) {
        snprintf(self->why, self->why_bytes, "%s is one course: only a file has layouts",
                 track->name);
        return false;
    }
    if (options->has_scenery)
        track->scenery = options->scenery;
    if (!only_turns(options) || options->direction != IMPORT_AS_DRAWN) {
        *source = source_of_track(self, track, options);
        return *source != NULL;
    }
    if (options->name[0])
        memcpy(track->name, options->name, sizeof track->name);
    return true;
}

static bool refuse_name(const resolver *self, const char *name)
{
    char text[512];
    size_t used = (size_t)snprintf(text, sizeof text,
                                   "%.200s: no such track or file; the shipped tracks are", name);
    for (size_t index = 0; index < import_shipped_count(); index++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s %s", index ? "," : "",
                                 import_shipped_name(index));
    text_copy_printable(self->why, self->why_bytes, text);
    return false;
}

bool import_names_a_file(const char *name_or_file)
{
    return strpbrk(name_or_file, "./") && access(name_or_file, F_OK) == 0;
}

bool import_find(store *db, const char *name_or_file, const import_options *options,
                 import_source **source, import_track *out, char *why, size_t why_bytes)
{
    const resolver self = {db, why, why_bytes};
    store_course stored;
    store_result result = STORE_MISSING;
    *source = NULL;
    if (!import_names_a_file(name_or_file)) {
        if (db)
            result =
                take_stored(&self, store_course_by_name(db, name_or_file, &stored), &stored, out);
        if (result == STORE_MISSING && import_shipped(name_or_file, out))
            result = STORE_FOUND;
    }
    if (result == STORE_MISSING) {
        if (!strpbrk(name_or_file, "./") && access(name_or_file, F_OK) != 0)
            return refuse_name(&self, name_or_file);
        *source = import_read_file(name_or_file, options, why, why_bytes);
        return *source != NULL;
    }
    return result == STORE_FOUND && (!options || apply_options(&self, options, source, out));
}

bool import_keep(store *db, const import_source *source, import_track *out, import_report *report,
                 char *why, size_t why_bytes)
{
    const resolver self = {db, why, why_bytes};
    return source ? fit_once(&self, source, out, report) : keep(&self, out, NULL);
}

bool import_resolve(store *db, const char *name_or_file, const import_options *options,
                    import_track *out, char *why, size_t why_bytes)
{
    import_source *source;
    const bool resolved = import_find(db, name_or_file, options, &source, out, why, why_bytes) &&
                          import_keep(db, source, out, NULL, why, why_bytes);
    import_source_free(source);
    return resolved;
}
