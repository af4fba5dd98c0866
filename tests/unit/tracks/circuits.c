/* The shipped circuits, and real ones from the outside data. */
#include "tests/unit/tracks/imports.h"

#include <glob.h>
#include <sodium.h>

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

/* Its rows are file, length and direction, perhaps with options after the file. */
static void expect_listed(const char *folder, bool has_options, double length_share)
{
    char path[256], row[256], why[IMPORT_WHY_BYTES];
    snprintf(path, sizeof path, "%s/expected.csv", folder);
    FILE *list = fopen(test_data_path(path), "re");
    ck_assert(list && fgets(row, sizeof row, list));
    int rows = 0;
    for (; fgets(row, sizeof row, list); rows++) {
        char *rest = row;
        snprintf(path, sizeof path, "%s/%.200s", folder, strsep(&rest, ","));
        import_options options = {0};
        char *option = has_options ? strsep(&rest, ",") : NULL;
        const char *key = option && *option ? strsep(&option, " ") : NULL;
        ck_assert(!key || import_option_set(&options, key + 2, option, why, sizeof why));
        const double expected_m = strtod(strsep(&rest, ","), NULL);
        import_track track;
        ck_assert_msg(import_resolve(NULL, test_data_path(path), &options, &track, why, sizeof why),
                      "%s", why);
        test_course *made = test_course_from_wire(track.wire, track.wire_bytes);
        ck_assert_msg(fabs(length_m(made) / expected_m - 1) < length_share &&
                          turns_of(made) == (*rest == 'c' ? 1 : -1),
                      "%s: %.1f m, turning %d", path, length_m(made), turns_of(made));
        test_course_free(made);
    }
    fclose(list);
    ck_assert_int_ge(rows, 5);
}

START_TEST(odd_files_and_map_exports_give_their_listed_results)
{
    expect_listed("tracks-odd", true, 0.002);
    expect_listed("tracks-osm", false, 0.01);
}
END_TEST

/* A stored course is found by this digest, so another would move its board. */
START_TEST(a_network_that_release_1_0_read_rightly_has_the_same_points)
{
    char why[IMPORT_WHY_BYTES], hex[2 * COURSE_DIGEST_BYTES + 1];
    uint8_t digest[COURSE_DIGEST_BYTES];
    import_source *source = import_read_file(
        test_data_path("tracks-osm/Circuit_de_Spa_Francorchamps.geojson"), NULL, why, sizeof why);
    ck_assert_ptr_nonnull(source);
    import_source_digest(source, digest);
    import_source_free(source);
    ck_assert_str_eq(sodium_bin2hex(hex, sizeof hex, digest, sizeof digest),
                     "5c2f9f1ee2bcac5117b0acf3046a47b6e3d791b79c85795e75b2bb447eb9d39e");
}
END_TEST

DATA_SUITE(real, odd_files_and_map_exports_give_their_listed_results,
           a_network_that_release_1_0_read_rightly_has_the_same_points,
           surveyed_circuits_keep_their_line_and_widths, drawn_circuits_keep_their_line,
           real_circuits_have_their_known_length_and_direction)
