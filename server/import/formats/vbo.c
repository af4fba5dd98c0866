/* Racelogic's VBO logs, which lap timers write too: [sections] of text, with positions in minutes
 * of arc, north and west. */
#include "server/import/formats/formats.h"
#include "server/import/formats/word.h"

#include <string.h>
#include <strings.h>

#define SNIFFED_BYTES 65536
#define MINUTES_PER_DEGREE 60

typedef enum { SECTION_OTHER, SECTION_HEADER, SECTION_COLUMNS, SECTION_DATA } section;
enum { CHANNELS = LINE_HEIGHT + 1 }; /* In line_field's order. */

typedef struct {
    const char *at, *end;
} span;

typedef struct {
    import_source *source;
    const complaint *to;
    section current;
    int columns[CHANNELS], column_count; /* Counted from 1, so that 0 is "none". */
    int row_width;                       /* Of the first row. */
    size_t line, short_line;
} vbo;

static span next_value(span *rest)
{
    while (rest->at < rest->end && strchr(" \t", *rest->at))
        rest->at++;
    span value = {rest->at, rest->at};
    while (value.end < rest->end && !strchr(" \t", *value.end))
        value.end++;
    rest->at = value.end;
    return value;
}

static word word_in(span text)
{
    char copy[WORD_BYTES] = "";
    memcpy(copy, text.at, (size_t)fmin((double)(text.end - text.at), WORD_BYTES - 1));
    return word_of(copy);
}

static span next_line(span *rest)
{
    span text = {rest->at, rest->at};
    while (text.end < rest->end && *text.end != '\n' && *text.end != '\r')
        text.end++;
    const bool is_pair = rest->end - text.end >= 2 && memcmp(text.end, "\r\n", 2) == 0;
    rest->at = text.end + (text.end < rest->end) + is_pair;
    return text;
}

/* False if the line does not open a section. */
static bool read_section(span text, section *opened)
{
    if (text.at == text.end || *text.at != '[')
        return false;
    const word name = word_in(text);
    *opened = word_is(&name, " header ")        ? SECTION_HEADER
              : word_is(&name, " columnnames ") ? SECTION_COLUMNS
              : word_is(&name, " data ")        ? SECTION_DATA
                                                : SECTION_OTHER;
    return true;
}

bool format_is_vbo(const char *text, size_t bytes)
{
    section opened = SECTION_OTHER;
    for (span rest = {text, text + (bytes < SNIFFED_BYTES ? bytes : SNIFFED_BYTES)};
         rest.at < rest.end;)
        if (read_section(next_line(&rest), &opened) &&
            (opened == SECTION_HEADER || opened == SECTION_COLUMNS))
            return true;
    return false;
}

static void add_column(vbo *self, span text)
{
    static const char *const names[CHANNELS] = {" long lon longitude ", " lat latitude ",
                                                " height heightm alt altitude "};
    const word name = word_in(text);
    self->column_count++;
    for (int channel = 0; channel < CHANNELS; channel++)
        if (!self->columns[channel] && word_is(&name, names[channel]))
            self->columns[channel] = self->column_count;
}

static bool read_row(vbo *self, span rest)
{
    if (!self->columns[LINE_X] || !self->columns[LINE_Z])
        return complain(self->to, self->line, "the VBO has no columns named lat and long");
    if (self->short_line)
        return complain(self->to, self->short_line, "this row has too few values");
    span values[CHANNELS] = {0};
    int width = 0;
    for (span value = next_value(&rest); value.at < value.end; value = next_value(&rest)) {
        width++;
        for (int channel = 0; channel < CHANNELS; channel++)
            if (self->columns[channel] == width)
                values[channel] = value;
    }
    if (!self->row_width)
        self->row_width = (int)fmin(width, self->column_count);
    /* A logger that loses its power stops in the middle of a row, but only of its last. */
    if (width < self->row_width || !values[LINE_X].at || !values[LINE_Z].at) {
        self->short_line = self->line;
        return true;
    }
    line_point point = line_blank_point(self->line);
    for (int channel = 0; channel < CHANNELS - self->source->options.is_flat; channel++) {
        const size_t bytes =
            values[channel].at ? (size_t)(values[channel].end - values[channel].at) : 0;
        if (bytes && !number_read(values[channel].at, bytes, &point.at[channel], NULL))
            return complain(self->to, self->line, "\"%.*s\" in column %d is not a number",
                            (int)fmin((double)bytes, 40), values[channel].at,
                            self->columns[channel]);
    }
    point.at[LINE_X] /= -MINUTES_PER_DEGREE;
    point.at[LINE_Z] /= MINUTES_PER_DEGREE;
    return source_add(self->source, point, self->to);
}

static bool read_line(vbo *self, span text)
{
    span rest = text, value = next_value(&rest);
    if (read_section(text, &self->current)) {
        /* The header names the channels too, but the column names are the better guide. */
        if (self->current == SECTION_HEADER || self->current == SECTION_COLUMNS) {
            memset(self->columns, 0, sizeof self->columns);
            self->column_count = 0;
        }
    } else if (value.at < value.end && self->current == SECTION_DATA) {
        return read_row(self, text);
    } else if (value.at < value.end && self->current == SECTION_HEADER) {
        add_column(self, text);
    } else {
        for (; self->current == SECTION_COLUMNS && value.at < value.end; value = next_value(&rest))
            add_column(self, value);
    }
    return true;
}

bool format_read_vbo(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    vbo self = {.source = source, .to = to};
    source->in_degrees = true;
    for (span rest = {text, text + bytes}; rest.at < rest.end;) {
        self.line++;
        if (!read_line(&self, next_line(&rest)))
            return false;
    }
    if (self.short_line)
        note_add(source->left_out, "a last row that is cut short (line %zu)", self.short_line);
    return source->points.count > 0 || complain(to, 0, "the VBO has no rows under [data]");
}
