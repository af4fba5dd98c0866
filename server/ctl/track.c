/* chicanectl track add | remove | list | check | map | export */
#include "common/pilot/pilot.h"
#include "common/track/course_file.h"
#include "server/core/base/json_values.h"
#include "server/ctl/commands.h"
#include "server/import/import.h"
#include "server/import/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* The track that a command is about, with its road. */
typedef struct {
    import_options options;
    import_source *source; /* NULL for a track that was found by name. */
    import_track track;
    import_report report; /* No points unless it has just been fitted. */
    course decoded;
    track_road road;
    road_sample samples[ROAD_MAX_SAMPLES + 1];
    line_node nodes[ROAD_MAX_SAMPLES + 1];
} subject;

/* `output` is NULL for a command that writes no file. A second word names that file too. */
static int read_arguments(ctl *self, int argc, char **argv, import_options *options,
                          const char **output, int most_words)
{
    enum { TRACK_OPTIONS = 7 };
    const char *values[TRACK_OPTIONS] = {0};
    const ctl_option known[] = {{.name = "name", .text = &values[0]},
                                {.name = "width", .text = &values[1]},
                                {.name = "direction", .text = &values[2]},
                                {.name = "start", .text = &values[3]},
                                {.name = "scale", .text = &values[4]},
                                {.name = "layout", .text = &values[5]},
                                {.name = "scenery", .text = &values[6]},
                                {.name = "flat", .flag = &options->is_flat},
                                {.name = output ? "output" : NULL, .text = output},
                                {0}};
    const int words = ctl_parse(self, argc, argv, known, 1, most_words);
    if (words < 0)
        return CTL_USAGE;
    if (output && words == 2 && *output)
        return ctl_usage(self, "the file to write is named twice");
    if (output && words == 2)
        *output = argv[1];
    char why[IMPORT_WHY_BYTES];
    for (int index = 0; index < TRACK_OPTIONS; index++)
        if (values[index] &&
            !import_option_set(options, known[index].name, values[index], why, sizeof why))
            return ctl_usage(self, "--%s", why);
    return CTL_OK;
}

/* Shipped tracks and files need no database, so `*db` stays NULL where there is none yet. */
static bool open_store_if_any(ctl *self, store **db)
{
    const char *folder = ctl_folder(self);
    char path[PATH_MAX];
    *db = NULL;
    if (!folder)
        return false;
    state_path(folder, STATE_DATABASE, path);
    if (access(path, F_OK) != 0)
        return true;
    *db = ctl_store(self, STORE_READ);
    return *db != NULL;
}

static int build_road(subject *it)
{
    const char *fault;
    if (!course_decode(&it->decoded, it->track.wire, it->track.wire_bytes, &fault))
        return ctl_fail("%s: %s", it->track.name, fault);
    road_build(&it->road, &it->decoded, it->samples, sizeof it->samples);
    return CTL_OK;
}

/* Stores nothing. */
static int look_up(ctl *self, const char *name_or_file, subject *it)
{
    store *db = NULL;
    if (!import_names_a_file(name_or_file) && !open_store_if_any(self, &db))
        return CTL_FAILED;
    char why[IMPORT_WHY_BYTES];
    bool found =
        import_find(db, name_or_file, &it->options, &it->source, &it->track, why, sizeof why) &&
        (!it->source ||
         import_fit_and_report(it->source, &it->track, &it->report, why, sizeof why));
    return found ? build_road(it) : ctl_fail("%s", why);
}

static json_t *rounded(double value, double steps_in_one)
{
    return json_real(round(value * steps_in_one) / steps_in_one);
}

static json_t *describe_road(const subject *it)
{
    int32_t curvature_per_m_q16 = 1, width_m_q8 = INT32_MAX, turn = 0;
    for (const road_sample *at = it->samples; at < it->samples + it->road.sample_count; at++) {
        curvature_per_m_q16 = fixed_max(curvature_per_m_q16, abs(at->curvature_per_m_q16));
        width_m_q8 = fixed_min(width_m_q8, at->edge_m_q8[ROAD_LEFT] + at->edge_m_q8[ROAD_RIGHT]);
        turn += (int16_t)(at[1].heading - at[0].heading);
    }
    const char *direction = turn > 0 ? "clockwise" : turn < 0 ? "anticlockwise" : "figure of eight";
    return json_pack("{ss so ss so so so sI so ss ss?}", "track", it->track.name, "length_m",
                     rounded(it->road.length_m_q16 / 65536.0, 10), "direction", direction,
                     "min_width_m", rounded(width_m_q8 / 256.0, 10), "min_radius_m",
                     rounded(65536.0 / curvature_per_m_q16, 10), "climb_m",
                     rounded(map_climb_m(&it->road), 10), "wire_bytes",
                     (json_int_t)it->track.wire_bytes, "course", hex_of(it->track.digest),
                     "scenery", scenery_name(it->track.scenery), "left_out",
                     it->report.left_out[0] ? it->report.left_out : NULL);
}

