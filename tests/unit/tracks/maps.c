/* Tracks in latitude and longitude. */
#include "tests/unit/tracks/imports.h"

#define POINTS 48

/* At 60 degrees north a degree is 55,800 m east and 111,412 m north, so this is a clockwise circle
 * of radius 200 m, from its northern point. Each position is `before` LON `between` LAT `after`. */
static void put_ring(FILE *out, double east_degrees, int first, int last, const char *before,
                     const char *between, const char *after, const char *separator)
{
    for (int index = first, road = last > first ? 1 : -1; index != last + road; index += road) {
        double angle = 2 * M_PI * (index % POINTS) / POINTS;
        fprintf(out, "%s%s%.7f%s%.7f%s", index == first ? "" : separator, before,
                remainder(east_degrees + 200 * sin(angle) / 55800, 360), between,
                60 + 200 * cos(angle) / 111412, after);
    }
}

/* In `form`, @ is the closed ring; A, B and C are its thirds, B backwards; and T and R are GPX
 * track and route points, V CSV rows. Each is written after a percent sign. */
static char *ring_as(const char *form, double east_degrees)
{
    draft file;
    draft_open(&file);
    for (const char *at = form; *at; at++) {
        if (*at != '%') {
            fputc(*at, file.out);
            continue;
        }
        const char kind = *++at;
        const int first = kind == 'B' || kind == 'C' ? 32 : 0;
        const int last = kind == 'A' || kind == 'B' ? 16 : POINTS;
        if (kind == 'T' || kind == 'R')
            put_ring(file.out, east_degrees, 0, POINTS - 1,
                     kind == 'T' ? "<trkpt lon='" : "<g:rtept lon='", "' lat='", "'/>", "\n");
        else if (kind == 'V')
            put_ring(file.out, east_degrees, 0, POINTS - 1, "", ",", "", "\n");
        else
            put_ring(file.out, east_degrees, first, last, "[", ",", "]", ",");
    }
    return draft_close(&file);
}

#define LINE_STRING "{\"type\":\"LineString\",\"coordinates\":[%@]}"
#define PIT_LANE "[[10,60.0017951],[10.0001,60.0012],[10.001,60.001]]"

START_TEST(degrees_become_true_metres_unmirrored_even_on_the_date_line)
{
    for (int east_degrees = 10; east_degrees <= 180; east_degrees += 170) {
        char *text = ring_as(LINE_STRING, east_degrees);
        test_course *made = imported(text, NULL, NULL);
        ck_assert_double_eq_tol(length_m(made), 400 * M_PI, 1.5);
        ck_assert_double_eq_tol(tightest_radius_m(made), 200, 25);
        ck_assert_int_eq(turns_of(made), 1);
        ck_assert_double_eq_tol(METRES(made->road.samples[0].z_m_q16), 200, 0.5);
        ck_assert_int_lt(abs(made->road.samples[0].heading - 16384), 50);
        test_course_free(made);
        free(text);
    }
}
END_TEST

START_TEST(every_container_gives_the_same_lap)
{
    static const char *const forms[] = {
        "{\"type\":\"Polygon\",\"coordinates\":[[%@]," PIT_LANE "]}",
        "{\"type\":\"MultiPolygon\",\"coordinates\":[[[%@]]]}",
        "{\"type\":\"Feature\",\"geometry\":" LINE_STRING "}",
        "{\"type\":\"FeatureCollection\",\"features\":[{\"type\":\"Feature\",\"geometry\":null},"
        "{\"type\":\"Feature\",\"geometry\":{\"type\":\"Point\",\"coordinates\":[1,2]}},"
        "{\"type\":\"Feature\",\"geometry\":" LINE_STRING "}]}",
        "{\"type\":\"MultiLineString\",\"coordinates\":[[%A],[%C],[%B]]}",
        "{\"type\":\"MultiLineString\",\"coordinates\":[" PIT_LANE ",[%@]]}",
        "{\"type\":\"MultiLineString\",\"coordinates\":[[%A]," PIT_LANE ",[%B],[%C]]}",
        "<?xml version='1.0'?><gpx><wpt lat='1' lon='2'/><trk><trkseg>%T</trkseg></trk></gpx>",
        "<g:gpx xmlns:g='x'><g:rte>%R</g:rte></g:gpx>",
        "<gpx><rte><rtept lat='1' lon='2'/></rte><trk><trkseg>%T</trkseg></trk></gpx>",
        "Longitude,Latitude\n%V",
        "X,Y\n%V",
    };
    for (size_t index = 0; index < COUNT(forms); index++) {
        char *text = ring_as(forms[index], 10);
        test_course *made = imported(text, NULL, NULL);
        ck_assert_msg(fabs(length_m(made) - 400 * M_PI) < 1.5 && turns_of(made) == 1 &&
                          fabs(METRES(made->road.samples[0].z_m_q16) - 200) < 0.5,
                      "form %zu is %.1f m", index, length_m(made));
        test_course_free(made);
        free(text);
    }
}
END_TEST

