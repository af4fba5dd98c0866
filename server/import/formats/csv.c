/* Centre lines and logs in CSV. */
#include "server/import/formats/formats.h"
#include "server/import/formats/header.h"
#include "server/import/formats/word.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OTHER_ROWS 10000
#define MAX_POINTS_ABOVE_HEADER 2 /* A preamble may give the two ends of the start line. */
#define MAX_DEGREES_ACROSS 1.0

/* Rows that might have been points, and were not taken. */
typedef struct {
    size_t count, first_line;
} tally;

typedef struct {
    import_source *source;
    const complaint *to;
    header columns, other;
    size_t header_line; /* Of the last row that names a position, before the points begin. */
    size_t words_line;  /* The last row above the points that was not understood. */
    int words_count, other_rows, points_seen;
    tally above_header, without_position, commented_out;
    char decimal_mark;
    size_t decimal_mark_line;
    bool has_header, is_bare, failed;
} table;

static void count_row(tally *rows, const row *cells)
{
    if (rows->count++ == 0)
        rows->first_line = cells->line;
}

static void note_rows(const table *self, const tally *rows, const char *what)
{
    if (rows->count > 0)
        note_add(self->source->left_out, "%zu %s %s (%sline %zu)", rows->count,
                 rows->count == 1 ? "row" : "rows", what, rows->count == 1 ? "" : "from ",
                 rows->first_line);
}

static const char *cell_of(const table *self, const row *cells, column_kind kind)
{
    return header_cell(&self->columns, cells, kind);
}

static bool has_position(const table *self, const row *cells)
{
    return row_cell_is_number(cell_of(self, cells, self->columns.east)) ||
           row_cell_is_number(cell_of(self, cells, self->columns.north));
}

/* What a logger writes while it has no fix. */
static bool is_blank(const table *self, const char *cell)
{
    if (!*cell)
        return true;
    const word text = word_of(cell);
    return self->columns.east == COLUMN_LONGITUDE && *cell != '#' &&
           (strcmp(cell, "-") == 0 || word_is(&text, " nan na null none "));
}

/* Leaves `value` alone if the cell is empty. */
static bool read_value(table *self, const row *cells, column_kind kind, double share, double *value)
{
    const char *cell = cell_of(self, cells, kind);
    char mark;
    if (!*cell)
        return true;
    if (!number_read(cell, strlen(cell), value, &mark))
        return is_blank(self, cell) ||
               (*cell == '"'
                    ? complain(self->to, cells->line, "a quotation mark is never closed")
                    : complain(self->to, cells->line, "\"%s\" in column %d is not a number", cell,
                               self->columns.cell[kind]));
    if (mark && self->decimal_mark && mark != self->decimal_mark)
        return complain(self->to, cells->line,
                        "\"%s\" is ambiguous, since the decimal mark on line %zu is \"%c\": save "
                        "the file without thousands separators",
                        cell, self->decimal_mark_line, self->decimal_mark);
    if (mark && !self->decimal_mark) {
        self->decimal_mark = mark;
        self->decimal_mark_line = cells->line;
    }
    *value *= header_scale(&self->columns, kind) * share;
    return true;
}

static word word_after(const table *self, const row *cells, column_kind kind)
{
    const int next = self->columns.cell[kind];
    return word_of(next < cells->count ? cells->cells[next] : "");
}

/* Some loggers write no sign, and name the hemisphere in the next cell. Both must be named, since
 * one letter alone may be a heading. */
static void take_hemispheres(const table *self, const row *cells, line_point *point)
{
    const word half = word_after(self, cells, COLUMN_LATITUDE);
    const word side = word_after(self, cells, COLUMN_LONGITUDE);
    if (!word_is(&half, " n s north south ") || !word_is(&side, " e w east west "))
        return;
    if (half.letters[0] == 's')
        point->at[LINE_Z] = -fabs(point->at[LINE_Z]);
    if (side.letters[0] == 'w')
        point->at[LINE_X] = -fabs(point->at[LINE_X]);
}