/* A named course has no points to be measured against. */
static json_t *describe_fit(const subject *it)
{
    const import_report *report = &it->report;
    if (report->points == 0)
        return json_pack("{sn}", "max_deviation_m");
    return json_pack("{sI so so so so si}", "points", (json_int_t)report->points, "laps_in_file",
                     rounded(report->laps, 10), "points_length_m",
                     rounded(report->points_length_m, 10), "max_deviation_m",
                     rounded(report->max_deviation_m, 100), "max_width_error_m",
                     rounded(report->max_width_error_m, 100), "bridges", report->bridges);
}

static int check(ctl *self, int argc, char **argv, subject *it)
{
    int status = read_arguments(self, argc, argv, &it->options, NULL, 1);
    if (status == CTL_OK)
        status = look_up(self, argv[0], it);
    if (status != CTL_OK)
        return status;
    pilot_line line;
    lap_result lap = {0};
    const bool got_round = pilot_line_build(&line, &it->road, it->nodes, sizeof it->nodes) &&
                           pilot_flying_lap(&line, &lap);
    const bool is_valid = got_round && lap_is_valid(lap.faults);
    json_t *facts = describe_road(it);
    json_object_update_new(facts, describe_fit(it));
    json_object_set_new(facts, "lap_ms", got_round ? json_integer(lap.lap_ms) : json_null());
    json_object_set_new(facts, "lap_valid", json_boolean(is_valid));
    status = ctl_print(self, facts);
    if (status == CTL_OK && !is_valid)
        return ctl_fail("%s: the pilot could not drive a valid lap", it->track.name);
    return status;
}

static int add(ctl *self, int argc, char **argv, subject *it)
{
    int status = read_arguments(self, argc, argv, &it->options, NULL, 1);
    if (status != CTL_OK)
        return status;
    store *db = ctl_store(self, STORE_EDIT);
    char why[IMPORT_WHY_BYTES];
    if (!db)
        return CTL_FAILED;
    if (!import_find(db, argv[0], &it->options, &it->source, &it->track, why, sizeof why) ||
        !import_keep(db, it->source, &it->track, &it->report, why, sizeof why))
        return ctl_fail("%s", why);
    if (build_road(it) != CTL_OK)
        return CTL_FAILED;
    return ctl_report(self, describe_road(it), "Added %s (%.3f km).%s%s", it->track.name,
                      it->road.length_m_q16 / 65536e3, it->report.left_out[0] ? " Left out: " : "",
                      it->report.left_out);
}

static bool is_course_file(const uint8_t *head, size_t head_bytes)
{
    return head_bytes >= COURSE_FILE_MAGIC_BYTES &&
           memcmp(head, COURSE_FILE_MAGIC, COURSE_FILE_MAGIC_BYTES) == 0;
}

static int map(ctl *self, int argc, char **argv, subject *it)
{
    const char *output = NULL;
    int status = read_arguments(self, argc, argv, &it->options, &output, 1);
    if (status == CTL_OK)
        status = look_up(self, argv[0], it);
    if (status != CTL_OK)
        return status;
    FILE *out = output ? ctl_create(output, "map of a track", map_is_svg) : stdout;
    if (!out)
        return CTL_FAILED;
    map_write_import_svg(out, it->track.name, &it->road, it->source, &it->report);
    return ctl_finish(out, output ? output : "the map");
}

