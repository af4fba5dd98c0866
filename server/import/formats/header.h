/* A CSV file's header: a row of names, and perhaps rows of units and sources under it. */
#ifndef SERVER_IMPORT_FORMATS_HEADER_H
#define SERVER_IMPORT_FORMATS_HEADER_H

#include "server/import/formats/columns.h"
#include "server/import/formats/rows.h"
#include "server/import/source.h"

typedef struct {
    row names;
    column columns[ROW_MAX_CELLS];
    int cell[COLUMN_KINDS]; /* The one to read, counted from 1, so that 0 is "none". */
    column_kind east, north, height;
    bool has_units;
} header;

/* False if the row does not name a position. */
bool header_read(header *self, const row *names);
/* For a file with no header, whose first point this is. */
bool header_assume(header *self, const row *cells, const complaint *to);

typedef enum { HEADER_NO_PART, HEADER_PART, HEADER_REFUSED } header_verdict;
/* Takes in a row between the names and the first point, if it is more of the header. */
header_verdict header_extend(header *self, const row *cells, const complaint *to);
/* Before the first point: chooses between columns that hold the same thing, or refuses. */
bool header_settle(header *self, const complaint *to);

/* "" if the row has none. */
const char *header_cell(const header *self, const row *cells, column_kind kind);
double header_scale(const header *self, column_kind kind);

#endif
