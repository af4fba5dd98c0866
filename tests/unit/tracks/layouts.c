/* Choosing among a map's lines. */
#include "tests/unit/tracks/atlas.h"

#define CORNERS 60
#define RADIUS_M 200
#define RING_M (2 * M_PI * RADIUS_M)
#define RACEWAY "highway=raceway"

static atlas map;
static import_report report;
static char why[IMPORT_WHY_BYTES];

/* Part of a circle, clockwise from its northern point if `to` is the larger. */
static atlas_line *add_arc(int from, int to, double radius_m, const char *tags)
{
    atlas_line *arc = atlas_begin_line(&map, tags);
    for (int corner = from, step = to > from ? 1 : -1; corner != to + step; corner += step) {
        const double angle = 2 * M_PI * (corner % CORNERS) / CORNERS;
        atlas_add(arc, (spot){radius_m * sin(angle), radius_m * cos(angle)});
    }
    return arc;
}

static void add_chord(int from, int to, const char *tags)
{
    atlas_line *chord = add_arc(from, to, RADIUS_M, tags);
    chord->points[1] = chord->points[chord->count - 1];
    chord->count = 2;
}

static void expect_lap(const import_options *options, double expected_m, int turns)
{
    for (atlas_format format = 0; format < ATLAS_CSV; format++) {
        test_course *made = atlas_import(&map, format, options, &report, why);
        ck_assert_msg(made, "format %d: %s", format, why);
        ck_assert_double_eq_tol(length_m(made), expected_m, expected_m / 100);
        ck_assert_int_eq(turns_of(made), turns);
        test_course_free(made);
    }
}

static void expect_doubt(const import_options *options, const char *cause)
{
    for (atlas_format format = 0; format < ATLAS_CSV; format++)
        ck_assert_msg(!atlas_import(&map, format, options, NULL, why) && strstr(why, cause),
                      "format %d said \"%s\", not \"%s\"", format, why, cause);
}

/* The chord of a third of the circle is 346 m, and the rest of the way round is 837 m. */
START_TEST(several_layouts_are_listed_and_one_can_be_chosen)
{
    map.count = 0;
    add_arc(0, 20, RADIUS_M, RACEWAY "\noneway=yes");
    add_arc(20, 60, RADIUS_M, RACEWAY "\noneway=yes");
    add_chord(0, 20, RACEWAY "\noneway=yes");
    expect_doubt(
        NULL, "2 layouts; choose with --layout, by number, name or length: 1: 1256 m; 2: 1184 m");
    expect_lap(&(import_options){.layout = "1"}, RING_M, 1);
    ck_assert_str_eq(report.left_out, "346 m of other raceway");
    expect_lap(&(import_options){.layout = "1.2 km"}, 1184, 1);
    expect_doubt(&(import_options){.layout = "3"}, "no one layout is \"3\"");
    expect_doubt(&(import_options){.layout = "900m"}, "no one layout is \"900m\"");

    map.count = 0;
    add_arc(0, 60, RADIUS_M, "name=Club");
    add_arc(60, 0, 2 * RADIUS_M, "name=Grand Prix");
    expect_doubt(NULL, "1: 2512 m, Grand Prix; 2: 1256 m, Club");
    expect_lap(&(import_options){.layout = "grand prix"}, 2 * RING_M, -1);
}
END_TEST

START_TEST(the_direction_is_what_is_marked_or_else_what_most_is_drawn)
{
    map.count = 0;
    add_arc(0, 20, RADIUS_M, "");
    add_arc(60, 20, RADIUS_M, "");
    expect_lap(NULL, RING_M, -1);
    expect_lap(&(import_options){.direction = IMPORT_REVERSED}, RING_M, 1);
    map.lines[0].tags = "oneway=yes";
    expect_lap(NULL, RING_M, 1);
    map.lines[0].tags = "highway=primary\noneway=yes";
    expect_lap(NULL, RING_M, -1);

    map.count = 0;
    add_arc(0, 30, RADIUS_M, "");
    add_arc(60, 30, RADIUS_M, "");
    expect_doubt(NULL, "half of the lap is drawn each way round");
    expect_lap(&(import_options){.direction = IMPORT_ANTICLOCKWISE}, RING_M, -1);
}
END_TEST