static int write_course(ctl *self, const subject *it, const char *path)
{
    uint8_t file[COURSE_FILE_MAX_BYTES];
    const course_file parts = {it->track.name, it->track.scenery, it->track.wire,
                               it->track.wire_bytes};
    FILE *out = ctl_create(path, "course file", is_course_file);
    if (!out)
        return CTL_FAILED;
    fwrite(file, 1, course_file_write(&parts, file, sizeof file), out);
    if (ctl_finish(out, path) != CTL_OK)
        return CTL_FAILED;
    json_t *facts = describe_road(it);
    json_object_set_new(facts, "file", json_string(path));
    return ctl_report(self, facts, "Wrote %s (%.3f km) to %s.%s%s", it->track.name,
                      it->road.length_m_q16 / 65536e3, path,
                      it->report.left_out[0] ? " Left out: " : "", it->report.left_out);
}

static int export(ctl *self, int argc, char **argv, subject *it)
{
    const char *output = NULL;
    int status = read_arguments(self, argc, argv, &it->options, &output, 2);
    if (status == CTL_OK)
        status = look_up(self, argv[0], it);
    if (status != CTL_OK)
        return status;
    char usual_name[IMPORT_NAME_BYTES + sizeof ".course"];
    snprintf(usual_name, sizeof usual_name, "%s.course", it->track.name);
    for (char *slash = usual_name; (slash = strchr(slash, '/'));)
        *slash = '-';
    return write_course(self, it, output ? output : usual_name);
}

static bool is_listed(const json_t *rows, const char *name)
{
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const char *listed = row_text(json_array_get(rows, index), "track");
        if (listed && strcasecmp(listed, name) == 0)
            return true;
    }
    return false;
}

/* A shipped track that has never been used has the stored ones' columns, left empty. */
static json_t *shipped_row(const subject *it, json_t *stored_row)
{
    json_t *row = json_object(), *value;
    const char *column;
    json_object_foreach(stored_row, column, value) json_object_set_new(row, column, json_null());
    json_object_update_new(row, json_pack("{ss si so}", "track", it->track.name, "length_m",
                                          (it->decoded.length_m_q16 + 32768) >> 16, "course",
                                          hex_of(it->track.digest)));
    return row;
}

static int list(ctl *self, int argc, char **argv, subject *it)
{
    store *db;
    if (ctl_parse(self, argc, argv, NULL, 0, 0) < 0)
        return CTL_USAGE;
    if (!open_store_if_any(self, &db))
        return CTL_FAILED;
    json_t *rows = db ? listing_rows(db, LISTING_TRACKS, &(listing_filter){0}) : json_array();
    if (!rows)
        return ctl_fail("%s", db ? store_why(db) : "out of memory");
    for (size_t index = 0; index < import_shipped_count(); index++) {
        const char *name = import_shipped_name(index);
        if (!is_listed(rows, name) && import_shipped(name, &it->track) && build_road(it) == CTL_OK)
            json_array_append_new(rows, shipped_row(it, json_array_get(rows, 0)));
    }
    return ctl_print(self, rows);
}

static int with_subject(int (*run)(ctl *, int, char **, subject *), ctl *self, int argc,
                        char **argv)
{
    subject *it = calloc(1, sizeof *it);
    int status = it ? run(self, argc, argv, it) : ctl_fail("out of memory");
    if (it)
        import_source_free(it->source);
    free(it);
    return status;
}

int ctl_track_add(ctl *self, int argc, char **argv)
{
    return with_subject(add, self, argc, argv);
}

int ctl_track_list(ctl *self, int argc, char **argv)
{
    return with_subject(list, self, argc, argv);
}

int ctl_track_check(ctl *self, int argc, char **argv)
{
    return with_subject(check, self, argc, argv);
}

int ctl_track_map(ctl *self, int argc, char **argv)
{
    return with_subject(map, self, argc, argv);
}

int ctl_track_export(ctl *self, int argc, char **argv)
{
    return with_subject(export, self, argc, argv);
}

int ctl_track_remove(ctl *self, int argc, char **argv)
{
    if (ctl_parse(self, argc, argv, NULL, 1, 1) < 0)
        return CTL_USAGE;
    /* Reading first, so that a mistyped folder does not get a new database. */
    if (!ctl_store(self, STORE_READ) || !ctl_store(self, STORE_EDIT))
        return CTL_FAILED;
    if (!store_remove_track(self->db, argv[0]))
        return ctl_fail("%s", store_why(self->db));
    return ctl_report(self, NULL, "Removed the name %s. Its times are kept: see `boards`.",
                      argv[0]);
}
