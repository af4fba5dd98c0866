#include "common/race/classify.h"

#include "tests/support/suite.h"

START_TEST(laps_come_first_then_penalised_time_then_the_grid)
{
    const classify_entry entries[] = {
        {.laps = 5, .total_us = 100000000, .penalty_ms = 5000, .grid = 1},
        {.laps = 5, .total_us = 104999999, .grid = 6},
        {.laps = 5, .total_us = 105000000, .grid = 2},
        {.laps = 4, .total_us = 90000000, .grid = 3, .status = CLASSIFY_RETIRED},
        {.laps = 5, .total_us = 99000000, .grid = 4, .status = CLASSIFY_DISQUALIFIED},
        {.laps = 0, .grid = 5, .status = CLASSIFY_RETIRED},
    };
    uint8_t order[6];
    classify_race(entries, 6, order);
    ck_assert_mem_eq(order, ((uint8_t[]){1, 0, 2, 3, 5, 4}), 6);
}
END_TEST

START_TEST(the_largest_penalty_cannot_wrap_into_a_win)
{
    const classify_entry entries[] = {{.laps = 1, .total_us = 1000, .penalty_ms = UINT32_MAX},
                                      {.laps = 1, .total_us = 90000000}};
    uint8_t order[2];
    classify_race(entries, 2, order);
    ck_assert_uint_eq(order[0], 1);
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

SUITE(classify, laps_come_first_then_penalised_time_then_the_grid,
      the_largest_penalty_cannot_wrap_into_a_win, race_time_is_exact_for_a_day)
