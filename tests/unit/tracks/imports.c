#include "tests/unit/tracks/imports.h"

#include "common/pilot/pilot.h"

#include <zip.h>

void draft_open(draft *file)
{
    file->out = open_memstream(&file->text, &file->bytes);
    ck_assert_ptr_nonnull(file->out);
}

char *draft_close(draft *file)
{
    ck_assert_int_eq(fclose(file->out), 0);
    return file->text;
}

static test_course *fit(import_source *source, import_report *report, char why[IMPORT_WHY_BYTES])
{
    import_track track;
    bool fitted = source && import_fit_and_report(source, &track, report, why, IMPORT_WHY_BYTES);
    import_source_free(source);
    return fitted ? test_course_from_wire(track.wire, track.wire_bytes) : NULL;
}

test_course *imported_or_not(const char *data, size_t bytes, const import_options *options,
                             import_report *report, char why[IMPORT_WHY_BYTES])
{
    return fit(import_read_text("t.csv", data, bytes, options, why, IMPORT_WHY_BYTES), report, why);
}

test_course *imported(const char *text, const import_options *options, import_report *report)
{
    char why[IMPORT_WHY_BYTES] = "";
    test_course *made = imported_or_not(text, strlen(text), options, report, why);
    ck_assert_msg(made, "%s, in: %.80s", why, text);
    return made;
}

test_course *imported_file(const char *path, import_report *report)
{
    char why[IMPORT_WHY_BYTES] = "";
    test_course *made = fit(import_read_file(path, NULL, why, sizeof why), report, why);
    ck_assert_msg(made, "%s", why);
    return made;
}

void expect_refusal(const char *text, const char *cause)
{
    char why[IMPORT_WHY_BYTES] = "";
    test_course *made = imported_or_not(text, strlen(text), NULL, NULL, why);
    ck_assert_msg(!made && strstr(why, cause), "said \"%s\", not \"%s\"", why, cause);
    ck_assert_int_eq(strncmp(why, "t.csv: ", 7), 0);
}

void expect_same_course(const char *text, const test_course *expected)
{
    test_course *made = imported(text, NULL, NULL);
    ck_assert_msg(memcmp(made->digest, expected->digest, COURSE_DIGEST_BYTES) == 0,
                  "another course from: %.80s", text);
    test_course_free(made);
}

char *zipped(const char *name, const char *text, size_t text_bytes, size_t *bytes)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    ck_assert(zip_file_add(archive, name, zip_source_buffer(archive, text, text_bytes, 0), 0) == 0);
    ck_assert_int_eq(zip_close(archive), 0);
    char *data = malloc(text_bytes + 1024);
    ck_assert_int_eq(zip_source_open(memory), 0);
    *bytes = (size_t)zip_source_read(memory, data, text_bytes + 1024);
    zip_source_close(memory);
    zip_source_free(memory);
    return data;
}

char *polygon_csv(const double (*corners)[2], size_t count, double step_m)
{
    draft file;
    draft_open(&file);
    fputs("x_m,y_m\n", file.out);
    for (size_t corner = 0; corner < count; corner++) {
        const double *from = corners[corner], *to = corners[(corner + 1) % count];
        int steps = step_m > 0 ? (int)ceil(hypot(to[0] - from[0], to[1] - from[1]) / step_m) : 1;
        for (int step = 0; step < steps; step++)
            fprintf(file.out, "%.3f,%.3f\n", from[0] + (to[0] - from[0]) * step / steps,
                    from[1] + (to[1] - from[1]) * step / steps);
    }
    return draft_close(&file);
}

double length_m(const test_course *made)
{
    return METRES(made->road.length_m_q16);
}

double tightest_radius_m(const test_course *made)
{
    int32_t most = 1;
    for (uint32_t index = 0; index < made->road.sample_count; index++)
        most = fixed_max(most, abs(made->road.samples[index].curvature_per_m_q16));
    return 65536.0 / most;
}

int turns_of(const test_course *made)
{
    int turn = 0;
    for (uint32_t index = 0; index < made->road.sample_count; index++)
        turn +=
            (int16_t)(made->road.samples[index + 1].heading - made->road.samples[index].heading);
    return turn / 65536;
}

double lap_seconds(const test_course *made)
{
    void *memory = malloc(PILOT_LINE_MAX_BYTES);
    pilot_line line;
    lap_result lap;
    ck_assert(pilot_line_build(&line, &made->road, memory, PILOT_LINE_MAX_BYTES));
    ck_assert_msg(pilot_flying_lap(&line, &lap), "no lap of %.0f m", length_m(made));
    ck_assert_msg(lap_is_valid(lap.faults), "an invalid lap of %.0f m", length_m(made));
    free(memory);
    return lap.lap_ms / 1000.0;
}