START_TEST(a_broken_lap_is_not_replaced_by_whatever_closes)
{
    map.count = 0;
    add_arc(0, 25, RADIUS_M, RACEWAY);
    add_arc(33, 60, RADIUS_M, RACEWAY);
    expect_doubt(NULL, "crosses a gap");
    add_arc(0, 60, 3 * RADIUS_M, "");
    expect_doubt(NULL, "crosses a gap");

    map.count = 0;
    add_arc(0, 40, RADIUS_M, RACEWAY);
    add_chord(0, 12, RACEWAY);
    expect_doubt(NULL, "leaves much road unused");

    map.count = 0;
    add_arc(0, 40, RADIUS_M, RACEWAY);
    add_arc(40, 60, RADIUS_M, "name=Boxengasse");
    expect_doubt(NULL, "through a pit lane");
    map.lines[1].tags = "name=Pit Straight";
    expect_lap(NULL, RING_M, 1);
}
END_TEST

START_TEST(an_outline_is_no_road_even_if_it_is_all_there_is)
{
    map.count = 0;
    add_arc(0, 60, RADIUS_M, "landuse=grass");
    expect_doubt(NULL, "the outline of a site or a building");
    expect_lap(&(import_options){.layout = "1"}, RING_M, 1);

    /* Untagged, with a notch in every side. */
    map.count = 0;
    atlas_line *site = add_arc(0, 60, RADIUS_M, "");
    for (int corner = 5; corner < CORNERS; corner += 10)
        for (spot *at = &site->points[corner]; at < &site->points[corner + 3]; at++)
            *at = (spot){at->x * 0.7, at->z * 0.7};
    expect_doubt(NULL, "the outline of a site or a building");
}
END_TEST

START_TEST(lines_that_miss_overlap_or_repeat_are_one_lap)
{
    map.count = 0;
    add_arc(0, 19, RADIUS_M, "");
    add_arc(20, 42, RADIUS_M, "");
    add_arc(40, 60, RADIUS_M + 2, "");
    add_arc(0, 19, RADIUS_M, "");
    expect_lap(NULL, RING_M, 1);

    /* A log, with a line for each lap; then with one line, and its start line. */
    map.count = 0;
    for (int lap = 0; lap < 3; lap++)
        add_arc(0, 59, RADIUS_M + lap - 1, "");
    expect_lap(NULL, RING_M, 1);
    ck_assert_double_eq_tol(report.laps, 3, 0.1);
    map.count = 0;
    add_arc(0, 170, RADIUS_M, "");
    add_chord(0, 1, "name=Start");
    expect_lap(NULL, RING_M, 1);
}
END_TEST

/* It leaves and rejoins at right angles, so it also closes a loop with the road beside it. */
START_TEST(an_unmarked_lane_beside_a_road_that_carries_on_is_left_out)
{
    map.count = 0;
    atlas_line *lane = add_arc(9, 21, RADIUS_M - 15, "");
    const atlas_line *ring = add_arc(0, 60, RADIUS_M, "");
    lane->points[0] = ring->points[10];
    lane->points[12] = ring->points[20];
    expect_lap(NULL, RING_M, 1);
    ck_assert_ptr_nonnull(strstr(report.left_out, "of other lines"));
}
END_TEST

START_TEST(a_maze_is_refused)
{
    map.count = 0;
    add_arc(0, 60, RADIUS_M, "");
    for (int corner = 0; corner < 40; corner++)
        add_chord(corner, corner + 17 + corner % 7, "");
    expect_doubt(NULL, "too many roads");
}
END_TEST

SUITE(layouts, several_layouts_are_listed_and_one_can_be_chosen,
      the_direction_is_what_is_marked_or_else_what_most_is_drawn,
      a_broken_lap_is_not_replaced_by_whatever_closes,
      an_outline_is_no_road_even_if_it_is_all_there_is,
      lines_that_miss_overlap_or_repeat_are_one_lap,
      an_unmarked_lane_beside_a_road_that_carries_on_is_left_out, a_maze_is_refused)
