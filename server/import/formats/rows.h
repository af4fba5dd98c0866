/* Splits delimited text into rows of cells, whatever its separator. */
#ifndef SERVER_IMPORT_FORMATS_ROWS_H
#define SERVER_IMPORT_FORMATS_ROWS_H

#include <stdbool.h>
#include <stddef.h>

#define ROW_MAX_CELLS 256 /* Later ones are dropped. */
#define ROW_CELL_BYTES 64

typedef struct {
    char cells[ROW_MAX_CELLS][ROW_CELL_BYTES];
    int count; /* Up to the last cell that is not empty. */
    int cursor;
    size_t line;
    bool is_comment;
} row;

/* Returns false to stop. */
typedef bool row_visitor(void *context, const row *cells);

char rows_separator(const char *text, size_t bytes);

/* Visits each row that is not empty. A quotation mark that does not enclose a cell is just text.
 * Returns 0, or the line of a quoted cell that holds further lines which look like rows. */
size_t rows_visit(const char *text, size_t bytes, char separator, row_visitor *visit,
                  void *context);

bool row_cell_is_number(const char *cell);
int row_count_numbers(const row *cells);

#endif
