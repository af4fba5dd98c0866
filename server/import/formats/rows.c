#include "server/import/formats/rows.h"

#include "server/import/source.h"

#include <csv.h>
#include <string.h>

#define SNIFFED_BYTES 16384

typedef struct {
    row current;
    row_visitor *visit;
    void *context;
    bool splits_at_spaces, stopped;
} splitter;

static void take_cell(void *text, size_t bytes, void *context)
{
    splitter *split = context;
    row *current = &split->current;
    if (current->cursor == ROW_MAX_CELLS)
        return;
    /* Spaces line columns up, and set a header off from its comment sign. */
    if (split->splits_at_spaces && (bytes == 0 || (bytes == 1 && *(char *)text == '#'))) {
        current->is_comment |= bytes == 1 && current->cursor == 0;
        return;
    }
    current->is_comment |= current->cursor == 0 && bytes > 0 && *(char *)text == '#';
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
    splitter *split = context;
    if (split->current.count > 0 && !split->stopped)
        split->stopped = !split->visit(split->context, &split->current);
    split->current.count = split->current.cursor = 0;
    split->current.is_comment = false;
}

static size_t split_rows(const char *text, size_t bytes, char separator, row_visitor *visit,
                         void *context)
{
    splitter split = {.visit = visit, .context = context, .splits_at_spaces = separator == ' '};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, 1 << 20);
    size_t line_number = 0;
    for (const char *end = text + bytes, *next = text; next < end && !split.stopped; text = next) {
        line_number++;
        if (split.current.cursor == 0 && !parser.quoted)
            split.current.line = line_number;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        next += end - next >= 2 && next[0] == '\r' && next[1] == '\n' ? 2 : next < end;
        csv_parse(&parser, text, (size_t)(next - text), take_cell, take_row, &split);
    }
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    bool is_whole = csv_fini(&parser, take_cell, take_row, &split) == 0;
    csv_free(&parser);
    return is_whole || split.stopped ? 0 : split.current.line;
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

/* The comma comes last and must win clearly, since it may be the decimal mark. */
static char find_separator(const char *text, size_t bytes)
{
    char best = ',';
    int best_rows = 0;
    for (const char *separator = "\t;| ,"; *separator; separator++) {
        int rows = 0;
        split_rows(text, bytes < SNIFFED_BYTES ? bytes : SNIFFED_BYTES, *separator,
                   count_point_rows, &rows);
        if (rows > 2 * best_rows) {
            best = *separator;
            best_rows = rows;
        }
    }
    return best;
}

size_t rows_visit(const char *text, size_t bytes, row_visitor *visit, void *context)
{
    return split_rows(text, bytes, find_separator(text, bytes), visit, context);
}
