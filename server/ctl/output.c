/* Rows as a table, JSON or CSV. */
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "server/core/base/names.h"
#include "server/ctl/ctl.h"
#include "server/ctl/table.h"

#define JSON_STYLE (JSON_ENCODE_ANY | JSON_REAL_PRECISION(10))

struct ctl_rows {
    ctl_format format;
    json_t *columns;
    table *held; /* NULL until a table has a row. */
    size_t count;
};

/* A spreadsheet would run text that starts with one of these; after an apostrophe it stays text. */
static bool looks_like_formula(const char *text)
{
    static const char *const starts[] = {"=",      "+",      "-",      "@",
                                         "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " ");
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static void print_csv_cell(const json_t *value)
{
    if (json_is_integer(value))
        printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value))
        json_dumpf(value, stdout, JSON_STYLE);
    if (json_is_boolean(value))
        putchar(json_is_true(value) ? '1' : '0');
    if (!json_is_string(value))
        return;
    char guarded[PATH_MAX] = "'";
    text_copy_printable(guarded + 1, sizeof guarded - 1, json_string_value(value));
    const char *text = looks_like_formula(guarded + 1) ? guarded : guarded + 1;
    /* Some spreadsheets split at semicolons. */
    if (strpbrk(text, ",;\""))
        csv_fwrite(stdout, text, strlen(text));
    else
        fputs(text, stdout);
}

/* With no row, the heading. */
static void print_csv_line(const json_t *columns, const json_t *row)
{
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *key = json_array_get(columns, i);
        if (i)
            putchar(',');
        print_csv_cell(row ? json_object_get(row, json_string_value(key)) : key);
    }
    if (json_array_size(columns))
        putchar('\n');
}

ctl_rows *ctl_rows_begin(const ctl *self)
{
    ctl_rows *rows = malloc(sizeof *rows);
    if (!rows)
        exit(ctl_fail("out of memory"));
    *rows = (ctl_rows){self->format, json_array(), NULL, 0};
    return rows;
}

json_t *ctl_rows_columns(ctl_rows *rows)
{
    return rows->columns;
}

bool ctl_rows_add(void *context, json_t *row)
{
    ctl_rows *rows = context;
    if (!json_array_size(rows->columns))
        for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at))
            json_array_append_new(rows->columns, json_string(json_object_iter_key(at)));
    if (rows->format == CTL_JSON) {
        fputs(rows->count ? ",\n" : "[\n", stdout);
        json_dumpf(row, stdout, JSON_STYLE);
    } else if (rows->format == CTL_CSV) {
        if (!rows->count)
            print_csv_line(rows->columns, NULL);
        print_csv_line(rows->columns, row);
    } else {
        if (!rows->held)
            rows->held = table_begin(rows->columns);
        table_add(rows->held, row);
    }
    rows->count++;
    return !ferror(stdout);
}

void ctl_rows_drop(ctl_rows *rows)
{
    json_decref(rows->columns);
    table_free(rows->held);
    free(rows);
}

int ctl_rows_end(ctl_rows *rows)
{
    if (rows->format == CTL_JSON)
        puts(rows->count ? "\n]" : "[]");
    else if (rows->format == CTL_CSV && !rows->count)
        print_csv_line(rows->columns, NULL);
    else if (rows->format == CTL_TABLE && rows->count)
        table_print(rows->held, stdout);
    else if (rows->format == CTL_TABLE)
        puts("None.");
    ctl_rows_drop(rows);
    return CTL_OK;
}

int ctl_print(const ctl *self, json_t *data)
{
    if (!data)
        return ctl_fail("there is text here that is not UTF-8, or memory ran out");
    if (json_is_object(data) && self->format == CTL_JSON) {
        json_dumpf(data, stdout, JSON_STYLE | JSON_INDENT(2));
        putchar('\n');
    } else if (json_is_object(data) && self->format == CTL_TABLE) {
        table_print_object(stdout, data);
    } else {
        ctl_rows *rows = ctl_rows_begin(self);
        if (json_is_object(data))
            ctl_rows_add(rows, data);
        for (size_t i = 0; i < json_array_size(data); i++)
            ctl_rows_add(rows, json_array_get(data, i));
        ctl_rows_end(rows);
    }
    json_decref(data);
    return CTL_OK;
}
