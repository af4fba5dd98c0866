#include "server/core/base/utc.h"

#include <time.h>

#include "tests/unit/league/rig.h"

START_TEST(a_time_is_written_as_the_c_library_writes_it)
{
    char text[UTC_TEXT_SIZE], wanted[UTC_TEXT_SIZE];
    ck_assert_str_eq(utc_text(951868799, text), "2000-02-29T23:59:59Z");
    ck_assert_str_eq(utc_text(4107542400, text), "2100-03-01T00:00:00Z");
    /* Up to the year 2920, by a step that is no whole number of days. */
    for (time_t when = 0; when < 30000000000; when += 9999991) {
        struct tm parts;
        strftime(wanted, sizeof wanted, "%FT%TZ", gmtime_r(&when, &parts));
        ck_assert_str_eq(utc_text(when, text), wanted);
    }
}
END_TEST

SUITE(utc, a_time_is_written_as_the_c_library_writes_it)
