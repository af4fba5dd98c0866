#include "server/ctl/table.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "common/race/time_text.h"
#include "server/core/base/memory.h"
#include "server/core/base/names.h"
#include "server/ctl/columns.h"

enum { CELL_SIZE = 1024, MAX_COLUMNS = 64, GAP = 2 };

static bool is_time(column_kind kind)
{
    return kind == COLUMN_TIME || kind == COLUMN_ADDED_TIME;
}

static void format_time(char cell[CELL_SIZE], column_kind kind, long long time_ms)
{
    char text[TIME_TEXT_SIZE] = "-";
    if (time_ms)
        time_text((uint32_t)llabs(time_ms), TIME_SHORTEST, text);
    bool has_plus = time_ms > 0 && kind == COLUMN_ADDED_TIME;
    snprintf(cell, CELL_SIZE, "%s%s", time_ms < 0 ? "-" : has_plus ? "+" : "", text);
}

static void format_cell(char cell[CELL_SIZE], column_kind kind, const json_t *value)
{
    json_int_t number = json_integer_value(value);
    if (json_is_string(value))
        text_copy_printable(cell, CELL_SIZE, json_string_value(value));
    else if (json_is_boolean(value) || (json_is_integer(value) && kind == COLUMN_FLAG))
        snprintf(cell, CELL_SIZE, "%s", json_is_true(value) || number ? "yes" : "no");
    else if (json_is_integer(value) && is_time(kind))
        format_time(cell, kind, number);
    else if (json_is_integer(value))
        snprintf(cell, CELL_SIZE, "%" JSON_INTEGER_FORMAT, number);
    else if (json_is_real(value))
        snprintf(cell, CELL_SIZE, "%.6g", json_real_value(value));
    else
        snprintf(cell, CELL_SIZE, "-");
}

/* "best_lap_ms" reads "best lap", since its cells are written as times. */
static void format_label(char cell[CELL_SIZE], const char *key, bool capitals)
{
    text_copy_printable(cell, CELL_SIZE, key);
    if (is_time(column_kind_of(key)))
        cell[strlen(cell) - strlen("_ms")] = '\0';
    for (char *at = cell; *at; at++)
        *at = (char)(*at == '_' ? ' ' : capitals ? toupper((unsigned char)*at) : *at);
}

static int width_of(const char *text)
{
    int width = 0;
    utf8proc_int32_t character;
    utf8proc_ssize_t step;
    for (; *text && (step = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &character)) > 0;
         text += step)
        width += utf8proc_charwidth(character);
    return width;
}

typedef struct {
    const char *key;
    column_kind kind;
    int width;
    bool is_number;
} column;

struct table {
    column columns[MAX_COLUMNS];
    size_t column_count;
    FILE *cells; /* Row by row from the heading on, each cell with its NUL. */
    char *text;
    size_t text_bytes;
};

static void add_cell(table *self, column *under, const char *cell)
{
    int width = width_of(cell);
    under->width = width > under->width ? width : under->width;
    fwrite(cell, 1, strlen(cell) + 1, self->cells);
}

table *table_begin(const json_t *columns)
{
    table *self = memory_zeroed(sizeof *self);
    self->cells = memory_or_abort(open_memstream(&self->text, &self->text_bytes));
    for (size_t i = 0; i < json_array_size(columns) && i < MAX_COLUMNS; i++) {
        const char *key = json_string_value(json_array_get(columns, i));
        char label[CELL_SIZE];
        format_label(label, key, true);
        self->columns[self->column_count++] = (column){.key = key, .kind = column_kind_of(key)};
        add_cell(self, &self->columns[i], label);
    }
    return self;
}

void table_add(table *self, const json_t *row)
{
    for (column *one = self->columns; one < self->columns + self->column_count; one++) {
        const json_t *value = json_object_get(row, one->key);
        char cell[CELL_SIZE];
        format_cell(cell, one->kind, value);
        add_cell(self, one, cell);
        one->is_number |= json_is_number(value) && one->kind != COLUMN_FLAG;
    }
}

/* Spaces are written only once text follows them. */
void table_print(table *self, FILE *out)
{
    fflush(self->cells);
    for (const char *cell = self->text; cell < self->text + self->text_bytes; fputc('\n', out)) {
        int spaces = 0;
        for (const column *one = self->columns; one < self->columns + self->column_count; one++) {
            int padding = one->width - width_of(cell);
            spaces += one->is_number ? padding : 0;
            for (; cell[0] && spaces > 0; spaces--)
                putc_unlocked(' ', out);
            fputs(cell, out);
            spaces += GAP + (one->is_number ? 0 : padding);
            cell += strlen(cell) + 1;
        }
    }
}

void table_free(table *self)
{
    if (!self)
        return;
    fclose(self->cells);
    free(self->text);
    free(self);
}

void table_print_object(FILE *out, json_t *object)
{
    const char *key;
    json_t *value;
    char label[CELL_SIZE], cell[CELL_SIZE];
    int widest = 0;
    json_object_foreach(object, key, value)
    {
        format_label(label, key, false);
        widest = width_of(label) > widest ? width_of(label) : widest;
    }
    json_object_foreach(object, key, value)
    {
        format_label(label, key, false);
        format_cell(cell, column_kind_of(key), value);
        fprintf(out, "%-*s%s\n", widest + GAP, label, cell);
    }
}

json_t *table_columns(const char *names)
{
    json_t *columns = json_array();
    while (*names) {
        size_t length = strcspn(names, " ");
        json_array_append_new(columns, json_stringn(names, length));
        names += length + (names[length] == ' ');
    }
    return columns;
}
