/* Snapshots: whole copies of what a fleet shares, as files. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "server/store/files/file_digest.h"
#include "server/store/files/state.h"
#include "server/store/fleet/inside.h"
#include "server/store/fleet/merge.h"
#include "server/store/schema/schema.h"

void tables_copy_other(store *db)
{
    sqlite3_str *text = sqlite3_str_new(db->sqlite);
    sqlite3_stmt *tables = sql_query(db, "SELECT name FROM main.sqlite_schema "
                                         "WHERE type = 'table' AND name NOT GLOB 'sqlite_*' "
                                         "AND name IN (SELECT name FROM other.sqlite_schema)");
    while (sql_next(db, tables)) {
        const char *table = (const char *)sqlite3_column_text(tables, 0);
        if (table_is_shared(table))
            sqlite3_str_appendf(text,
                                "DELETE FROM main.\"%w\"; "
                                "INSERT INTO main.\"%w\" SELECT * FROM other.\"%w\";",
                                table, table, table);
    }
    triggers_enable(db, false);
    sql_built_script(db, text);
    triggers_enable(db, true);
}

/* A snapshot is made again after a crash, so it need not wait for the disk. */
static store *open_scratch(const char *path)
{
    store *snapshot = store_open_plain(path, SQLITE_OPEN_READWRITE);
    sql_script(snapshot, "PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;"
                         "PRAGMA cache_size = -16384");
    return snapshot;
}

store *snapshot_make(const char *folder, const char *path, log_place *place)
{
    char live[PATH_MAX];
    state_path(folder, STATE_DATABASE, live);
    store *snapshot = open_scratch(path);
    if (snapshot->failure || !schema_migrate(snapshot, &schema_current) ||
        !sql_attach_other(snapshot, live))
        return snapshot;
    /* Not as a write, which would lock the live database too. */
    sql_begin(snapshot, SQL_READ);
    tables_copy_other(snapshot);
    sql_script(snapshot, "INSERT INTO main.member SELECT * FROM other.member;"
                         "INSERT INTO main.member_undo SELECT * FROM other.member_undo");
    member_card card;
    member_take(snapshot, &card);
    *place = card.place;
    undo_all(snapshot);
    sql_script(snapshot, "DELETE FROM main.member");
    sql_end(snapshot);
    sql_detach_other(snapshot);
    return snapshot;
}

store *snapshot_open(const char *path)
{
    bool is_whole = file_digest_check(path) == FILE_DIGEST_RIGHT;
    store *snapshot = open_scratch(path);
    if (!is_whole)
        sql_refuse(snapshot, "it does not match its digest");
    int version = snapshot->failure ? -1 : schema_version(snapshot, &schema_current);
    if (version >= 0 && version != schema_current.version)
        schema_migrate(snapshot, &schema_current);
    return snapshot;
}

bool snapshot_check(const char *path, char *why, size_t why_bytes)
{
    store *snapshot = snapshot_open(path);
    bool is_sound = !snapshot->failure;
    if (!is_sound)
        snprintf(why, why_bytes, "cannot use the fleet's snapshot: %s", snapshot->why);
    store_close(snapshot);
    return is_sound;
}

static void apply_quietly(void *snapshot, const log_batch *batch)
{
    if (batch_is_next(snapshot, batch))
        batch_apply(snapshot, batch, RECORD_IS_REPEAT);
    answers_discard(&((store *)snapshot)->uncommitted);
}

bool snapshot_follow(store *snapshot, FILE *inbox)
{
    if (snapshot->failure)
        return false;
    sql_begin(snapshot, SQL_WRITE);
    inbox_visit(snapshot, inbox, apply_quietly, snapshot);
    return sql_end(snapshot);
}

/* History counts as a batch that is in no tail. So if the log ever loses this snapshot, a member
 * that has loaded it sees that something is lacking, and publishes its own. */
static bool count_history(store *snapshot, const member_card *card)
{
    sql_begin(snapshot, SQL_WRITE);
    batch_is_next(snapshot, &(log_batch){.origin = member_random_id(), .serial = 1});
    sql_run(snapshot, "UPDATE rooms SET server = ? WHERE server = ''", TEXT(card->name));
    return sql_end(snapshot);
}

bool snapshot_found(store *snapshot, const member_card *card)
{
    return !snapshot->failure && count_history(snapshot, card);
}

bool snapshot_add_history(store *snapshot, const char *folder, const member_card *card,
                          bool *changed)
{
    char live[PATH_MAX];
    state_path(folder, STATE_DATABASE, live);
    return !snapshot->failure && history_merge(snapshot, live, card->name, card->number, changed) &&
           (!*changed || count_history(snapshot, card));
}

bool snapshot_add_missing(store *snapshot, const char *path, const member_card *card)
{
    if (snapshot->failure || !sql_attach_other(snapshot, path))
        return false;
    sql_begin(snapshot, SQL_WRITE);
    bool lacks = sql_run(snapshot, "INSERT INTO main.applied SELECT * FROM other.applied WHERE 1 "
                                   "ON CONFLICT DO UPDATE SET serial = excluded.serial "
                                   "WHERE serial < excluded.serial");
    sql_script(snapshot, "INSERT OR IGNORE INTO main.renumbered SELECT * FROM other.renumbered");
    bool compared = sql_end(snapshot);
    sql_detach_other(snapshot);
    return compared &&
           (!lacks || history_merge(snapshot, path, card->name, card->number, &(bool){false}));
}

char *snapshot_serials(store *snapshot)
{
    sqlite3_stmt *row =
        sql_query(snapshot, "SELECT json_group_object(CAST(origin AS TEXT), serial) FROM applied");
    char *serials =
        sql_next(snapshot, row) ? strdup((const char *)sqlite3_column_text(row, 0)) : NULL;
    if (!serials)
        sql_check(snapshot, SQLITE_NOMEM);
    sqlite3_reset(row);
    return serials;
}

bool snapshot_seal(store *snapshot, char *why, size_t why_bytes)
{
    char path[PATH_MAX] = "";
    if (!snapshot->failure)
        snprintf(path, sizeof path, "%s", sqlite3_db_filename(snapshot->sqlite, "main"));
    else
        snprintf(why, why_bytes, "cannot prepare a snapshot: %s", snapshot->why);
    store_close(snapshot);
    if (!path[0] || file_digest_append(path))
        return path[0];
    snprintf(why, why_bytes, "cannot write %s: %s", path, strerror(errno));
    return false;
}
