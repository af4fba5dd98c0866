/* What importing costs as a file grows, and what the road's questions cost. */
#include "server/import/import.h"
#include "tests/bench/bench.h"
#include "tests/support/courses.h"
#include "tests/support/gps_log.h"

#include <math.h>
#include <string.h>

#define RUNS 5
#define FOLLOWS 4000000

typedef enum { CSV, GEOJSON } drawing_format;

static char *drawing(const track_road *road, drawing_format format, int points)
{
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    require(out != NULL, "out of memory");
    fputs(format == CSV ? "x_m,y_m,w_tr_right_m,w_tr_left_m\n"
                        : "{\"type\":\"LineString\",\"coordinates\":[",
          out);
    for (int index = 0; index < points; index++) {
        road_place place =
            road_place_at(road, (int32_t)((int64_t)road->length_m_q16 * index / points), 0);
        road_point at = road_point_of(road, &place);
        if (format == CSV)
            fprintf(out, "%.3f,%.3f,%.3f,%.3f\n", at.x_m_q16 / 65536.0, at.z_m_q16 / 65536.0,
                    road_edge_m_q16(road, &place, ROAD_RIGHT) / 65536.0,
                    road_edge_m_q16(road, &place, ROAD_LEFT) / 65536.0);
        else
            fprintf(out, "%s[%.8f,%.8f]", index ? "," : "", 9 + at.x_m_q16 / 65536.0 / 78847,
                    45 + at.z_m_q16 / 65536.0 / 111132);
    }
    fputs(format == CSV ? "" : "]}", out);
    fclose(out);
    return text;
}

/* Frees the text, and returns the best time. */
static double time_import_ms(const char *what, char *text, double smaller_ms)
{
    static import_track track;
    import_report report;
    char why[256] = "";
    double best_ms = INFINITY;
    for (int run = 0; run <= RUNS; run++) {
        double start_ns = bench_cpu_ns();
        import_source *source = import_read_text(what, text, strlen(text), NULL, why, sizeof why);
        require(source != NULL, why);
        import_source_digest(source, track.digest);
        require(import_fit_and_report(source, &track, run ? NULL : &report, why, sizeof why), why);
        import_source_free(source);
        best_ms = fmin(best_ms, (bench_cpu_ns() - start_ns) / 1e6);
    }
    printf("%-16s %7zu points %8.1f ms %6zu wire bytes", what, report.points, best_ms,
           track.wire_bytes);
    if (smaller_ms > 0)
        printf("  %4.1fx the line above", best_ms / smaller_ms);
    putchar('\n');
    free(text);
    return best_ms;
}

static void time_road(const test_course *made)
{
    const track_road *road = &made->road;
    void *memory = malloc(ROAD_MAX_BYTES);
    course decoded;
    track_road built;
    const char *why = "";
    double start_ns = bench_cpu_ns();
    for (int run = 0; run < RUNS; run++)
        require(course_decode(&decoded, made->course.wire, made->course.wire_bytes, &why) &&
                    road_build(&built, &decoded, memory, ROAD_MAX_BYTES),
                why);
    const double build_ms = (bench_cpu_ns() - start_ns) / 1e6 / RUNS;
    free(memory);

    const int steps = road->length_m_q16 / 54000; /* A tick at 50 m/s. */
    road_point *path = malloc((size_t)steps * sizeof *path);
    require(path != NULL, "out of memory");
    for (int step = 0; step < steps; step++)
        path[step] = road_point_at(road, step * 54000, (int32_t)(300000 * sin(step / 70.0)));
    road_place place = {0};
    const int laps = FOLLOWS / steps;
    start_ns = bench_cpu_ns();
    for (int lap = 0; lap < laps; lap++)
        for (int step = 0; step < steps; step++)
            place = road_follow(road, place.sample, path[step].x_m_q16, path[step].z_m_q16);
    const double follow_ns = (bench_cpu_ns() - start_ns) / laps / steps;
    require(abs(place.distance_m_q16 - (steps - 1) * 54000) < 65536, "lost the road");
    printf("%4.1f km road: %3zu kB, decoded and built in %.2f ms, followed in %.1f ns\n",
           road->length_m_q16 / 65536e3, road_bytes(&decoded) / 1000, build_ms, follow_ns);
    free(path);
}

int main(void)
{
    test_course *seven = test_course_random(21, 7000, TEST_COURSE_HILLS);
    for (drawing_format format = CSV; format <= GEOJSON; format++) {
        double ms = 0;
        for (int points = 1400; points <= 140000; points *= 10)
            ms = time_import_ms(format == CSV ? "7 km CSV" : "7 km GeoJSON",
                                drawing(&seven->road, format, points), ms);
    }
    gps_drive drive = {.laps = 3, .fixes_a_second = 10, .noise_m = 2};
    double ms = time_import_ms("3 laps of GPX", gps_log(&seven->road, drive), 0);
    drive.laps = 30;
    time_import_ms("30 laps of GPX", gps_log(&seven->road, drive), ms);
    ms = time_import_ms("2.9 km CSV", test_course_random_csv(22, 2900, TEST_COURSE_HILLS), 0);
    time_import_ms("29 km CSV", test_course_random_csv(22, 29000, TEST_COURSE_HILLS), ms);

    test_course *longest = test_course_random(22, 29000, TEST_COURSE_HILLS);
    time_road(seven);
    time_road(longest);
    test_course_free(seven);
    test_course_free(longest);
    return EXIT_SUCCESS;
}
