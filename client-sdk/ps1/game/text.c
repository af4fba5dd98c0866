#include "client-sdk/ps1/game/text.h"

#include <chicane/types.h>
#include <stdarg.h>

static const char *decimal(uint32_t value, char digits[CHICANE_TIME_BYTES])
{
    char *first = digits + CHICANE_TIME_BYTES - 1;
    *first = '\0';
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) != 0);
    return first;
}

const char *text_format(text_line *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *next = line->text, *last = line->text + sizeof line->text - 1;
    for (; *format != '\0'; format++) {
        char digits[CHICANE_TIME_BYTES];
        const char *piece = digits;
        if (*format != '%')
            digits[0] = *format, digits[1] = '\0';
        else if (*++format == 's')
            piece = va_arg(arguments, const char *);
        else if (*format == 't')
            chicane_format_time(va_arg(arguments, uint32_t), digits);
        else
            piece = decimal(va_arg(arguments, uint32_t), digits);
        while (*piece != '\0' && next < last)
            *next++ = *piece++;
    }
    *next = '\0';
    va_end(arguments);
    return line->text;
}
