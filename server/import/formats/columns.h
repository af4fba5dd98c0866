/* What a CSV column holds, going by its name and its unit. */
#ifndef SERVER_IMPORT_FORMATS_COLUMNS_H
#define SERVER_IMPORT_FORMATS_COLUMNS_H

#include <stdbool.h>

typedef enum {
    COLUMN_OTHER,
    COLUMN_X,
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_LONGITUDE,
    COLUMN_LATITUDE,
    COLUMN_HEIGHT,
    COLUMN_WIDTH,
    COLUMN_WIDTH_LEFT,
    COLUMN_WIDTH_RIGHT,
    COLUMN_RUNOFF,
    COLUMN_RUNOFF_LEFT,
    COLUMN_RUNOFF_RIGHT,
    COLUMN_UNCLEAR, /* About width or run-off, so not to be ignored, but not understood. */
    COLUMN_KINDS
} column_kind;

typedef struct {
    column_kind kind;
    double scale; /* Turns a value into metres or degrees; 0 if no unit is named. */
} column;

/* Letter case, spaces and punctuation do not count. */
column column_named(const char *name);
/* The scale of a unit such as "[ft]" in a column of this kind; 0 if it is not such a unit. */
double column_unit(column_kind kind, const char *text);

#endif
