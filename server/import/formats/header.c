#include "server/import/formats/header.h"

#include "server/import/formats/word.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_NUMBERED_CELLS 5

static bool find_position(header *self)
{
    int *cell = self->cell;
    memset(self->cell, 0, sizeof self->cell);
    for (int index = self->names.count; index-- > 0;)
        cell[self->columns[index].kind] = index + 1;
    const bool in_degrees = cell[COLUMN_LONGITUDE] && cell[COLUMN_LATITUDE];
    self->east = in_degrees ? COLUMN_LONGITUDE : COLUMN_X;
    self->north = in_degrees ? COLUMN_LATITUDE : cell[COLUMN_Y] ? COLUMN_Y : COLUMN_Z;
    self->height = cell[COLUMN_HEIGHT] || self->north == COLUMN_Z ? COLUMN_HEIGHT : COLUMN_Z;
    self->has_units = false;
    return cell[self->east] && cell[self->north];
}

bool header_read(header *self, const row *names)
{
    self->names = *names;
    for (int index = 0; index < names->count; index++)
        self->columns[index] = column_named(names->cells[index]);
    return find_position(self);
}

bool header_assume(header *self, const row *cells, const complaint *to)
{
    static const column_kind order[] = {COLUMN_X, COLUMN_Y, COLUMN_WIDTH_RIGHT, COLUMN_WIDTH_LEFT};
    if (cells->count != 2 && cells->count != 4)
        return complain(to, cells->line,
                        "%d columns need a header, such as x_m,y_m,height_m; only 2 (x, y) or 4 "
                        "(x, y, right and left width) can go without",
                        cells->count);
    self->names = *cells;
    for (int index = 0; index < cells->count; index++)
        self->columns[index] = (column){order[index], 0};
    return find_position(self);
}

const char *header_cell(const header *self, const row *cells, column_kind kind)
{
    const int cell = self->cell[kind];
    return cell && cell <= cells->count ? cells->cells[cell - 1] : "";
}

static double scale_of(const column *named)
{
    return named->scale > 0 ? named->scale : 1;
}

double header_scale(const header *self, column_kind kind)
{
    return scale_of(&self->columns[self->cell[kind] - 1]);
}

/* Beside latitude and longitude, x and y are something else, such as forces. */
static bool is_read(const header *self, column_kind kind)
{
    return kind == self->east || kind == self->north || kind == self->height ||
           (kind >= COLUMN_WIDTH && kind < COLUMN_UNCLEAR);
}

static bool has_letters(const char *cell)
{
    return word_of(cell).letters[0] != '\0';
}

static bool is_units_row(const header *self, const row *cells)
{
    for (int index = 0; index < cells->count && index < self->names.count; index++)
        if (is_read(self, self->columns[index].kind) &&
            column_unit(self->columns[index].kind, cells->cells[index]) > 0)
            return true;
    return false;
}

static bool take_units(header *self, const row *cells, const complaint *to)
{
    for (int index = 0; index < cells->count && index < self->names.count; index++) {
        column *named = &self->columns[index];
        const char *unit = cells->cells[index];
        const double scale = column_unit(named->kind, unit);
        if (!is_read(self, named->kind) || !has_letters(unit))
            continue;
        if (scale == 0 && named->kind == COLUMN_Z && self->east == COLUMN_LONGITUDE) {
            named->kind = COLUMN_OTHER; /* A force or a rate of turn. */
            continue;
        }
        if (scale == 0)
            return complain(to, cells->line, "the unit \"%s\" of column \"%s\" is not understood",
                            unit, self->names.cells[index]);
        if (named->scale > 0 && named->scale != scale)
            return complain(to, cells->line, "the unit \"%s\" is not that in the name \"%s\"", unit,
                            self->names.cells[index]);
        named->scale = scale;
    }
    find_position(self);
    self->has_units = true;
    return true;
}

/* Some loggers number their channels, from 1, under the units. */
static bool is_numbering(const row *cells)
{
    const int skipped = cells->cells[0][0] == '\0';
    for (int index = skipped; index < cells->count; index++) {
        char *end;
        if (strtol(cells->cells[index], &end, 10) != index + 1 - skipped || *end)
            return false;
    }
    return cells->count >= LEAST_NUMBERED_CELLS;
}

header_verdict header_extend(header *self, const row *cells, const complaint *to)
{
    const char *east = header_cell(self, cells, self->east);
    const char *north = header_cell(self, cells, self->north);
    if (row_cell_is_number(east) || row_cell_is_number(north))
        return is_numbering(cells) ? HEADER_PART : HEADER_NO_PART;
    if (is_units_row(self, cells))
        return take_units(self, cells, to) ? HEADER_PART : HEADER_REFUSED;
    if (row_count_numbers(cells) > 0)
        return HEADER_NO_PART;
    /* With no other column to go by, two words may be a broken point. */
    const bool is_rule = !has_letters(east) && !has_letters(north);
    if (is_rule || self->has_units)
        return HEADER_PART;
    if (strcmp(east, north) == 0 && strlen(east) <= strlen("miles") && cells->cells[0][0] != '#' &&
        self->east == COLUMN_X)
        return take_units(self, cells, to) ? HEADER_PART : HEADER_REFUSED;
    return cells->count > 2 ? HEADER_PART : HEADER_NO_PART;
}

/* One quantity may have two columns: in two units, or from two receivers. A column in metres wins,
 * and otherwise the first. */
bool header_settle(header *self, const complaint *to)
{
    for (int index = 0; index < self->names.count; index++) {
        const column *named = &self->columns[index];
        const char *name = self->names.cells[index];
        int *chosen = &self->cell[named->kind];
        if (named->kind == COLUMN_UNCLEAR)
            return complain(to, self->names.line,
                            "column \"%s\" is not understood: use width_m, w_tr_left_m, "
                            "w_tr_right_m, runoff_m, runoff_left_m or runoff_right_m",
                            name);
        if (!is_read(self, named->kind) || *chosen == index + 1)
            continue;
        if (scale_of(named) == header_scale(self, named->kind) &&
            (self->east == COLUMN_X || named->kind >= COLUMN_WIDTH))
            return complain(to, self->names.line, "column \"%s\" repeats an earlier one", name);
        if (scale_of(named) == 1 && header_scale(self, named->kind) != 1)
            *chosen = index + 1;
    }
    return true;
}
