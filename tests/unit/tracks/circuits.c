/* The shipped circuits, and real ones from the outside data. */
#include "tests/unit/tracks/imports.h"

#include <glob.h>

/* Fitting uses floating point, so another machine's bytes may differ a little. */
START_TEST(the_built_in_circuits_are_their_files)
{
    for (size_t index = 0; index < import_shipped_count(); index++) {
        char path[64];
        snprintf(path, sizeof path, "deploy/tracks/%s.csv", import_shipped_name(index));
        test_course *file = imported_file(test_source_path(path), NULL);
        test_course *built_in = test_course_load(import_shipped_name(index));
        for (int32_t at_m = 0; at_m < length_m(file); at_m += 5) {
            road_place a = road_place_at(&file->road, Q16(at_m), 0);
            road_point point = road_point_of(&file->road, &a);
            road_place b = road_follow(&built_in->road, a.sample, point.x_m_q16, point.z_m_q16);
            EXPECT(abs(b.offset_m_q16) < Q16(0.3) &&
                       abs(road_height_m_q16(&built_in->road, &b) - point.y_m_q16) < Q16(0.3) &&
                       abs(road_beyond_edge_m_q16(&built_in->road, &b) -
                           road_beyond_edge_m_q16(&file->road, &a)) < Q16(0.5),
                   "%s differs at %d m: run `make shipped-tracks`", path, at_m);
        }
        const double seconds = lap_seconds(built_in);
        ck_assert(index > 0 || (seconds > 20 && seconds < 28));
        test_course_free(built_in);
        test_course_free(file);
    }
}
END_TEST

SUITE(shipped, the_built_in_circuits_are_their_files)

static void expect_faithful(const char *pattern, double length_share, double deviation_m)
{
    glob_t files;
    ck_assert_int_eq(glob(test_data_path(pattern), 0, NULL, &files), 0);
    for (char **path = files.gl_pathv; *path; path++) {
        import_report report;
        test_course *made = imported_file(*path, &report);
        ck_assert_msg(fabs(length_m(made) / report.points_length_m - 1) < length_share &&
                          report.laps == 1 && report.max_deviation_m < deviation_m &&
                          report.max_width_error_m < 0.25 && made->course.wire_bytes <= 4000,
                      "%s: %.1f m long, %.2f m off, widths %.2f m off", *path, length_m(made),
                      report.max_deviation_m, report.max_width_error_m);
        lap_seconds(made);
        test_course_free(made);
    }
    globfree(&files);
}

START_TEST(surveyed_circuits_keep_their_line_and_widths)
{
    expect_faithful("tracks-csv/*.csv", 0.005, 0.5);
}
END_TEST

START_TEST(drawn_circuits_keep_their_line)
{
    expect_faithful("tracks-geojson/*.geojson", 0.0075, 5);
}
END_TEST

START_TEST(real_circuits_have_their_known_length_and_direction)
{
    static const struct {
        const char *path;
        double length_m;
        int turns;
    } known[] = {{"tracks-geojson/mc-1929.geojson", 3337, 1},
                 {"tracks-geojson/br-1940.geojson", 4309, -1},
                 {"tracks-csv/Spa.csv", 7004, 1},
                 {"tracks-csv/Suzuka.csv", 5807, 0}};
    for (size_t index = 0; index < COUNT(known); index++) {
        test_course *made = imported_file(test_data_path(known[index].path), NULL);
        ck_assert_double_eq_tol(length_m(made) / known[index].length_m, 1, 0.006);
        ck_assert_int_eq(turns_of(made), known[index].turns);
        test_course_free(made);
    }
}
END_TEST

DATA_SUITE(real, surveyed_circuits_keep_their_line_and_widths, drawn_circuits_keep_their_line,
           real_circuits_have_their_known_length_and_direction)
