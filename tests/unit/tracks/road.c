#include "common/math/random.h"
#include "tests/unit/tracks/imports.h"

/* A right-angled bend of the least radius, on a road wider than that. */
static test_course *wide_tight_square(void)
{
    draft file;
    draft_open(&file);
    static const int corners[][2] = {{0, 0}, {0, 120}, {120, 120}, {120, 0}, {0, 0}};
    for (int side = 0; side < 4; side++)
        for (int step = 0; step < 24; step++)
            fprintf(file.out, "%d,%d,7.5,7.5\n",
                    corners[side][0] + (corners[side + 1][0] - corners[side][0]) * step / 24,
                    corners[side][1] + (corners[side + 1][1] - corners[side][1]) * step / 24);
    char *text = draft_close(&file);
    test_course *made = imported(text, NULL, NULL);
    free(text);
    return made;
}

static test_course *awkward_course(uint32_t which)
{
    static const int lengths_m[] = {300, 300, 1500, 4000, 29000};
    if (which == 0)
        return wide_tight_square();
    return test_course_random(which, lengths_m[which - 1], which % 2 ? 3 : TEST_COURSE_HILLS);
}
#define AWKWARD_COURSES 6

START_TEST(an_oval_answers_as_its_geometry_says)
{
    test_course *made = test_course_oval(200, 50);
    const track_road *road = &made->road;
    ck_assert_double_eq_tol(length_m(made), 400 + 100 * M_PI, 0.15);

    road_place place = road_follow(road, 0, Q16(-47), Q16(31));
    ck_assert_double_eq_tol(METRES(place.distance_m_q16), 31, 0.05);
    ck_assert_double_eq_tol(METRES(place.offset_m_q16), 3, 0.01);
    ck_assert_int_eq(road_heading(road, &place), 0);

    /* The top of the northern bend, 2 m outside the centre line. */
    place = road_find(road, 0, Q16(152), 16384);
    ck_assert_double_eq_tol(METRES(place.distance_m_q16), 100 + 25 * M_PI, 0.1);
    ck_assert_double_eq_tol(METRES(place.offset_m_q16), -2, 0.03);
    ck_assert_int_lt(abs(road_heading(road, &place) - 16384), 30);
    ck_assert_int_lt(abs(road->samples[place.sample].curvature_per_m_q16 - 65536 / 50), 40);

    static const struct {
        double offset_m;
        road_surface surface;
    } across[] = {{-9, ROAD_GRASS}, {-5.9, ROAD_TARMAC}, {5.9, ROAD_TARMAC},
                  {6.1, ROAD_KERB}, {6.9, ROAD_KERB},    {7.1, ROAD_GRASS}};
    for (size_t index = 0; index < COUNT(across); index++) {
        place.offset_m_q16 = Q16(across[index].offset_m);
        ck_assert_int_eq(road_surface_at(road, &place), across[index].surface);
    }
    place = road_place_at(road, Q16(20), Q16(6.5));
    ck_assert_int_eq(road_surface_at(road, &place), ROAD_GRASS);

    road_wall wall;
    place.offset_m_q16 = Q16(-14.9);
    ck_assert(!road_hits_wall(road, &place, Q16(1), &wall));
    place.offset_m_q16 = Q16(-17);
    ck_assert(road_hits_wall(road, &place, Q16(1), &wall));
    ck_assert(wall.side == ROAD_LEFT && wall.normal_x_q14 == 16384 && wall.normal_z_q14 == 0);
    ck_assert(wall.push_x_m_q16 == Q16(2) && wall.push_z_m_q16 == 0);
    test_course_free(made);
}
END_TEST

START_TEST(distances_wrap_on_the_longest_lap)
{
    const track_road road = {.length_m_q16 = Q16(30000)};
    ck_assert_int_eq(road_advance(&road, Q16(29990), Q16(29000)), Q16(28990));
    ck_assert_int_eq(road_advance(&road, Q16(5), Q16(-10)), Q16(29995));
    ck_assert_int_eq(road_gap_m_q16(&road, Q16(29990), Q16(5)), Q16(15));
    ck_assert_int_eq(road_gap_m_q16(&road, Q16(5), Q16(29990)), Q16(-15));
}
END_TEST

/* Weaves from barrier to barrier, so through both levels of a crossover and inside every bend. */
START_TEST(a_followed_place_is_the_place_that_was_asked_for)
{
    for (uint32_t which = 0; which < AWKWARD_COURSES; which++) {
        test_course *made = awkward_course(which);
        const track_road *road = &made->road;
        road_place found = {0};
        for (int32_t step = 0; step < road->length_m_q16 / Q16(0.7); step++) {
            road_place asked = road_place_at(road, step * Q16(0.7), 0);
            double share = step % 3 - 1;
            road_side side = share < 0 ? ROAD_LEFT : ROAD_RIGHT;
            asked.offset_m_q16 = (int32_t)(share * road_barrier_m_q16(road, &asked, side));
            road_point point = road_point_of(road, &asked);
            found = road_follow(road, found.sample, point.x_m_q16, point.z_m_q16);
            double along_m =
                METRES(road_gap_m_q16(road, asked.distance_m_q16, found.distance_m_q16));
            double across_m = METRES(found.offset_m_q16 - asked.offset_m_q16);
            EXPECT(fabs(along_m) < 0.4 && fabs(across_m) < (share == 0 ? 0.01 : 0.25),
                   "course %u step %d: %.2f m along, %.2f m across", which, step, along_m,
                   across_m);
        }
        test_course_free(made);
    }
}
END_TEST

