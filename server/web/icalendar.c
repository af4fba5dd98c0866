#include "server/web/icalendar.h"

#include <string.h>

enum { LINE_BYTES = 75 };

/* A fold never falls within a character or an escape. */
static void write_piece(FILE *out, size_t *used, const char *piece, size_t bytes)
{
    if (*used + bytes > LINE_BYTES) {
        fputs("\r\n ", out);
        *used = 1;
    }
    *used += fwrite(piece, 1, bytes, out);
}

void icalendar_text(FILE *out, const char *name, const char *text)
{
    size_t used = (size_t)fprintf(out, "%s:", name);
    for (size_t bytes; *text; text += bytes) {
        bytes = 1;
        while ((text[bytes] & 0xC0) == 0x80)
            bytes++;
        if (strchr("\\;,\n", *text))
            write_piece(out, &used, (char[]){'\\', (char)(*text == '\n' ? 'n' : *text)}, 2);
        else if ((unsigned char)*text >= ' ' && *text != 0x7F)
            write_piece(out, &used, text, bytes);
    }
    fputs("\r\n", out);
}

void icalendar_time(FILE *out, const char *name, const char *utc)
{
    fprintf(out, "%s:", name);
    for (; *utc; utc++)
        if (*utc != '-' && *utc != ':')
            fputc(*utc, out);
    fputs("\r\n", out);
}
