/* Numbers as people and spreadsheets write them. */
#include "server/import/source.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_MAX_BYTES 64

static size_t starts_with(const char *text, const char *end, const char *prefix)
{
    size_t bytes = strlen(prefix);
    return (size_t)(end - text) >= bytes && memcmp(text, prefix, bytes) == 0 ? bytes : 0;
}

/* The size of the space at `text`, counting the no-break ones. */
static size_t space_bytes(const char *text, const char *end)
{
    if (isspace((unsigned char)*text))
        return 1;
    if ((unsigned char)*text < 0x80)
        return 0;
    return starts_with(text, end, "\u00a0") + starts_with(text, end, "\u202f");
}

static bool three_digits_follow(const char *text, const char *end)
{
    const char *digit = text;
    while (digit < end && isdigit((unsigned char)*digit))
        digit++;
    return digit - text == 3;
}

/* The last point or comma, unless it is repeated, which makes it a thousands separator. */
static const char *find_decimal_mark(const char *text, const char *end)
{
    const char *mark = NULL;
    for (const char *at = text; at < end; at++)
        if (*at == '.' || *at == ',')
            mark = at;
    return mark && !memchr(text, *mark, (size_t)(mark - text)) ? mark : NULL;
}

bool number_read(const char *text, size_t bytes, double *value, char *mark)
{
    if (bytes >= NUMBER_MAX_BYTES)
        return false;
    const char *end = text + bytes, *decimal = find_decimal_mark(text, end);
    char plain[NUMBER_MAX_BYTES], *out = plain;
    bool ended = false;
    for (const char *at = text; at < end;) {
        size_t space = space_bytes(at, end);
        if (space || (at != decimal && (*at == '.' || *at == ',' || *at == '\''))) {
            at += space ? space : 1;
            bool groups = out > plain && isdigit((unsigned char)out[-1]) &&
                          (!decimal || at <= decimal) && three_digits_follow(at, end);
            if (!groups && !space)
                return false;
            ended |= !groups && out > plain;
            continue;
        }
        size_t minus = starts_with(at, end, "\u2212");
        if (ended || !(minus || at == decimal || (*at && strchr("0123456789+-eE", *at))))
            return false;
        *out++ = (char)(minus ? '-' : at == decimal ? '.' : *at);
        at += minus ? minus : 1;
    }
    *out = '\0';
    char *stop;
    *value = strtod(plain, &stop);
    if (mark)
        *mark = (char)(decimal ? *decimal : 0);
    return stop == out && out > plain && out[-1] != '.' && isfinite(*value);
}
