#include "server/import/formats/formats.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *data, size_t bytes, const char *sign)
{
    return bytes >= strlen(sign) && memcmp(data, sign, strlen(sign)) == 0;
}

/* `encoding` is NULL unless a byte-order mark gave it, which outranks what XML declares. */
static bool read_text(import_source *source, const char *text, size_t bytes, const char *encoding,
                      const complaint *to)
{
    const char *foreign = foreign_by_content(text, bytes);
    if (foreign)
        return foreign_refuse(to, foreign);
    size_t first = 0;
    while (first < bytes && text[first] && strchr(" \t\r\n", text[first]))
        first++;
    if (first == bytes)
        return complain(to, 0, "the file is empty");
    if (text[first] == '<')
        return format_read_xml(source, text, bytes, encoding, to);
    if (memchr(text, '\0', bytes)) {
        foreign = foreign_by_extension(source->path);
        return foreign_refuse(to, foreign ? foreign : "not a text file");
    }
    if (format_is_vbo(text, bytes))
        return format_read_vbo(source, text, bytes, to);
    /* The extension only gets a damaged file the right message. */
    const char *dot = strrchr(basename(source->path), '.');
    if (text[first] == '{' || (dot && strcasestr(dot, "json")))
        return format_read_geojson(source, text, bytes, to);
    return format_read_csv(source, text, bytes, to);
}

/* What Windows calls "Unicode text". */
static bool read_utf16(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return complain(to, 0, "cannot read UTF-16: %s", strerror(errno));
    size_t room = bytes / 2 * 3;
    char *utf8 = line_allocate((ptrdiff_t)room, 1), *in = (char *)text, *out = utf8;
    bool read = iconv(converter, &in, &bytes, &out, &room) == (size_t)-1
                    ? complain(to, 0, "the file's UTF-16 is damaged")
                    : read_text(source, utf8, (size_t)(out - utf8), "UTF-8", to);
    iconv_close(converter);
    free(utf8);
    return read;
}

bool format_read_any(import_source *source, const char *data, size_t bytes, const complaint *to)
{
    if (bytes > IMPORT_MAX_FILE_BYTES)
        return complain(to, 0, "larger than the limit of %d MB", IMPORT_MAX_FILE_BYTES >> 20);
    if (starts_with(data, bytes, "PK\3\4"))
        return format_read_kmz(source, data, bytes, to);
    if (starts_with(data, bytes, "\xFF\xFE") || starts_with(data, bytes, "\xFE\xFF"))
        return read_utf16(source, data, bytes, to);
    if (starts_with(data, bytes, "\xEF\xBB\xBF"))
        return read_text(source, data + 3, bytes - 3, "UTF-8", to);
    return read_text(source, data, bytes, NULL, to);
}
