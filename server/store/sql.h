/* The store's own way to SQLite. The first failure sticks until the next sql_begin and makes every
 * later call do nothing, so a transaction is written straight through and checked once. */
#ifndef SERVER_STORE_SQL_H
#define SERVER_STORE_SQL_H

/* For the declarations that server/store/fleet needs. */
#define SQLITE_ENABLE_SESSION 1
#define SQLITE_ENABLE_PREUPDATE_HOOK 1
#include <limits.h>
#include <sqlite3.h>

#include "server/store/store.h"
#include "server/store/write/answers.h"

typedef enum {
    RECORD_IS_OWN,    /* This server's, stored for the first time. */
    RECORD_IS_NEWS,   /* Another member's. */
    RECORD_IS_REPEAT, /* It was stored here before, so nobody is to be told of it again. */
} record_hearing;

/* Whose record is being stored. On a single server it is all zeros. */
typedef struct {
    record_hearing hearing;
    char server[RECORD_LABEL_SIZE];
    int64_t origin;
    /* Of one's own: */
    uint32_t member;
    sqlite3_str *new_choices;
    /* Of the rest: */
    const char *choices;
    size_t choice_bytes;
} record_source;

typedef struct {
    int64_t *ids;
    size_t count;
} id_list;

struct store {
    sqlite3 *sqlite;
    char folder[PATH_MAX];
    int lock;
    store_limits limits;
    int failure; /* An SQLite result code. */
    char why[RECORD_TEXT_SIZE];
    bool is_rating; /* The last write left ratings to be worked out. */
    answer_list uncommitted, deferred;
    int64_t origin; /* This connection's, once it has made a batch for a fleet. */
    record_source source;
    id_list *untold_drivers; /* If set, it gathers those that repeats and undoing change. */
    void *cache;             /* A tsearch tree of sql_cached, by the address of the text. */
};

typedef struct {
    int type;
    int64_t number; /* Or a blob's size. */
    const void *bytes;
} sql_value;

#define INT(value) ((sql_value){SQLITE_INTEGER, (int64_t)(value), NULL})
#define TEXT(text) ((sql_value){SQLITE_TEXT, -1, text})
#define BLOB(bytes, size) ((sql_value){SQLITE_BLOB, (int64_t)(size), bytes})
#define KEY(bytes) BLOB(bytes, RECORD_KEY_BYTES) /* Or a digest. */
#define INT_OR_NULL(value) ((sql_value){(value) ? SQLITE_INTEGER : SQLITE_NULL, value, NULL})
#define SQL_VALUES(...) ((const sql_value[]){{0}, ##__VA_ARGS__, {0}} + 1)

/* `text` must be a constant: statements are cached by its address, so none may run inside itself.
 * Bound text and blobs are not copied. */
sqlite3_stmt *sql_bind(store *db, const char *text, const sql_value *values);
#define sql_query(db, text, ...) sql_bind(db, text, SQL_VALUES(__VA_ARGS__))
bool sql_next(store *db, sqlite3_stmt *statement);

/* The first column of the first row, or 0. */
#define sql_int(db, ...) sql_first_int(db, sql_query(db, __VA_ARGS__))
int64_t sql_first_int(store *db, sqlite3_stmt *statement);
/* Returns how many rows changed. */
#define sql_run(db, ...) sql_changes(db, sql_query(db, __VA_ARGS__))
int sql_changes(store *db, sqlite3_stmt *statement);
/* Returns the new row's id, or 0. */
#define sql_insert(db, ...) (sql_run(db, __VA_ARGS__) ? sqlite3_last_insert_rowid((db)->sqlite) : 0)
/* Several statements, not cached. */
void sql_script(store *db, const char *text);
/* The same, of a text that was put together. It frees that. */
void sql_built_script(store *db, sqlite3_str *text);

/* A row's columns, taken from left to right. */
typedef struct {
    sqlite3_stmt *statement;
    int column;
} sql_row;
int64_t take_int(sql_row *row);
uint32_t take_u32(sql_row *row);
void take_text(sql_row *row, char *text, size_t text_size);
/* False, with zeros, unless the column has exactly that size. */
bool take_bytes(sql_row *row, uint8_t *bytes, size_t size);
/* Lasts until the next row. */
const uint8_t *take_blob(sql_row *row, size_t *size);

typedef enum { SQL_READ, SQL_WRITE } sql_intent;
void sql_begin(store *db, sql_intent intent);
/* Commits, or after any failure rolls back, forgets the uncommitted answers and returns false. */
bool sql_end(store *db);
store_result sql_end_search(store *db, bool found);
void sql_reset_statements(store *db);
void sql_forget_statements(store *db);
/* Between transactions: a second database, whose tables are other.NAME. */
bool sql_attach_other(store *db, const char *path);
void sql_detach_other(store *db);

/* Fails the transaction because of what was asked: trying again would not help. Returns false. */
bool sql_refuse(store *db, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool sql_was_refused(const store *db);
/* Notes any result but success. Returns whether the transaction is still good. */
bool sql_check(store *db, int result);

#endif
