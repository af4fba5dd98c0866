/* GPS logs. */
#include "server/import/map.h"
#include "tests/support/gps_log.h"
#include "tests/unit/tracks/imports.h"

static void expect_the_course_back(const test_course *known, gps_drive drive)
{
    char *text = gps_log(&known->road, drive);
    test_course *made = imported(text, NULL, NULL);
    ck_assert_msg(fabs(length_m(made) / length_m(known) - 1) < 0.02,
                  "seed %u: %.0f m became %.0f m", drive.seed, length_m(known), length_m(made));
    ck_assert_int_eq(turns_of(made), turns_of(known));
    /* Leftover wobbles would show as a slow lap. */
    const double slower = lap_seconds(made) / lap_seconds(known);
    ck_assert_msg(slower < 1.08, "seed %u: the lap takes %.2f times as long", drive.seed, slower);
    test_course_free(made);
    free(text);
}

START_TEST(three_noisy_laps_with_a_wait_and_a_drive_there_become_one)
{
    static const int lengths_m[] = {400, 1200, 2500, 5000};
    for (uint32_t seed = 0; seed < COUNT(lengths_m); seed++) {
        test_course *known = test_course_random(seed, lengths_m[seed], seed);
        expect_the_course_back(known, (gps_drive){.seed = seed,
                                                  .laps = 3,
                                                  .fixes_a_second = 10,
                                                  .noise_m = 2,
                                                  .approach_m = 900,
                                                  .wait_seconds = 90});
        test_course_free(known);
    }
}
END_TEST

START_TEST(so_do_other_receivers_and_other_drives)
{
    static const gps_drive drives[] = {
        {.seed = 1, .laps = 3, .fixes_a_second = 10, .noise_m = 2},
        {.seed = 2, .laps = 1, .fixes_a_second = 10, .noise_m = 2},
        {.seed = 3, .laps = 1.2, .fixes_a_second = 10, .noise_m = 1, .approach_m = 300},
        {.seed = 4, .laps = 5, .fixes_a_second = 1, .noise_m = 2, .wait_seconds = 200},
        {.seed = 5, .laps = 2.5, .fixes_a_second = 25, .noise_m = 0},
        {.seed = 6, .laps = 20, .fixes_a_second = 5, .noise_m = 3},
        {.seed = 7,
         .laps = 3,
         .fixes_a_second = 10,
         .noise_m = 2,
         .drift_seconds = 20,
         .wait_seconds = 120},
    };
    test_course *known = test_course_load("eight");
    for (size_t index = 0; index < COUNT(drives); index++)
        expect_the_course_back(known, drives[index]);
    test_course_free(known);
}
END_TEST

START_TEST(a_receivers_glitches_are_left_out)
{
    test_course *known = test_course_load("club");
    char *text = gps_log(&known->road, (gps_drive){.laps = 1, .fixes_a_second = 10});
    char *glitch = strstr(text + strlen(text) / 2, "lat=\"4");
    glitch[strlen("lat=\"")] = '3';
    test_course *made = imported(text, NULL, NULL);
    ck_assert_double_eq_tol(length_m(made), length_m(known), 2);
    test_course_free(made);
    test_course_free(known);
    free(text);
}
END_TEST

START_TEST(a_log_of_part_of_a_lap_is_an_open_line)
{
    test_course *known = test_course_load("airfield");
    char *text =
        gps_log(&known->road, (gps_drive){.laps = 0.8, .fixes_a_second = 10, .noise_m = 2});
    expect_refusal(text, "an open line");
    free(text);
    test_course_free(known);
}
END_TEST

static double climb_of_log_m(const test_course *known, gps_drive drive,
                             const import_options *options)
{
    char *text = gps_log(&known->road, drive);
    test_course *made = imported(text, options, NULL);
    const double climb_m = map_climb_m(&made->road);
    test_course_free(made);
    free(text);
    return climb_m;
}

/* The logs' heights err by twice their noise: each fix by itself, or drifting for a while. */
START_TEST(noise_makes_no_hills_and_hides_none)
{
    static const gps_drive drives[] = {
        {.seed = 1, .laps = 1, .fixes_a_second = 10, .noise_m = 2},
        {.seed = 2, .laps = 1.1, .fixes_a_second = 1, .noise_m = 1.5},
        {.seed = 3, .laps = 1.1, .fixes_a_second = 5, .noise_m = 1.5, .drift_seconds = 10},
        {.seed = 4, .laps = 3, .fixes_a_second = 1, .noise_m = 2},
        {.seed = 5, .laps = 3, .fixes_a_second = 10, .noise_m = 2, .drift_seconds = 20},
        {.seed = 6, .laps = 8, .fixes_a_second = 5, .noise_m = 2, .drift_seconds = 120},
    };
    test_course *level = test_course_random(3, 2500, 0), *hilly = test_course_load("highlands");
    for (size_t index = 0; index < COUNT(drives); index++) {
        const double false_m = climb_of_log_m(level, drives[index], NULL);
        const double true_m = climb_of_log_m(hilly, drives[index], NULL);
        ck_assert_msg(false_m == 0 && fabs(true_m - 71) < 15, "drive %zu: %.1f m and %.1f m", index,
                      false_m, true_m);
    }
    ck_assert_double_eq(climb_of_log_m(hilly, drives[3], &(import_options){.is_flat = true}), 0);
    test_course_free(level);
    test_course_free(hilly);
}
END_TEST

SUITE(logs, noise_makes_no_hills_and_hides_none,
      three_noisy_laps_with_a_wait_and_a_drive_there_become_one,
      so_do_other_receivers_and_other_drives, a_receivers_glitches_are_left_out,
      a_log_of_part_of_a_lap_is_an_open_line)