START_TEST(heights_are_kept)
{
    static const char *const texts[] = {
        "{\"type\":\"LineString\",\"coordinates\":[[0,1,300],[0,1.004,300],[0.004,1.004,330],"
        "[0.004,1,330]]}",
        "<gpx><rte><rtept lon='0' lat='1'><ele>300</ele></rtept><rtept lon='0' lat='1.004'><ele>\n"
        "300 </ele></rtept><rtept lon='.004' lat='1.004'><ele>330</ele></rtept>"
        "<rtept lon='.004' lat='1'><ele>330</ele></rtept></rte></gpx>",
    };
    for (size_t index = 0; index < COUNT(texts); index++) {
        test_course *made = imported(texts[index], NULL, NULL);
        const road_sample *samples = made->road.samples;
        const size_t eighth = made->road.sample_count / 8;
        ck_assert_double_eq_tol(METRES(samples[eighth].y_m_q16), 0, 1);
        ck_assert_double_eq_tol(METRES(samples[5 * eighth].y_m_q16), 30, 1);
        ck_assert_double_eq_tol(samples[3 * eighth].slope_q14 / 16384.0, 0.06, 0.015);
        test_course_free(made);
    }
}
END_TEST

START_TEST(what_is_wrong_is_named_with_its_place)
{
    static const char *const cases[][2] = {
        {"{\n\"type\": }", "line 2: not valid JSON"},
        {"{\"type\":\"Point\",\"coordinates\":[1,2]}", "no LineString"},
        {"{\"type\":\"LineString\"}", "\"coordinates\" is missing"},
        {"{\"type\":\"LineString\",\"coordinates\":[[1,2],[1,\"x\"]]}", "position 2: not a number"},
        {"{\"type\":\"LineString\",\"coordinates\":[[826000,5e6]]}",
         "position 1: longitude 826000"},
        {"{\"type\":\"Line\",\"coordinates\":[[1,2]]}", "position 1: \"Line\" is no type"},
        {"<kml/>", "no path, polygon or track"},
        {"<gpx>\n<trk>\n</gpx>", "line 3: not valid XML"},
        {"<gpx><wpt lat='1' lon='2'/></gpx>", "no track or route"},
        {"<gpx>\n<trkpt lat='north' lon='2'/></gpx>", "line 2: lat=\"north\" is not a number"},
        {"<gpx>\n<trkpt lat='1'/></gpx>", "line 2: a point has no lon"},
        {"<gpx><trkpt lat='1' lon='2'>\n<ele>up</ele></trkpt></gpx>", "line 2: the height \"up\""},
    };
    for (size_t index = 0; index < COUNT(cases); index++)
        expect_refusal(cases[index][0], cases[index][1]);
    char *text = ring_as("{\"type\":\"MultiLineString\",\"coordinates\":[[%A],[%B]]}", 10);
    expect_refusal(text, "an open line");
    free(text);
}
END_TEST

SUITE(maps, degrees_become_true_metres_unmirrored_even_on_the_date_line,
      every_container_gives_the_same_lap, heights_are_kept, what_is_wrong_is_named_with_its_place)
