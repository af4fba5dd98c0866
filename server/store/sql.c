#include "server/store/sql.h"

#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "server/core/base/memory.h"
#include "server/core/base/names.h"

bool sql_check(store *db, int result)
{
    if (db->failure || result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return !db->failure;
    db->failure = result;
    const char *cause =
        sqlite3_errcode(db->sqlite) == result ? sqlite3_errmsg(db->sqlite) : sqlite3_errstr(result);
    int system_error = sqlite3_system_errno(db->sqlite);
    if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && system_error)
        cause = strerror(system_error);
    snprintf(db->why, sizeof db->why, "%s", cause);
    return false;
}

bool sql_refuse(store *db, const char *format, ...)
{
    if (db->failure)
        return false;
    db->failure = SQLITE_CONSTRAINT;
    va_list arguments;
    va_start(arguments, format);
    text_format_printable(db->why, sizeof db->why, format, arguments);
    va_end(arguments);
    return false;
}

bool sql_was_refused(const store *db)
{
    return db->failure == SQLITE_CONSTRAINT || db->failure == SQLITE_TOOBIG;
}

typedef struct {
    const char *text;
    sqlite3_stmt *statement;
} sql_cached;

static int compare_cached(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const sql_cached *)a)->text;
    uintptr_t second = (uintptr_t)((const sql_cached *)b)->text;
    return (first > second) - (first < second);
}

static void free_cached(void *cached)
{
    sqlite3_finalize(((sql_cached *)cached)->statement);
    free(cached);
}

static sqlite3_stmt *prepared(store *db, const char *text)
{
    sql_cached *const *found = tfind(&(sql_cached){.text = text}, &db->cache, compare_cached);
    if (found) {
        sqlite3_reset((*found)->statement);
        return (*found)->statement;
    }
    sql_cached *made = memory_zeroed(sizeof *made);
    made->text = text;
    int result =
        sqlite3_prepare_v3(db->sqlite, text, -1, SQLITE_PREPARE_PERSISTENT, &made->statement, NULL);
    if (result == SQLITE_OK && !tsearch(made, &db->cache, compare_cached))
        result = SQLITE_NOMEM;
    if (sql_check(db, result))
        return made->statement;
    free_cached(made);
    return NULL;
}

static int bind_value(sqlite3_stmt *statement, int index, const sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->number);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, index, value->bytes, (uint64_t)value->number,
                                   SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

sqlite3_stmt *sql_bind(store *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *statement = db->failure ? NULL : prepared(db, text);
    int wanted = statement ? sqlite3_bind_parameter_count(statement) : 0;
    for (int i = 0; i < wanted && values[i].type; i++)
        sql_check(db, bind_value(statement, i + 1, &values[i]));
    return statement;
}

bool sql_next(store *db, sqlite3_stmt *statement)
{
    if (db->failure)
        return false;
    int result = sqlite3_step(statement);
    return sql_check(db, result) && result == SQLITE_ROW;
}

int64_t sql_first_int(store *db, sqlite3_stmt *statement)
{
    if (!sql_next(db, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    sql_check(db, sqlite3_reset(statement));
    return value;
}

int sql_changes(store *db, sqlite3_stmt *statement)
{
    sql_next(db, statement);
    return db->failure ? 0 : sqlite3_changes(db->sqlite);
}

void sql_script(store *db, const char *text)
{
    if (!db->failure)
        sql_check(db, sqlite3_exec(db->sqlite, text, NULL, NULL, NULL));
}

int64_t take_int(sql_row *row)
{
    return sqlite3_column_int64(row->statement, row->column++);
}

uint32_t take_u32(sql_row *row)
{
    return (uint32_t)take_int(row);
}

void take_text(sql_row *row, char *text, size_t text_size)
{
    const char *stored = (const char *)sqlite3_column_text(row->statement, row->column++);
    size_t bytes = stored ? strnlen(stored, text_size - 1) : 0;
    if (bytes)
        memcpy(text, stored, bytes);
    text[bytes] = '\0';
}

const uint8_t *take_blob(sql_row *row, size_t *size)
{
    const uint8_t *bytes = sqlite3_column_blob(row->statement, row->column);
    *size = (size_t)sqlite3_column_bytes(row->statement, row->column++);
    return bytes;
}

bool take_bytes(sql_row *row, uint8_t *bytes, size_t size)
{
    size_t stored_size;
    const uint8_t *stored = take_blob(row, &stored_size);
    if (stored_size == size)
        memcpy(bytes, stored, size);
    else
        memset(bytes, 0, size);
    return stored_size == size;
}

void sql_begin(store *db, sql_intent intent)
{
    db->failure = SQLITE_OK;
    sql_run(db, intent == SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN");
}

void sql_reset_statements(store *db)
{
    for (sqlite3_stmt *s = sqlite3_next_stmt(db->sqlite, NULL); s;
         s = sqlite3_next_stmt(db->sqlite, s))
        if (sqlite3_stmt_busy(s))
            sqlite3_reset(s);
}

bool sql_end(store *db)
{
    /* A statement left on a row would keep its snapshot, and so stop checkpoints. */
    sql_reset_statements(db);
    sql_run(db, "COMMIT");
    if (!db->failure)
        return true;
    if (!sqlite3_get_autocommit(db->sqlite))
        sqlite3_exec(db->sqlite, "ROLLBACK", NULL, NULL, NULL);
    answers_discard(&db->uncommitted);
    return false;
}

store_result sql_end_search(store *db, bool found)
{
    if (!sql_end(db))
        return STORE_FAILED;
    return found ? STORE_FOUND : STORE_MISSING;
}

void sql_forget_statements(store *db)
{
    tdestroy(db->cache, free_cached);
    db->cache = NULL;
}

bool sql_attach_other(store *db, const char *path)
{
    db->failure = SQLITE_OK;
    sql_run(db, "ATTACH ? AS other", TEXT(path));
    return !db->failure;
}

/* Also after a failure, which it leaves as it is. */
void sql_detach_other(store *db)
{
    sqlite3_exec(db->sqlite, "DETACH other", NULL, NULL, NULL);
}

void sql_built_script(store *db, sqlite3_str *text)
{
    sql_check(db, sqlite3_str_errcode(text));
    char *script = sqlite3_str_finish(text);
    if (script)
        sql_script(db, script);
    sqlite3_free(script);
}
