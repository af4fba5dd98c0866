#include "tests/unit/tracks/imports.h"

static test_course *polygon(const double (*corners)[2], size_t count, double step_m,
                            const import_options *options, import_report *report)
{
    char *text = polygon_csv(corners, count, step_m);
    test_course *made = imported(text, options, report);
    free(text);
    return made;
}

/* The least room between the corridors of two stretches on one level; negative if they overlap. */
static double least_clearance_m(const track_road *road)
{
    double least_m = INFINITY;
    for (uint32_t a = 0; a < road->sample_count; a++) {
        for (road_side side = ROAD_LEFT; side <= ROAD_RIGHT; side++) {
            const int32_t offset_m_q16 = road->samples[a].barrier_m_q8[side] * (side ? 256 : -256);
            const road_point post =
                road_point_at(road, (int32_t)a * road->spacing_m_q16, offset_m_q16);
            for (uint32_t b = a + 40; b < a + road->sample_count - 40; b++) {
                const road_sample *other = &road->samples[b % road->sample_count];
                double x_m = METRES(post.x_m_q16 - other->x_m_q16);
                double z_m = METRES(post.z_m_q16 - other->z_m_q16);
                if (fabs(x_m * other->forward_x_q14 + z_m * other->forward_z_q14) > 16384 ||
                    abs(post.y_m_q16 - other->y_m_q16) > Q16(5))
                    continue;
                bool is_right = x_m * other->rib_x_q14 + z_m * other->rib_z_q14 > 0;
                least_m = fmin(least_m, hypot(x_m, z_m) - other->barrier_m_q8[is_right] / 256.0);
            }
        }
    }
    return least_m;
}

START_TEST(eight_points_on_a_circle_become_the_circle)
{
    double corners[8][2];
    for (int index = 0; index < 8; index++) {
        corners[index][0] = 150 * sin(M_PI * index / 4);
        corners[index][1] = 150 * cos(M_PI * index / 4);
    }
    test_course *made = polygon(corners, 8, 0, NULL, NULL);
    ck_assert_double_eq_tol(length_m(made), 300 * M_PI, 3);
    ck_assert_double_gt(tightest_radius_m(made), 130);
    test_course_free(made);
}
END_TEST

START_TEST(a_long_straight_beside_close_points_stays_straight)
{
    static const double corners[][2] = {{0, 0},    {0, 700},  {4, 712},  {14, 722}, {28, 726},
                                        {42, 722}, {52, 712}, {56, 700}, {56, 0},   {52, -12},
                                        {42, -22}, {28, -26}, {14, -22}, {4, -12}};
    test_course *made = polygon(corners, COUNT(corners), 0, NULL, NULL);
    for (uint32_t index = 0; index < made->road.sample_count; index++)
        EXPECT(abs(made->road.samples[index].x_m_q16) < Q16(28.8), "sample %u bulges", index);
    ck_assert_double_eq_tol(length_m(made), 1566, 3);
    test_course_free(made);
}
END_TEST

START_TEST(a_shaky_drawing_is_not_taken_for_a_log)
{
    draft file;
    draft_open(&file);
    static const int spacing[] = {0, 1, 2, 12};
    for (int index = 0; index < 160; index++) {
        const int step = index / 4 * 15 + spacing[index % 4];
        const double angle = 2 * M_PI * step / 600, radius_m = 800 + index % 2;
        fprintf(file.out, "%.2f,%.2f\n", radius_m * sin(angle), radius_m * cos(angle));
    }
    char *text = draft_close(&file);
    import_report report;
    test_course *made = imported(text, NULL, &report);
    /* The chords of the points as they were written. */
    double drawn_m = 0, last[2] = {0, 800};
    for (char *at = strchr(text, '\n') + 1; *at; at++) {
        const double x_m = strtod(at, &at), z_m = strtod(at + 1, &at);
        drawn_m += hypot(x_m - last[0], z_m - last[1]);
        last[0] = x_m;
        last[1] = z_m;
    }
    ck_assert_double_eq_tol(report.points_length_m, drawn_m + hypot(last[0], last[1] - 800), 0.01);
    test_course_free(made);
    free(text);
}
END_TEST

START_TEST(corners_and_hairpins_too_tight_for_the_car_are_opened_out)
{
    static const double spike[][2] = {{0, 0},    {0, 200},   {150, 200},
                                      {400, 60}, {150, 100}, {150, 0}};
    static const double hairpin[][2] = {{0, 0},     {0, 200},  {100, 200}, {100, 112}, {260, 104},
                                        {264, 100}, {260, 96}, {100, 88},  {100, 0}};
    import_report report;
    test_course *made = polygon(spike, COUNT(spike), 5, NULL, NULL);
    ck_assert_double_gt(tightest_radius_m(made), 5.8);
    lap_seconds(made);
    test_course_free(made);
    made = polygon(hairpin, COUNT(hairpin), 5, NULL, &report);
    ck_assert_double_gt(tightest_radius_m(made), 5.8);
    ck_assert_double_lt(report.max_deviation_m, 5);
    lap_seconds(made);
    test_course_free(made);
}
END_TEST

