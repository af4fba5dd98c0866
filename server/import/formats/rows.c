#include "server/import/formats/rows.h"

#include "server/import/source.h"

#include <csv.h>
#include <string.h>

#define SNIFFED_BYTES 16384

typedef struct {
    struct csv_parser parser;
    row current;
    char separator;
    bool is_whole, is_literal, spans_lines, swallows_rows;
} splitter;

static const char *after_line(const char *text, const char *end)
{
    while (text < end && *text != '\n' && *text != '\r')
        text++;
    return text + (end - text >= 2 && text[0] == '\r' && text[1] == '\n' ? 2 : text < end);
}

/* Whether a later line of a cell has two numbers among its own separators. */
static bool holds_rows(const char *text, const char *end, char separator)
{
    for (text = after_line(text, end); text < end;) {
        const char *next = after_line(text, end);
        int numbers = 0;
        while (text < next) {
            const char *stop = text;
            while (stop < next && *stop != separator && *stop != '\n' && *stop != '\r')
                stop++;
            double value;
            numbers += number_read(text, (size_t)(stop - text), &value, NULL);
            text = stop + (stop < next);
        }
        if (numbers >= 2)
            return true;
    }
    return false;
}

static void take_cell(void *data, size_t bytes, void *context)
{
    splitter *split = context;
    row *current = &split->current;
    const char *text = data;
    if (split->is_literal && bytes >= 2 && text[0] == '"' && text[bytes - 1] == '"') {
        text++;
        bytes -= 2;
    }
    if (split->spans_lines && bytes > 0)
        split->swallows_rows |= holds_rows(text, text + bytes, split->separator);
    if (current->cursor == ROW_MAX_CELLS)
        return;
    /* Spaces line columns up, and set a header off from its comment sign. */
    if (split->separator == ' ' && (bytes == 0 || (bytes == 1 && *text == '#'))) {
        current->is_comment |= bytes == 1 && current->cursor == 0;
        return;
    }
    current->is_comment |= current->cursor == 0 && bytes > 0 && *text == '#';
    char *cell = current->cells[current->cursor++];
    size_t kept = bytes < ROW_CELL_BYTES ? bytes : ROW_CELL_BYTES - 1;
    if (kept > 0) {
        memcpy(cell, text, kept);
        current->count = current->cursor;
    }
    if (kept < bytes)
        cell[kept - 1] = '~'; /* What was cut short must not read as a number. */
    cell[kept] = '\0';
}

static void take_row(int terminator, void *context)
{
    (void)terminator;
    ((splitter *)context)->is_whole = true;
}

static void begin_row(splitter *split, bool is_literal)
{
    csv_set_opts(&split->parser, 0);
    csv_fini(&split->parser, NULL, NULL, NULL);
    csv_set_opts(&split->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_quote(&split->parser, is_literal ? '\0' : '"');
    split->current.count = split->current.cursor = 0;
    split->current.is_comment = split->is_whole = false;
    split->spans_lines = split->swallows_rows = false;
    split->is_literal = is_literal;
}

/* Feeds lines until the row ends, and returns how many; 0 if its quotation marks make no sense. A
 * comment never goes on to a second line. */
static size_t split_row(splitter *split, const char **text, const char *end, bool is_literal)
{
    begin_row(split, is_literal);
    const char *at = *text;
    size_t lines = 0;
    while (at < end && !split->is_whole) {
        const char *next = after_line(at, end);
        const size_t bytes = (size_t)(next - at) - (next - at >= 2 && next[-2] == '\r');
        split->spans_lines = lines++ > 0;
        if ((split->spans_lines && split->current.is_comment) ||
            csv_parse(&split->parser, at, bytes, take_cell, take_row, split) != bytes)
            return 0;
        at = next;
    }
    if (!split->is_whole && csv_fini(&split->parser, take_cell, take_row, split) != 0)
        return 0;
    *text = at;
    return lines;
}

size_t rows_visit(const char *text, size_t bytes, char separator, row_visitor *visit, void *context)
{
    splitter split = {.separator = separator, .current.line = 1};
    csv_init(&split.parser, 0);
    csv_set_delim(&split.parser, (unsigned char)separator);
    csv_set_blk_size(&split.parser, 1 << 20);
    for (const char *end = text + bytes; text < end;) {
        size_t lines = split_row(&split, &text, end, false);
        if (lines == 0)
            lines = split_row(&split, &text, end, true);
        if (lines == 0 || split.swallows_rows ||
            (split.current.count > 0 && !visit(context, &split.current)))
            break;
        split.current.line += lines;
    }
    csv_free(&split.parser);
    return split.swallows_rows ? split.current.line : 0;
}

bool row_cell_is_number(const char *cell)
{
    double value;
    return number_read(cell, strlen(cell), &value, NULL);
}

int row_count_numbers(const row *cells)
{
    int numbers = 0;
    for (int cell = 0; cell < cells->count; cell++)
        numbers += row_cell_is_number(cells->cells[cell]);
    return numbers;
}

static bool count_point_rows(void *context, const row *cells)
{
    *(int *)context += row_count_numbers(cells) >= 2;
    return true;
}

/* Chooses the separator that gives the most rows of numbers. The comma is tried last and must win
 * clearly, since it may be the decimal mark. */
char rows_separator(const char *text, size_t bytes)
{
    char best = ',';
    int best_rows = 0;
    for (const char *separator = "\t;| ,"; *separator; separator++) {
        int rows = 0;
        rows_visit(text, bytes < SNIFFED_BYTES ? bytes : SNIFFED_BYTES, *separator,
                   count_point_rows, &rows);
        if (rows > 2 * best_rows) {
            best = *separator;
            best_rows = rows;
        }
    }
    return best;
}
