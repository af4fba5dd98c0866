/* The course of a merge. merge_match.sql finds what both sides have, the rest is numbered here,
 * merge_copy.sql copies it, and merge_settle.c works out what follows. */
#include "server/store/fleet/merge.h"

#include <sodium.h>
#include <stdarg.h>
#include <string.h>

#include "server/store/fleet/merge_settle.h"
#include "server/store/schema/schema.h"

static const char match_script[] =
#include "server/store/fleet/merge_match.inc"
    ;
static const char copy_script[] =
#include "server/store/fleet/merge_copy.inc"
    ;

/* Tables whose rows others refer to by number. */
typedef struct {
    const char *table, *id;
    bool is_by_member; /* See record_number_after. */
} numbered;

static const numbered kinds[] = {
    {"courses", "course_id", false}, {"boards", "board_id", false},
    {"rooms", "room_id", false},     {"drivers", "driver_id", false},
    {"teams", "team_id", false},     {"championships", "championship_id", false},
    {"log", "log_id", false},        {"laps", "lap_id", true},
    {"races", "race_id", true},      {"rounds", "round_id", true}};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static void run_format(store *db, const char *format, ...)
{
    sqlite3_str *text = sqlite3_str_new(db->sqlite);
    va_list arguments;
    va_start(arguments, format);
    sqlite3_str_vappendf(text, format, arguments);
    va_end(arguments);
    sql_built_script(db, text);
}

#define OURS(table, id) "(SELECT ours FROM " table "_map WHERE theirs = " id ")"

/* A column whose name ends in a kind's id holds one of its numbers. */
static void append_translated(sqlite3_str *text, const char *column)
{
    for (size_t i = 0; i < KIND_COUNT; i++) {
        const char *id = strstr(column, kinds[i].id);
        if (id && strcmp(id, kinds[i].id) == 0)
            sqlite3_str_appendf(text, OURS("%s", "t.%s") " AS ", kinds[i].table, column);
    }
    if (strcmp(column, "incident_id") == 0)
        sqlite3_str_appendall(text,
                              OURS("races", "t.incident_id / 10000") " * 10000 + "
                                                                     "t.incident_id % 10000 AS ");
    if (strcmp(column, "holder_id") == 0)
        sqlite3_str_appendf(text, "iif(is_team, %s, %s) AS ", OURS("teams", "t.holder_id"),
                            OURS("drivers", "t.holder_id"));
    sqlite3_str_appendf(text, "\"%w\"", column);
}

/* The view their_TABLE is the other side's table with this side's numbers. */
static void add_maps_and_views(store *db)
{
    sqlite3_str *text = sqlite3_str_new(db->sqlite);
    for (size_t i = 0; i < KIND_COUNT; i++)
        sqlite3_str_appendf(text,
                            "CREATE TEMP TABLE %s_map (theirs INTEGER PRIMARY KEY, ours INTEGER "
                            "UNIQUE); CREATE TEMP TABLE new_%s (id INTEGER PRIMARY KEY);",
                            kinds[i].table, kinds[i].table);
    sqlite3_stmt *tables =
        sql_query(db, "SELECT name FROM main.sqlite_schema WHERE type = 'table'");
    while (sql_next(db, tables)) {
        const char *table = (const char *)sqlite3_column_text(tables, 0);
        sqlite3_str_appendf(text, "CREATE TEMP VIEW \"their_%w\" AS SELECT ", table);
        sqlite3_stmt *columns =
            sql_query(db, "SELECT name FROM pragma_table_info(?, 'main')", TEXT(table));
        for (const char *comma = ""; sql_next(db, columns); comma = ", ") {
            sqlite3_str_appendall(text, comma);
            append_translated(text, (const char *)sqlite3_column_text(columns, 0));
        }
        sqlite3_str_appendf(text, " FROM other.\"%w\" t;", table);
    }
    sql_built_script(db, text);
}

/* driver_for makes the tag from a key. For one who has none to use, the name's digest stands in. */
static void add_tagged_driver(store *db, sql_row row)
{
    int64_t their_id = take_int(&row);
    record_driver driver = {0};
    take_text(&row, driver.name, sizeof driver.name);
    bool has_key = take_bytes(&row, driver.key, sizeof driver.key);
    if (!has_key)
        crypto_hash_sha256(driver.key, (const uint8_t *)&driver, sizeof driver);
    int64_t driver_id = driver_for(db, &driver);
    answers_discard(&db->uncommitted);
    sql_run(db, "INSERT INTO drivers_map VALUES (?, ?)", INT(their_id), INT(driver_id));
    sql_run(db,
            "UPDATE main.drivers SET (key, enrolled, code_digest, guest_of, guest_key) = ("
            "SELECT iif(?3, key, NULL), enrolled, code_digest, guest_of, guest_key "
            "FROM other.drivers WHERE driver_id = ?1) WHERE driver_id = ?2",
            INT(their_id), INT(driver_id), INT(has_key));
}

