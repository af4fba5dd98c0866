#include "server/core/base/utc.h"

#include <stdio.h>

enum { DAY_S = 86400, DAYS_IN_400_YEARS = 146097 };

static int days_in_year(int year)
{
    return 365 + (year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

static int days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month] + (month == 1 && days_in_year(year) == 366);
}

const char *utc_text(int64_t unix_s, char text[UTC_TEXT_SIZE])
{
    int year = 1970 + (int)(unix_s / DAY_S / DAYS_IN_400_YEARS * 400), month = 0;
    int day = (int)(unix_s / DAY_S % DAYS_IN_400_YEARS), second = (int)(unix_s % DAY_S);
    while (day >= days_in_year(year))
        day -= days_in_year(year++);
    while (day >= days_in_month(year, month))
        day -= days_in_month(year, month++);
    snprintf(text, UTC_TEXT_SIZE, "%04d-%02d-%02dT%02d:%02d:%02dZ", year, month + 1, day + 1,
             second / 3600, second / 60 % 60, second % 60);
    return text;
}
