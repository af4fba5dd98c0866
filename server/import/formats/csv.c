/* Centre lines in CSV. */
#include "server/import/formats/columns.h"
#include "server/import/formats/rows.h"
#include "server/import/source.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MAX_OTHER_ROWS 10000
#define MAX_DEGREES_ACROSS 1.0

typedef struct {
    int cell[COLUMN_KINDS]; /* Counted from 1, so that 0 is "none". */
    double scale[COLUMN_KINDS];
    int cell_count, repeated_cell;
} header;

typedef struct {
    import_source *source;
    const complaint *to;
    header columns;
    column_kind east, north, height; /* `east` is COLUMN_OTHER until there is a header. */
    size_t words_line;               /* The last row above the points that was not understood. */
    int words_count, other_rows;
    char decimal_mark;
    size_t decimal_mark_line;
    bool is_bare, failed;
} table;

static header read_header(const row *cells)
{
    header columns = {.cell_count = cells->count};
    for (int cell = 0; cell < cells->count; cell++) {
        double scale = 1;
        column_kind kind = column_named(cells->cells[cell], &scale);
        if (kind != COLUMN_OTHER && columns.cell[kind])
            columns.repeated_cell = cell + 1;
        columns.cell[kind] = cell + 1;
        columns.scale[kind] = scale;
    }
    return columns;
}

static bool names_a_position(const header *columns)
{
    const int *cell = columns->cell;
    return (cell[COLUMN_X] && (cell[COLUMN_Y] || cell[COLUMN_Z])) ||
           (cell[COLUMN_LONGITUDE] && cell[COLUMN_LATITUDE]);
}

static bool adopt_header(table *self, const header *columns, const row *cells)
{
    const int *cell = columns->cell;
    if (columns->repeated_cell)
        return complain(self->to, cells->line, "column \"%s\" repeats an earlier one",
                        cells->cells[columns->repeated_cell - 1]);
    if (cell[COLUMN_UNCLEAR])
        return complain(self->to, cells->line,
                        "column \"%s\" is not understood: use width_m, w_tr_left_m, w_tr_right_m, "
                        "runoff_m, runoff_left_m or runoff_right_m",
                        cells->cells[cell[COLUMN_UNCLEAR] - 1]);
    self->columns = *columns;
    self->source->in_degrees = cell[COLUMN_LONGITUDE] && cell[COLUMN_LATITUDE];
    self->east = self->source->in_degrees ? COLUMN_LONGITUDE : COLUMN_X;
    self->north = self->source->in_degrees ? COLUMN_LATITUDE : cell[COLUMN_Y] ? COLUMN_Y : COLUMN_Z;
    self->height = cell[COLUMN_HEIGHT] || self->north == COLUMN_Z ? COLUMN_HEIGHT : COLUMN_Z;
    return true;
}

static bool adopt_bare_columns(table *self, const row *cells)
{
    static const column_kind order[] = {COLUMN_X, COLUMN_Y, COLUMN_WIDTH_RIGHT, COLUMN_WIDTH_LEFT};
    if (self->words_count == cells->count)
        return complain(self->to, self->words_line,
                        "the header names neither x_m and y_m nor latitude and longitude");
    if (cells->count != 2 && cells->count != 4)
        return complain(self->to, cells->line,
                        "%d columns need a header, such as x_m,y_m,height_m; only 2 (x, y) or 4 "
                        "(x, y, right and left width) can go without",
                        cells->count);
    header columns = {.cell_count = cells->count};
    for (int cell = 0; cell < cells->count; cell++) {
        columns.cell[order[cell]] = cell + 1;
        columns.scale[order[cell]] = 1;
    }
    self->is_bare = true;
    return adopt_header(self, &columns, cells);
}

static const char *cell_of(const table *self, const row *cells, column_kind kind)
{
    int cell = self->columns.cell[kind];
    return cell && cell <= cells->count ? cells->cells[cell - 1] : "";
}

/* Leaves `value` alone if the cell is empty. */
static bool read_value(table *self, const row *cells, column_kind kind, double share, double *value)
{
    const char *cell = cell_of(self, cells, kind);
    char mark;
    if (!*cell)
        return true;
    if (!number_read(cell, strlen(cell), value, &mark))
        return complain(self->to, cells->line, "\"%s\" in column %d is not a number", cell,
                        self->columns.cell[kind]);
    if (mark && self->decimal_mark && mark != self->decimal_mark)
        return complain(self->to, cells->line,
                        "\"%s\" is ambiguous, since the decimal mark on line %zu is \"%c\": save "
                        "the file without thousands separators",
                        cell, self->decimal_mark_line, self->decimal_mark);
    if (mark && !self->decimal_mark) {
        self->decimal_mark = mark;
        self->decimal_mark_line = cells->line;
    }
    *value *= self->columns.scale[kind] * share;
    return true;
}

