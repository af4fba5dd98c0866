/* Finds how a name is spelt in the database. SQLite's own NOCASE knows only A to Z, and the tables
 * cannot use a collation of ours, because users open them with other programs. */
#include "server/core/base/names.h"
#include "server/store/internal.h"

static void same_name(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const char *a = (const char *)sqlite3_value_text(values[0]);
    const char *b = (const char *)sqlite3_value_text(values[1]);
    sqlite3_result_int(call, a && b && name_equal(a, b));
}

void stored_names_prepare(store *db)
{
    sql_check(db, sqlite3_create_function(db->sqlite, "same_name", 2,
                                          SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, same_name, NULL,
                                          NULL));
}

/* Release 1.0 could store two spellings of one name, and each still finds its own. */
#define SPELLING(names)                                                                            \
    "SELECT name FROM (" names ") WHERE same_name(name, ?1) "                                      \
    "ORDER BY name = ?1 COLLATE NOCASE DESC LIMIT 1"

const char *stored_name(store *db, stored_kind kind, const char *typed,
                        char spelling[RECORD_LABEL_SIZE])
{
    static const char *const queries[] = {
        [STORED_ROOM] = SPELLING("SELECT name FROM rooms"),
        [STORED_TRACK] = SPELLING("SELECT name FROM tracks"),
        [STORED_COURSE] = SPELLING("SELECT name FROM tracks UNION ALL SELECT name FROM courses"),
        [STORED_EVENT] = SPELLING("SELECT event AS name FROM boards"),
        [STORED_CHAMPIONSHIP] = SPELLING("SELECT name FROM championships"),
    };
    if (!typed || !typed[0])
        return typed;
    sql_row row = {sql_query(db, queries[kind], TEXT(typed)), 0};
    if (!sql_next(db, row.statement))
        return typed;
    take_text(&row, spelling, RECORD_LABEL_SIZE);
    sqlite3_reset(row.statement);
    return spelling;
}
