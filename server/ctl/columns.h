/* How a table for people writes each column. */
#ifndef SERVER_CTL_COLUMNS_H
#define SERVER_CTL_COLUMNS_H

typedef enum {
    COLUMN_PLAIN,
    COLUMN_FLAG,      /* 0 or 1, since SQL has no booleans: no or yes. */
    COLUMN_TIME,      /* Milliseconds, as 1:23.456. Zero is no time. */
    COLUMN_ADDED_TIME /* The same with its sign: a gap or a penalty. */
} column_kind;

/* Plain, unless it is listed. */
column_kind column_kind_of(const char *key);

#endif