static bool read_point(table *self, const row *cells)
{
    if (self->source->points.count == 0 && !header_settle(&self->columns, self->to))
        return false;
    self->source->in_degrees = self->columns.east == COLUMN_LONGITUDE;
    if (cells->count > self->columns.names.count &&
        row_cell_is_number(cells->cells[cells->count - 1]))
        return complain(self->to, cells->line, "%d values, where there are %d columns",
                        cells->count, self->columns.names.count);
    line_point point = line_blank_point(cells->line);
    double *at = point.at;
    bool read = read_value(self, cells, self->columns.east, 1, &at[LINE_X]) &&
                read_value(self, cells, self->columns.north, 1, &at[LINE_Z]) &&
                (self->source->options.is_flat ||
                 read_value(self, cells, self->columns.height, 1, &at[LINE_HEIGHT]));
    for (unsigned side = 0; side < 2 && read; side++)
        read = read_value(self, cells, COLUMN_WIDTH, 0.5, &at[LINE_WIDTH + side]) &&
               read_value(self, cells, COLUMN_WIDTH_LEFT + side, 1, &at[LINE_WIDTH + side]) &&
               read_value(self, cells, COLUMN_RUNOFF, 1, &at[LINE_RUNOFF + side]) &&
               read_value(self, cells, COLUMN_RUNOFF_LEFT + side, 1, &at[LINE_RUNOFF + side]);
    if (!read)
        return false;
    if (isnan(at[LINE_X]) || isnan(at[LINE_Z]))
        return complain(
            self->to, cells->line, "column %d is empty: a point needs two coordinates",
            self->columns.cell[isnan(at[LINE_X]) ? self->columns.east : self->columns.north]);
    if (self->source->in_degrees)
        take_hemispheres(self, cells, &point);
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

static bool is_all_numbers(const row *cells)
{
    return cells->count >= 2 && row_count_numbers(cells) == cells->count;
}

/* Looks for the header. Rows of numbers may come before it, but a comment that follows such rows is
 * not taken for it. */
static bool find_header(void *context, const row *cells)
{
    table *self = context;
    if (self->header_line && has_position(self, cells) && !is_remark(cells))
        return ++self->points_seen <= MAX_POINTS_ABOVE_HEADER;
    if (is_all_numbers(cells)) {
        self->points_seen += !self->header_line;
    } else if (row_count_numbers(cells) < 2 && !(is_remark(cells) && self->points_seen) &&
               header_read(&self->other, cells) &&
               !(self->header_line && self->points_seen &&
                 memcmp(self->other.cell, self->columns.cell, sizeof self->other.cell) == 0)) {
        self->columns = self->other;
        self->header_line = cells->line;
        self->points_seen = 0;
    }
    return ++self->other_rows <= MAX_OTHER_ROWS;
}

static bool read_above_header(table *self, const row *cells)
{
    if (is_remark(cells) || row_count_numbers(cells) < 2)
        return true;
    count_row(&self->above_header, cells);
    self->points_seen = cells->count == self->columns.names.count && is_all_numbers(cells)
                            ? self->points_seen + 1
                            : 0;
    return self->points_seen <= 2 * MAX_POINTS_ABOVE_HEADER ||
           complain(self->to, self->header_line, "this header has points above it: put it first");
}

static bool read_without_header(table *self, const row *cells)
{
    if (is_remark(cells))
        return true;
    if (!is_all_numbers(cells)) {
        if (row_count_numbers(cells) >= 2)
            count_row(&self->without_position, cells);
        self->words_line = cells->line;
        self->words_count = cells->count;
        return true;
    }
    if (self->words_count == cells->count)
        return complain(self->to, self->words_line,
                        "the header names neither x_m and y_m nor latitude and longitude");
    self->is_bare = self->has_header = true;
    return header_assume(&self->columns, cells, self->to) && read_point(self, cells);
}

/* Logs that were joined end to end repeat their header. */
static bool repeats_header(table *self, const row *cells)
{
    header *columns = &self->columns, *other = &self->other;
    if (header_read(other, cells))
        return other->cell[other->east] == columns->cell[columns->east] &&
               other->cell[other->north] == columns->cell[columns->north] &&
               other->names.count == columns->names.count &&
               (columns->has_units ||
                header_scale(other, other->east) == header_scale(columns, columns->east));
    return columns->has_units && row_count_numbers(cells) == 0 &&
           column_unit(columns->east, cell_of(self, cells, columns->east)) ==
               header_scale(columns, columns->east);
}

static bool read_under_header(table *self, const row *cells)
{
    const char *east = cell_of(self, cells, self->columns.east);
    const char *north = cell_of(self, cells, self->columns.north);
    if (is_remark(cells)) {
        if (row_cell_is_number(east + (*east == '#')) &&
            row_cell_is_number(north + (*north == '#')))
            count_row(&self->commented_out, cells);
        return true;
    }
    if (self->source->points.count == 0 && !self->is_bare) {
        const header_verdict verdict = header_extend(&self->columns, cells, self->to);
        if (verdict != HEADER_NO_PART)
            return verdict == HEADER_PART;
    }
    if (has_position(self, cells))
        return read_point(self, cells);
    if (is_blank(self, east) && is_blank(self, north)) {
        count_row(&self->without_position, cells);
        return true;
    }
    self->other_rows++;
    return repeats_header(self, cells) || read_point(self, cells);
}

static bool read_row(table *self, const row *cells)
{
    self->other_rows += !self->has_header;
    if (self->other_rows > MAX_OTHER_ROWS)
        return complain(self->to, cells->line,
                        "more than %d rows that are not points: expected " FORMATS_READ,
                        MAX_OTHER_ROWS);
    if (self->has_header)
        return read_under_header(self, cells);
    if (!self->header_line)
        return read_without_header(self, cells);
    self->has_header = cells->line == self->header_line;
    return self->has_header || read_above_header(self, cells);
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

static bool read_table(table *self, const char *text, size_t bytes)
{
    import_source *source = self->source;
    const complaint *to = self->to;
    const char separator = rows_separator(text, bytes);
    rows_visit(text, bytes, separator, find_header, self);
    self->other_rows = self->points_seen = 0;
    const size_t swallowing_quote = rows_visit(text, bytes, separator, visit_row, self);
    if (self->failed)
        return false;
    if (swallowing_quote)
        return complain(to, swallowing_quote,
                        "a quotation mark here is closed only on a later line, and the lines "
                        "between look like points: close it or take it out");
    if (source->points.count == 0)
        return complain(
            to, 0, "no points: expected columns x_m,y_m or lat,lon, or a file in " FORMATS_READ);
    note_rows(self, &self->above_header, "of numbers above the header");
    note_rows(self, &self->without_position, "with no position");
    note_rows(self, &self->commented_out, "commented out");
    const bool gives_left = gives_width(&source->points, 0);
    if (gives_left != gives_width(&source->points, 1) && source->options.width_m == 0)
        return complain(to, 0, "no width for the %s side: give both sides, or one width_m column",
                        gives_left ? "right" : "left");
    if (!source->in_degrees && source->options.scale == 0 && looks_like_degrees(&source->points)) {
        if (self->is_bare || fabs(source->points.points[0].at[LINE_Z]) > 90)
            return complain(to, source->points.points[0].origin,
                            "these look like degrees: give the file a header, lat,lon or lon,lat");
        source->in_degrees = true;
    }
    return true;
}

bool format_read_csv(import_source *source, const char *text, size_t bytes, const complaint *to)
{
    table *self = line_allocate(1, sizeof *self);
    self->source = source;
    self->to = to;
    const bool read = read_table(self, text, bytes);
    free(self);
    return read;
}
