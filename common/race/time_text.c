#include "common/race/time_text.h"

/* Writes `digits` digits or more, and returns the end. */
static char *put_number(char *text, uint32_t value, unsigned digits)
{
    unsigned count = 1;
    for (uint32_t rest = value / 10; rest > 0 || count < digits; rest /= 10)
        count++;
    for (unsigned i = count; i-- > 0; value /= 10)
        text[i] = (char)('0' + value % 10);
    return text + count;
}

void time_text(uint32_t time_ms, time_style style, char text[TIME_TEXT_SIZE])
{
    uint32_t seconds = time_ms / 1000;
    uint32_t hours = style == TIME_SHORTEST ? seconds / 3600 : 0;
    uint32_t minutes = seconds / 60 - hours * 60;
    char *end = text;
    if (hours) {
        end = put_number(end, hours, 1);
        *end++ = ':';
    }
    if (hours || minutes || style == TIME_MINUTES) {
        end = put_number(end, minutes, hours ? 2 : 1);
        *end++ = ':';
    }
    end = put_number(end, seconds % 60, end == text ? 1 : 2);
    *end++ = '.';
    *put_number(end, time_ms % 1000, 3) = '\0';
}
