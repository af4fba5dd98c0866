/* What chicanectl's commands share. To add one, declare it in commands.h and give it a row in
 * commands.c. */
#ifndef SERVER_CTL_CTL_H
#define SERVER_CTL_CTL_H

#include <jansson.h>
#include <stdio.h>

#include "server/store/files/state.h"
#include "server/store/read/listing.h"

enum { CTL_OK, CTL_FAILED, CTL_USAGE };

typedef enum { CTL_TABLE, CTL_JSON, CTL_CSV } ctl_format;

typedef struct ctl ctl;

/* `argv` holds the words after the command's name, less --state-dir, --json and --csv.
 * Returns the exit status. */
typedef int ctl_handler(ctl *self, int argc, char **argv);

typedef struct {
    const char *name;      /* One or two words. */
    const char *arguments; /* For --help. */
    const char *summary;
    ctl_handler *run;
} ctl_command;

struct ctl {
    const ctl_command *command;
    ctl_format format;
    const char *given_folder; /* --state-dir, or NULL. */
    uint32_t member;          /* --member, or 0. */
    char folder[PATH_MAX];
    store *db;
};

/* Each prints "chicanectl: ..." as one clean line, and returns CTL_FAILED or CTL_USAGE. */
int ctl_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
int ctl_usage(const ctl *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Set one of text, number (whole, not negative) and flag. A list ends with a NULL name. */
typedef struct {
    const char *name; /* Without the dashes. */
    const char **text;
    int64_t *number;
    bool *flag;
} ctl_option;
/* Takes the options (may be NULL) out of argv and returns how many words are left, or -1 after
 * saying what is wrong, which includes fewer than `least` or more than `most`. */
int ctl_parse(const ctl *self, int argc, char **argv, const ctl_option *options, int least,
              int most);
/* The same, but it leaves other options, and a `--` with all that follows it, in their places. */
int ctl_take_known(const ctl *self, int argc, char **argv, const ctl_option *options);
/* A positive whole number, or 0 if `word` is anything else. */
int64_t ctl_id(const char *word);

/* These return NULL after saying why. main closes the store. */
const char *ctl_folder(ctl *self);
store *ctl_store(ctl *self, store_mode mode);

/* Prints a flat object or an array of them in the chosen format, and releases it. In a table, the
 * columns that columns.c lists read as times or as yes and no. */
int ctl_print(const ctl *self, json_t *data);
/* A sentence for people. With --json or --csv it prints `data` (may be NULL; released) instead. */
int ctl_report(const ctl *self, json_t *data, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether a file that starts so is of the kind that a command writes. */
typedef bool ctl_file_test(const uint8_t *head, size_t head_bytes);
/* A command overwrites only its own kind of file, so that a mistyped name cannot destroy a track's
 * source, a database or a key. `kind` names that kind. Returns NULL after saying why. */
FILE *ctl_create(const char *path, const char *kind, ctl_file_test *is_same_kind);
/* Closes it, or flushes standard output, and says if anything was not written. */
int ctl_finish(FILE *out, const char *label);

/* For long listings: JSON and CSV are written as the rows come. */
typedef struct ctl_rows ctl_rows;
ctl_rows *ctl_rows_begin(const ctl *self);
listing_visitor ctl_rows_add; /* Its context is the ctl_rows; the row stays yours. */
/* The keys to print. Left empty, they are those of the first row. */
json_t *ctl_rows_columns(ctl_rows *rows);
int ctl_rows_end(ctl_rows *rows);
/* Ends after a failure, printing nothing more. */
void ctl_rows_drop(ctl_rows *rows);

#endif
