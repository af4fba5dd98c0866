/* Finds how a name is spelt in the database. SQLite's own NOCASE knows only A to Z, and the tables
 * cannot use a collation of ours, because users open them with other programs. */
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "server/core/base/names.h"
#include "server/store/internal.h"

static void same_name(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const char *a = (const char *)sqlite3_value_text(values[0]);
    const char *b = (const char *)sqlite3_value_text(values[1]);
    sqlite3_result_int(call, a && b && name_equal(a, b));
}

/* Yours to free(). NULL if it is not UTF-8. */
static char *without_accents(const unsigned char *text)
{
    utf8proc_uint8_t *plain = NULL;
    utf8proc_map(text, 0, &plain,
                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_STRIPMARK);
    return (char *)plain;
}

/* Whether a folded name holds what was typed. SQLite keeps the latter's plain form between rows. */
static void name_has(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    const unsigned char *folded = sqlite3_value_text(values[0]),
                        *typed = sqlite3_value_text(values[1]);
    if (!folded || !typed)
        return;
    char *kept = sqlite3_get_auxdata(call, 1), *part = kept ? kept : without_accents(typed);
    char *plain = name_is_ascii((const char *)folded) ? NULL : without_accents(folded);
    sqlite3_result_int(call, part && strstr(plain ? plain : (const char *)folded, part));
    free(plain);
    if (!kept)
        sqlite3_set_auxdata(call, 1, part, free);
}

void stored_names_prepare(store *db)
{
    sql_check(db,
              sqlite3_create_function(db->sqlite, "name_has", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                      NULL, name_has, NULL, NULL));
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