START_TEST(roads_side_by_side_share_the_ground_between_them)
{
    /* Two straights 13 m apart, between a loop at each end. */
    static const double corners[][2] = {{0, 0},    {0, 300},   {-40, 360},  {-30, 420},
                                        {43, 420}, {53, 360},  {13, 300},   {13, 0},
                                        {53, -60}, {43, -120}, {-30, -120}, {-40, -60}};
    test_course *made = polygon(corners, COUNT(corners), 10, NULL, NULL);
    const road_sample *middle = &made->road.samples[75];
    ck_assert_double_gt(least_clearance_m(&made->road), 0);
    ck_assert_double_eq_tol(middle->barrier_m_q8[ROAD_LEFT] / 256.0, 16, 0.4);
    ck_assert_double_eq_tol(middle->barrier_m_q8[ROAD_RIGHT] / 256.0, 6.1, 0.4);
    lap_seconds(made);
    test_course_free(made);
}
END_TEST

START_TEST(a_level_crossing_becomes_a_bridge_at_any_angle)
{
    for (int half_m = 40; half_m <= 200; half_m += 80) {
        const double corners[][2] = {{-200, -half_m}, {200, half_m},  {280, half_m},
                                     {280, -half_m},  {200, -half_m}, {-200, half_m},
                                     {-280, half_m},  {-280, -half_m}};
        import_report report;
        test_course *made = polygon(corners, COUNT(corners), 10, NULL, &report);
        ck_assert_int_eq(report.bridges, 1);
        ck_assert_double_gt(least_clearance_m(&made->road), 0);
        road_place under = road_find(&made->road, 0, 0, 12000);
        road_place over = road_find(&made->road, 0, 0, (uint16_t)-12000);
        ck_assert_int_gt(road_height_m_q16(&made->road, &over) -
                             road_height_m_q16(&made->road, &under),
                         Q16(5.5));
        test_course_free(made);
    }
}
END_TEST

START_TEST(options_set_width_direction_and_start)
{
    char *text = test_course_random_csv(3, 900, 0), why[200];
    test_course *plain = imported(text, NULL, NULL);
    import_options options = {0};
    ck_assert(import_option_set(&options, "direction", "Reverse", why, sizeof why));
    test_course *made = imported(text, &options, NULL);
    ck_assert_int_eq(turns_of(made), -turns_of(plain));
    ck_assert_int_lt(abs(made->road.samples[0].x_m_q16 - plain->road.samples[0].x_m_q16), Q16(0.2));
    ck_assert_int_eq(made->road.samples[0].edge_m_q8[0], plain->road.samples[0].edge_m_q8[1]);
    test_course_free(made);

    for (int turns = -1; turns <= 1; turns += 2) {
        options.direction = turns > 0 ? IMPORT_CLOCKWISE : IMPORT_ANTICLOCKWISE;
        made = imported(text, &options, NULL);
        ck_assert_int_eq(turns_of(made), turns);
        test_course_free(made);
    }

    options = (import_options){0};
    ck_assert(import_option_set(&options, "start", "-120", why, sizeof why));
    ck_assert(import_option_set(&options, "width", "8,5 m", why, sizeof why));
    made = imported(text, &options, NULL);
    const road_point start = road_point_at(&plain->road, Q16(-120), 0);
    ck_assert_int_lt(abs(made->road.samples[0].x_m_q16 - start.x_m_q16), Q16(0.3));
    ck_assert_int_lt(abs(made->road.samples[0].z_m_q16 - start.z_m_q16), Q16(0.3));
    ck_assert_int_eq(made->road.samples[0].edge_m_q8[ROAD_LEFT], 1088);
    test_course_free(made);
    test_course_free(plain);
    free(text);

    static const char *const bad[][2] = {{"width", "4"},      {"width", "wide"}, {"start", "1,250"},
                                         {"direction", "up"}, {"name", ""},      {"colour", "red"}};
    for (size_t index = 0; index < COUNT(bad); index++)
        ck_assert(!import_option_set(&options, bad[index][0], bad[index][1], why, sizeof why));
}
END_TEST

START_TEST(generated_circuits_of_every_size_import_and_drive)
{
    static const int lengths_m[] = {300, 300, 450, 800, 1500, 3000, 7000, 12000, 25000};
    for (uint32_t seed = 0; seed < COUNT(lengths_m); seed++) {
        char *text = test_course_random_csv(seed, lengths_m[seed], seed % 2 ? 3 : seed / 2 % 2);
        import_report report;
        test_course *made = imported(text, NULL, &report);
        ck_assert_double_eq_tol(length_m(made) / lengths_m[seed], 1, 0.005);
        ck_assert_double_lt(report.max_deviation_m, 0.5);
        ck_assert_int_eq(report.bridges, (int)seed % 2);
        ck_assert(lengths_m[seed] > 7000 || made->course.wire_bytes <= 4000);
        lap_seconds(made);
        test_course_free(made);
        free(text);
    }
}
END_TEST

SUITE(fit, eight_points_on_a_circle_become_the_circle,
      a_long_straight_beside_close_points_stays_straight, a_shaky_drawing_is_not_taken_for_a_log,
      corners_and_hairpins_too_tight_for_the_car_are_opened_out,
      roads_side_by_side_share_the_ground_between_them,
      a_level_crossing_becomes_a_bridge_at_any_angle, options_set_width_direction_and_start,
      generated_circuits_of_every_size_import_and_drive)
