/* The rules of classification and the leader's trail, on figures worked out by hand. */
#include "common/timing/timekeeper.h"
#include "tests/support/suite.h"

#define FINISHED .status = CLASSIFY_FINISHED
#define RETIRED .status = CLASSIFY_RETIRED

static classify_sheet classified(session_rules rules, const classify_raced *cars, uint32_t count)
{
    classify_sheet sheet = {.rules = rules, .is_over = true, .seats = (1U << count) - 1};
    sheet.rules.kind = SESSION_RACE;
    for (uint32_t seat = 0; seat < count; seat++)
        sheet.raced[seat] = cars[seat];
    classify(&sheet);
    return sheet;
}

static const classify_raced ten_laps[] = {
    {FINISHED, .laps = 10, .total_us = 100000000, .penalty_ms = 5000, .grid = 1},
    {FINISHED, .laps = 10, .total_us = 104999999, .grid = 6},
    {FINISHED, .laps = 10, .total_us = 105000000, .grid = 2},
    {RETIRED, .laps = 8, .total_us = 80000000, .best_lap_ms = 9000, .grid = 3},
    {FINISHED, .laps = 7, .total_us = 106000000, .best_lap_ms = 14000, .grid = 4},
    {RETIRED, .laps = 9, .total_us = 90000000, .best_lap_ms = 9500, .grid = 5},
};

START_TEST(laps_come_first_then_penalised_time_then_the_grid)
{
    classify_sheet sheet =
        classified((session_rules){.edition = CLASSIFY_EDITION, .laps = 10}, ten_laps, 6);
    ck_assert_mem_eq(sheet.order, ((uint8_t[]){1, 0, 2, 5, 4, 3}), 6);
    ck_assert(sheet.places[5].classified && !sheet.places[3].classified);
    ck_assert(sheet.places[5].fastest_lap && sheet.places[4].laps_down == 3);
}
END_TEST

START_TEST(a_race_of_the_first_edition_keeps_its_order)
{
    classify_sheet sheet =
        classified((session_rules){.edition = CLASSIFY_FIRST_EDITION, .laps = 10}, ten_laps, 6);
    ck_assert_mem_eq(sheet.order, ((uint8_t[]){1, 0, 2, 5, 3, 4}), 6);
    ck_assert(!sheet.places[5].classified && sheet.places[3].fastest_lap);
}
END_TEST

START_TEST(a_race_by_time_measures_a_retirement_against_the_winner_or_else_the_clock)
{
    const session_rules rules = {.edition = CLASSIFY_EDITION, .duration_s = 100};
    classify_sheet won = classified(rules, ten_laps, 6);
    ck_assert(won.places[5].classified && !won.places[3].classified);
    const classify_raced cut_short[] = {{RETIRED, .laps = 9, .total_us = 89999999},
                                        {RETIRED, .laps = 8, .total_us = 90000000}};
    classify_sheet sheet = classified(rules, cut_short, 2);
    ck_assert(!sheet.places[0].classified && sheet.places[1].classified);
}
END_TEST

START_TEST(the_largest_penalty_cannot_wrap_into_a_win)
{
    const classify_raced cars[] = {{FINISHED, .laps = 1, .total_us = 1, .penalty_ms = UINT32_MAX},
                                   {FINISHED, .laps = 1, .total_us = 90000000}};
    ck_assert_uint_eq(classified((session_rules){.edition = CLASSIFY_EDITION}, cars, 2).order[0],
                      1);
}
END_TEST

START_TEST(race_time_is_exact_for_a_day)
{
    for (uint32_t ticks = 0; ticks < 60 * 86400; ticks += 99991)
        for (uint32_t fraction = 0; fraction <= 4096; fraction += 1024)
            ck_assert_uint_eq(classify_time_us(ticks, fraction),
                              ((uint64_t)ticks * 4096 + fraction) * 1000000 / (60 * 4096));
}
END_TEST

START_TEST(the_trail_times_any_distance_across_the_wrap_and_forgets_a_stop)
{
    enum { STEP_M_Q8 = 10 * 256 }; /* 40 m/s */
    static leader_trail trail;
    uint32_t at_m_q8 = 0U - 1500 * STEP_M_Q8;
    for (int step = 0; step < 2000; step++, at_m_q8 += STEP_M_Q8)
        trail_mark(&trail, at_m_q8, at_m_q8 + STEP_M_Q8);
    for (int step = 0; step < 20; step++)
        trail_mark(&trail, at_m_q8, at_m_q8);
    for (uint32_t behind_m = 0; behind_m < 10000; behind_m += 7)
        ck_assert_uint_eq(trail_lag_us(&trail, at_m_q8 - behind_m * 256), behind_m * 25000);
    /* Its 1,023 steps reach back 10,230 m, and the 300 m before them count at 30 m/s. */
    ck_assert_uint_eq(trail_lag_us(&trail, at_m_q8 - 10530 * 256), 1023 * 250000 + 10000000);
}
END_TEST

SUITE(rules, laps_come_first_then_penalised_time_then_the_grid,
      a_race_of_the_first_edition_keeps_its_order,
      a_race_by_time_measures_a_retirement_against_the_winner_or_else_the_clock,
      the_largest_penalty_cannot_wrap_into_a_win, race_time_is_exact_for_a_day,
      the_trail_times_any_distance_across_the_wrap_and_forgets_a_stop)