static bool read_point(table *self, const row *cells)
{
    if (cells->count > self->columns.cell_count &&
        row_cell_is_number(cells->cells[cells->count - 1]))
        return complain(self->to, cells->line, "%d values, where there are %d columns",
                        cells->count, self->columns.cell_count);
    line_point point = line_blank_point(cells->line);
    double *at = point.at;
    bool read = read_value(self, cells, self->east, 1, &at[LINE_X]) &&
                read_value(self, cells, self->north, 1, &at[LINE_Z]) &&
                read_value(self, cells, self->height, 1, &at[LINE_HEIGHT]);
    for (unsigned side = 0; side < 2 && read; side++)
        read = read_value(self, cells, COLUMN_WIDTH, 0.5, &at[LINE_WIDTH + side]) &&
               read_value(self, cells, COLUMN_WIDTH_LEFT + side, 1, &at[LINE_WIDTH + side]) &&
               read_value(self, cells, COLUMN_RUNOFF, 1, &at[LINE_RUNOFF + side]) &&
               read_value(self, cells, COLUMN_RUNOFF_LEFT + side, 1, &at[LINE_RUNOFF + side]);
    if (!read)
        return false;
    if (isnan(at[LINE_X]) && isnan(at[LINE_Z]))
        return true;
    if (isnan(at[LINE_X]) || isnan(at[LINE_Z]))
        return complain(self->to, cells->line, "column %d is empty: a point needs two coordinates",
                        self->columns.cell[isnan(at[LINE_X]) ? self->east : self->north]);
    return source_add(self->source, point, self->to);
}

/* A spreadsheet's #N/A or ##### among numbers is a broken point, not a remark. */
static bool is_remark(const row *cells)
{
    const char *first = cells->cells[0];
    bool is_error = first[0] == '#' && (first[1] == '#' || isupper((unsigned char)first[1])) &&
                    !strchr(first, ' ') && row_count_numbers(cells) > 0;
    return cells->is_comment && !is_error;
}

/* Empty, a rule such as ---, or a unit such as [m]. */
static bool may_be_under_a_name(const char *cell)
{
    char name[ROW_CELL_BYTES + 1];
    double scale = 1;
    snprintf(name, sizeof name, "x%s", cell);
    return column_named(name, &scale) == COLUMN_X && scale == 1;
}

static bool read_row(table *self, const row *cells)
{
    const bool is_comment = is_remark(cells), has_header = self->east != COLUMN_OTHER;
    if (has_header && !is_comment &&
        (row_cell_is_number(cell_of(self, cells, self->east)) ||
         row_cell_is_number(cell_of(self, cells, self->north))))
        return read_point(self, cells);
    const bool has_points = self->source->points.count > 0;
    if (has_points &&
        (is_comment || (!*cell_of(self, cells, self->east) && !*cell_of(self, cells, self->north))))
        return true; /* The latter is a logger's row between two fixes. */
    if (++self->other_rows > MAX_OTHER_ROWS)
        return complain(self->to, cells->line,
                        "more than %d rows that are not points: expected CSV (x_m,y_m or lat,lon), "
                        "GeoJSON or GPX",
                        MAX_OTHER_ROWS);
    header columns = read_header(cells);
    if (has_points)
        return memcmp(columns.cell, self->columns.cell, sizeof columns.cell) == 0 ||
               read_point(self, cells);
    if (names_a_position(&columns))
        return adopt_header(self, &columns, cells);
    if (is_comment)
        return true;
    if (has_header)
        return may_be_under_a_name(cell_of(self, cells, self->east)) || read_point(self, cells);
    if (cells->count >= 2 && row_count_numbers(cells) == cells->count)
        return adopt_bare_columns(self, cells) && read_point(self, cells);
    self->words_line = cells->line;
    self->words_count = cells->count;
    return true;
}

static bool visit_row(void *context, const row *cells)
{
    table *self = context;
    self->failed = !read_row(self, cells);
    return !self->failed;
}

/* No circuit is under a metre across, and mapping programs call longitude and latitude X and Y. */
static bool looks_like_degrees(const line *path)
{
    for (const line_point *point = path->points; point < path->points + path->count; point++)
        if (line_gap_m(path->points, point) >= MAX_DEGREES_ACROSS ||
            fabs(point->at[LINE_X]) > 180 || fabs(point->at[LINE_Z]) > 180)
            return false;
    return path->count > 2 && line_length_m(path, false) > 0;
}

static bool gives_width(const line *path, int side)
{
    for (const line_point *point = path->points; point < path->points + path->count; point++)
        if (!isnan(point->at[LINE_WIDTH + side]))
            return true;
    return false;
}

bool source_read_csv(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    table self = {.source = source, .to = to};
    size_t open_quote = rows_visit(text, bytes, visit_row, &self);
    if (self.failed)
        return false;
    if (open_quote)
        return complain(to, open_quote, "a quotation mark is never closed");
    if (source->points.count == 0)
        return complain(to, 0, "no points: expected CSV (x_m,y_m or lat,lon), GeoJSON or GPX");
    const bool gives_left = gives_width(&source->points, 0);
    if (gives_left != gives_width(&source->points, 1) && source->options.width_m == 0)
        return complain(to, 0, "no width for the %s side: give both sides, or one width_m column",
                        gives_left ? "right" : "left");
    if (!source->in_degrees && looks_like_degrees(&source->points)) {
        if (self.is_bare || fabs(source->points.points[0].at[LINE_Z]) > 90)
            return complain(to, source->points.points[0].origin,
                            "these look like degrees: give the file a header, lat,lon or lon,lat");
        source->in_degrees = true;
    }
    return true;
}
