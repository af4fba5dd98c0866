/* The pilot on real circuits. */
#include <stdio.h>

#include "tests/support/suite.h"
#include "tests/unit/pilot/outing.h"

/* Length over lap time on an ideal racing line, with the default wings. */
static const struct {
    const char *file;
    double ideal_m_s;
} tracks[] = {
    {"tracks-csv/Silverstone.csv", 48.2}, {"tracks-csv/Monza.csv", 50.1},
    {"tracks-csv/Spa.csv", 48.3},         {"tracks-csv/Suzuka.csv", 47.4},
    {"tracks-csv/BrandsHatch.csv", 46.7}, {"tracks-csv/Norisring.csv", 42.5},
    {"tracks-csv/Shanghai.csv", 44.1},    {"tracks-csv/IMS.csv", 63.0},
};
enum { TRACKS = sizeof tracks / sizeof *tracks };

START_TEST(a_flying_lap_is_valid_and_within_a_tenth_of_the_ideal_pace)
{
    for (size_t i = 0; i < TRACKS; i++) {
        outing *alone = outing_on(test_course_load(test_data_path(tracks[i].file)));
        lap_result lap;
        ck_assert_msg(pilot_flying_lap(&alone->line, &lap), "%s", tracks[i].file);
        double speed_m_s = alone->course->road.length_m_q16 / 65.536 / lap.lap_ms;
        printf("%-28s %.1f%% of the ideal pace\n", tracks[i].file,
               100 * speed_m_s / tracks[i].ideal_m_s);
        fflush(stdout);
        ck_assert_uint_eq(lap.faults, 0);
        ck_assert_double_ge(speed_m_s, 0.9 * tracks[i].ideal_m_s);
        outing_free(alone);
    }
}
END_TEST

START_TEST(twenty_pilots_finish_five_laps_with_overtakes_and_mostly_valid_laps)
{
    for (uint32_t i = 0; i < TRACKS; i++) {
        outing *race = outing_on(test_course_load(test_data_path(tracks[i].file)));
        uint32_t finished = outing_race(race, 20, 5, i);
        printf("%-28s %u finished, %u overtakes; of %u laps %u valid, %u also free of contact\n",
               tracks[i].file, finished, race->overtakes, race->laps, race->valid_laps,
               race->board_laps);
        fflush(stdout);
        ck_assert_uint_eq(finished, 20);
        ck_assert_uint_gt(race->overtakes, 0);
        ck_assert_uint_ge(race->valid_laps, 80);
        outing_free(race);
    }
}
END_TEST

DATA_SUITE(tracks, a_flying_lap_is_valid_and_within_a_tenth_of_the_ideal_pace,
           twenty_pilots_finish_five_laps_with_overtakes_and_mostly_valid_laps)