/* It looks again, because a tagged name could be that of another newcomer. */
static void tag_taken_names(store *db)
{
    for (bool has_tagged = true; has_tagged;) {
        has_tagged = false;
        sqlite3_stmt *rows = sql_query(
            db, "SELECT driver_id, name, iif(key IN (SELECT key FROM main.drivers), NULL, key) "
                "FROM other.drivers WHERE driver_id NOT IN (SELECT theirs FROM drivers_map) "
                "AND +folded IN (SELECT folded FROM main.drivers)");
        for (; sql_next(db, rows); has_tagged = true)
            add_tagged_driver(db, (sql_row){rows, 0});
    }
}

static void number_new_rows(store *db, const numbered *kind, uint32_t member)
{
    const char *table = kind->table, *id = kind->id;
    run_format(db,
               "INSERT INTO new_%s SELECT %s FROM other.%s "
               "WHERE %s NOT IN (SELECT theirs FROM %s_map) ORDER BY 1;"
               "UPDATE joiner SET highest = (SELECT max(%s) FROM main.%s), "
               "is_taken = EXISTS (SELECT 1 FROM new_%s CROSS JOIN main.%s ON %s = id)",
               table, id, table, id, table, id, table, table, table, id);
    if (!sql_int(db, "SELECT is_taken FROM joiner")) {
        run_format(db, "INSERT INTO %s_map SELECT id, id FROM new_%s", table, table);
        return;
    }
    long long first = record_number_after(sql_int(db, "SELECT highest FROM joiner"), member);
    long long step = record_number_after(first, member) - first;
    run_format(db,
               "INSERT INTO %s_map SELECT id, %lld + %lld * row_number() OVER (ORDER BY id) "
               "FROM new_%s; DELETE FROM new_%s;"
               "INSERT INTO new_%s SELECT ours FROM %s_map WHERE ours >= %lld",
               table, first - step, step, table, table, table, table, first);
}

/* Runs the statements that a query lists. No other may be under way while a table is dropped. */
static void run_listed(store *db, const char *query)
{
    sqlite3_str *text = sqlite3_str_new(db->sqlite);
    for (sqlite3_stmt *rows = sql_query(db, query); sql_next(db, rows);)
        sqlite3_str_appendf(text, "%s;", sqlite3_column_text(rows, 0));
    sql_forget_statements(db);
    sql_built_script(db, text);
}

/* If most of the laps are new, it is quicker to make their indexes again than to add to them. The
 * script itself needs the one by driver. */
static void copy_new_rows(store *db)
{
    sql_script(db, "CREATE TEMP TABLE remade_indexes AS SELECT name, sql FROM main.sqlite_schema "
                   "WHERE type = 'index' AND tbl_name = 'laps' AND name <> 'laps_by_driver' "
                   "AND (SELECT count(*) FROM new_laps) > (SELECT count(*) FROM main.laps)");
    run_listed(db, "SELECT format('DROP INDEX main.\"%w\"', name) FROM remade_indexes");
    sql_script(db, copy_script);
    run_listed(db, "SELECT sql FROM remade_indexes");
}

static void note_change(void *changed, sqlite3 *sqlite, int operation, const char *database,
                        const char *table, sqlite3_int64 old_row, sqlite3_int64 new_row)
{
    (void)sqlite, (void)operation, (void)table, (void)old_row, (void)new_row;
    *(bool *)changed |= strcmp(database, "main") == 0;
}

/* ATTACH would make a file that is missing, and take any schema. */
static bool attach(store *db, const char *path)
{
    store *other = store_open_plain(path, SQLITE_OPEN_READONLY);
    if (!other->failure && schema_version(other, &schema_current) != schema_current.version)
        sql_refuse(other, "it is not up to date: start chicaned once");
    db->failure = SQLITE_OK;
    if (other->failure)
        sql_refuse(db, "cannot merge %s: %s", path, other->why);
    store_close(other);
    return !db->failure && sql_attach_other(db, path);
}

bool history_merge(store *db, const char *path, const char *server, uint32_t number, bool *changed)
{
    *changed = false;
    if (!attach(db, path))
        return false;
    int64_t cache_size = sql_int(db, "PRAGMA main.cache_size");
    sql_script(db, "PRAGMA main.cache_size = -49152");
    sqlite3_preupdate_hook(db->sqlite, note_change, changed);
    sql_begin(db, SQL_READ); /* SQL_WRITE would lock the other database too. */
    run_format(db, "CREATE TEMP TABLE joiner AS SELECT %Q AS server, 0 AS highest, 0 AS is_taken",
               server);
    add_maps_and_views(db);
    sql_script(db, match_script);
    tag_taken_names(db);
    for (size_t i = 0; i < KIND_COUNT; i++)
        number_new_rows(db, &kinds[i], kinds[i].is_by_member ? number : 0);
    copy_new_rows(db);
    if (*changed)
        merge_settle(db);
    run_listed(db, "SELECT format('DROP %s temp.\"%w\"', type, name) FROM temp.sqlite_schema "
                   "WHERE type IN ('table', 'view')");
    bool is_merged = sql_end(db);
    sqlite3_preupdate_hook(db->sqlite, NULL, NULL);
    sql_detach_other(db);
    run_format(db, "PRAGMA main.cache_size = %lld", (long long)cache_size);
    *changed &= is_merged;
    return is_merged;
}