START_TEST(a_point_bouncing_between_the_walls_never_escapes_or_jumps)
{
    for (uint32_t which = 0; which < AWKWARD_COURSES - 1; which++) {
        test_course *made = awkward_course(which);
        const track_road *road = &made->road;
        uint32_t state = which, bounces = 0;
        road_place place = road_place_at(road, 0, 0);
        road_point at = road_point_of(road, &place);
        double angle = 0;
        for (int tick = 0; tick < 60000; tick++) {
            const int32_t before_m_q16 = place.distance_m_q16;
            at.x_m_q16 += Q16(1.5 * sin(angle));
            at.z_m_q16 += Q16(1.5 * cos(angle));
            place = road_follow(road, place.sample, at.x_m_q16, at.z_m_q16);
            road_wall wall;
            if (road_hits_wall(road, &place, Q16(1), &wall)) {
                at.x_m_q16 += wall.push_x_m_q16;
                at.z_m_q16 += wall.push_z_m_q16;
                place = road_follow(road, place.sample, at.x_m_q16, at.z_m_q16);
                angle = atan2(wall.normal_x_q14, wall.normal_z_q14) +
                        random_between(&state, -1500, 1500) / 1000.0;
                bounces++;
            }
            EXPECT(!road_hits_wall(road, &place, Q16(0.5), &wall), "course %u tick %d", which,
                   tick);
            EXPECT(abs(road_gap_m_q16(road, before_m_q16, place.distance_m_q16)) < Q16(12),
                   "course %u jumps at tick %d", which, tick);
        }
        ck_assert_uint_gt(bounces, 1000);
        test_course_free(made);
    }
}
END_TEST

START_TEST(a_bend_tighter_than_the_half_width_keeps_its_width)
{
    test_course *made = wide_tight_square();
    ck_assert_double_lt(tightest_radius_m(made), 7);
    for (uint32_t index = 0; index < made->road.sample_count; index++)
        EXPECT(made->road.samples[index].edge_m_q8[ROAD_RIGHT] == 1920, "sample %u", index);
    test_course_free(made);
}
END_TEST

START_TEST(the_grid_is_on_tarmac_with_room_for_every_car)
{
    for (uint32_t which = 0; which < AWKWARD_COURSES - 1; which++) {
        test_course *made = awkward_course(which);
        road_point cars[ROAD_GRID_SLOTS];
        for (uint32_t slot = 0; slot < ROAD_GRID_SLOTS; slot++) {
            road_place place = road_grid_place(&made->road, slot);
            ck_assert_int_lt(road_beyond_edge_m_q16(&made->road, &place), Q16(-1));
            ck_assert_int_eq(made->road.length_m_q16 - place.distance_m_q16, Q16(8 + 4 * slot));
            cars[slot] = road_point_of(&made->road, &place);
            for (const road_point *other = cars; other < cars + slot; other++)
                EXPECT(hypot(other->x_m_q16 - cars[slot].x_m_q16,
                             other->z_m_q16 - cars[slot].z_m_q16) > Q16(4.5),
                       "course %u slot %u", which, slot);
        }
        test_course_free(made);
    }
}
END_TEST

START_TEST(any_position_and_any_cell_are_safe)
{
    test_course *made = test_course_oval(0, 40);
    static const int32_t extremes[] = {INT32_MIN, -1, 0, INT32_MAX};
    for (size_t index = 0; index < 16; index++) {
        road_place place = road_follow(&made->road, (uint32_t)extremes[index % 4],
                                       extremes[index / 4], extremes[index % 4]);
        ck_assert_uint_lt(place.sample, made->road.sample_count);
        ck_assert(place.distance_m_q16 >= 0 && place.distance_m_q16 < made->road.length_m_q16);
        place = road_place_at(&made->road, extremes[index % 4], extremes[index / 4]);
        ck_assert_uint_lt(place.sample, made->road.sample_count);
    }
    road_sample too_little[100];
    ck_assert(!road_build(&made->road, &made->course, too_little, sizeof too_little));
    ck_assert_uint_lt(ROAD_MAX_BYTES, 300000);
    test_course_free(made);
}
END_TEST

SUITE(road, an_oval_answers_as_its_geometry_says, distances_wrap_on_the_longest_lap,
      a_followed_place_is_the_place_that_was_asked_for,
      a_point_bouncing_between_the_walls_never_escapes_or_jumps,
      a_bend_tighter_than_the_half_width_keeps_its_width,
      the_grid_is_on_tarmac_with_room_for_every_car, any_position_and_any_cell_are_safe)
