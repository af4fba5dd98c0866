/* What a CSV column holds, going by its name. */
#ifndef SERVER_IMPORT_FORMATS_COLUMNS_H
#define SERVER_IMPORT_FORMATS_COLUMNS_H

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

/* Letter case, spaces and punctuation do not count. `scale` turns a value into metres. */
column_kind column_named(const char *name, double *scale);

#endif
