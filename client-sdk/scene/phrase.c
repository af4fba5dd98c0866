#include "client-sdk/scene/phrase.h"

#include "common/math/fixed.h"

void phrase_text(phrase *out, const char *text)
{
    char *end = out->end;
    for (const char *last = out->last; *text && end < last;)
        *end++ = *text++;
    *end = '\0';
    out->end = end;
}

static void put_digits(phrase *out, uint32_t number, int at_least)
{
    char digits[11], *first = digits + sizeof digits - 1;
    *first = '\0';
    for (; number || at_least > 0; number /= 10, at_least--)
        *--first = (char)('0' + number % 10);
    phrase_text(out, first);
}

void phrase_number(phrase *out, uint32_t number)
{
    put_digits(out, number, 1);
}

void phrase_time(phrase *out, uint32_t time_ms)
{
    char text[CHICANE_TIME_BYTES];
    if (time_ms)
        chicane_format_time(time_ms, text);
    phrase_text(out, time_ms ? text : "-:--.---");
}

void phrase_seconds(phrase *out, uint32_t time_ms, int decimals)
{
    uint32_t part_ms = time_ms % 1000;
    phrase_number(out, time_ms / 1000);
    phrase_text(out, ".");
    put_digits(out,
               decimals == 1   ? part_ms / 100
               : decimals == 2 ? part_ms / 10
                               : part_ms,
               decimals);
}

void phrase_gap(phrase *out, int32_t gap_ms, int decimals)
{
    phrase_text(out, gap_ms < 0 ? "-" : "+");
    phrase_seconds(out, fixed_magnitude(gap_ms), decimals);
}

void phrase_countdown(phrase *out, uint32_t time_ms)
{
    uint32_t seconds = (time_ms + 999) / 1000;
    phrase_number(out, seconds / 60);
    phrase_text(out, ":");
    put_digits(out, seconds % 60, 2);
}
