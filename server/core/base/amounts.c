#include "server/core/base/amounts.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define LAPS 0
#define NO_UNIT (-1)

static int32_t unit_seconds(const char *unit, size_t length)
{
    static const struct {
        const char *spellings[5];
        int32_t seconds;
    } units[] = {
        {{"s", "sec", "secs", "second", "seconds"}, 1},
        {{"m", "min", "mins", "minute", "minutes"}, 60},
        {{"h", "hr", "hrs", "hour", "hours"}, 3600},
        {{"d", "day", "days"}, 86400},
        {{"w", "week", "weeks"}, 7 * 86400},
        {{"lap", "laps"}, LAPS},
    };
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        for (size_t j = 0; j < 5 && units[i].spellings[j]; j++)
            if (strlen(units[i].spellings[j]) == length &&
                strncasecmp(units[i].spellings[j], unit, length) == 0)
                return units[i].seconds;
    return NO_UNIT;
}

/* At most seven digits and two decimals: "1.500" could be a thousand and five hundred. */
static bool read_hundredths(const char **text, uint64_t *hundredths)
{
    const char *at = *text;
    uint64_t value = 0;
    for (; isdigit((unsigned char)*at) && at - *text < 7; at++)
        value = value * 10 + (uint64_t)(*at - '0') * 100;
    if (at == *text)
        return false;
    if (*at == '.' && isdigit((unsigned char)at[1])) {
        value += (uint64_t)(at[1] - '0') * 10;
        at += 2;
        if (isdigit((unsigned char)*at))
            value += (uint64_t)(*at++ - '0');
    }
    *text = at;
    *hundredths = value;
    return true;
}

bool amount_parse(const char *text, amount *parsed)
{
    *parsed = (amount){0};
    if (strcmp(text, "0") == 0)
        return true;
    do {
        uint64_t hundredths;
        if (!read_hundredths(&text, &hundredths))
            return false;
        text += strspn(text, " \t");
        size_t length = 0;
        while (isalpha((unsigned char)text[length]))
            length++;
        int32_t seconds = unit_seconds(text, length);
        if (seconds == NO_UNIT)
            return false;
        uint32_t *sum = seconds == LAPS ? &parsed->laps : &parsed->seconds;
        hundredths *= seconds == LAPS ? 1 : (uint64_t)seconds;
        if (hundredths % 100 != 0 || *sum + hundredths / 100 > INT32_MAX)
            return false;
        *sum += (uint32_t)(hundredths / 100);
        text += length + strspn(text + length, " \t");
    } while (*text);
    return true;
}
