/* Taking back what the log has not confirmed, with SQLite's session extension. */
#include <string.h>

#include "server/core/base/memory.h"
#include "server/store/fleet/inside.h"

/* Setting out to undo costs as much as undoing a hundred laps, so batches are undone together. */
enum { UNDONE_AT_ONCE = 256, UNDONE_AT_ONCE_BYTES = 4 << 20 };

static int is_shared(void *context, const char *table)
{
    (void)context;
    return table_is_shared(table);
}

undo_recording *undo_start(store *db)
{
    undo_recording *recording = NULL;
    if (sql_check(db, sqlite3session_create(db->sqlite, "main", &recording)))
        sqlite3session_table_filter(recording, is_shared, NULL);
    return recording;
}

void undo_keep(store *db, undo_recording *recording, int64_t outbox_id)
{
    if (!recording)
        return;
    int bytes = 0;
    void *changes = NULL;
    if (outbox_id && !db->failure)
        sql_check(db, sqlite3session_changeset(recording, &bytes, &changes));
    sqlite3session_delete(recording);
    if (bytes)
        sql_run(db, "INSERT INTO member_undo (outbox_id, changes) VALUES (?, ?)", INT(outbox_id),
                BLOB(changes, bytes));
    sqlite3_free(changes);
}

/* Removes the latest rows, and returns their changes as one, or NULL if no row is left. */
static sqlite3_changegroup *take_latest(store *db)
{
    int64_t first_id = sql_int(db,
                               "SELECT min(undo_id) FROM (SELECT undo_id, sum(bytes) OVER "
                               "(ORDER BY undo_id DESC) - bytes AS later_bytes FROM ("
                               "SELECT undo_id, length(changes) AS bytes FROM member_undo "
                               "ORDER BY undo_id DESC LIMIT ?)) WHERE later_bytes < ?",
                               INT(UNDONE_AT_ONCE), INT(UNDONE_AT_ONCE_BYTES));
    sqlite3_changegroup *group = NULL;
    if (!first_id || !sql_check(db, sqlite3changegroup_new(&group)))
        return NULL;
    sqlite3_stmt *rows = sql_query(
        db, "SELECT changes FROM member_undo WHERE undo_id >= ? ORDER BY undo_id", INT(first_id));
    while (sql_next(db, rows)) {
        size_t bytes;
        void *changes = (void *)take_blob(&(sql_row){rows, 0}, &bytes);
        sql_check(db, sqlite3changegroup_add(group, (int)bytes, changes));
    }
    sql_run(db, "DELETE FROM member_undo WHERE undo_id >= ?", INT(first_id));
    return group;
}

static int give_up_at_conflict(void *context, int conflict, sqlite3_changeset_iter *change)
{
    (void)context, (void)conflict, (void)change;
    return SQLITE_CHANGESET_ABORT;
}

static void note_driver(void *context, int action, const char *schema, const char *table,
                        sqlite3_int64 row_id)
{
    (void)action, (void)schema;
    id_list *drivers = context;
    if (strcmp(table, "drivers") == 0)
        *MEMORY_APPEND(drivers->ids, drivers->count) = row_id;
}

bool undo_all(store *db)
{
    if (!sql_int(db, "SELECT 1 FROM member_undo"))
        return true;
    triggers_enable(db, false);
    if (db->untold_drivers)
        sqlite3_update_hook(db->sqlite, note_driver, db->untold_drivers);
    int result = SQLITE_OK;
    for (sqlite3_changegroup *group; (group = take_latest(db));) {
        int bytes = 0;
        void *changes = NULL;
        if (sql_check(db, sqlite3changegroup_output(group, &bytes, &changes)))
            result = sqlite3changeset_apply_v2(
                db->sqlite, bytes, changes, NULL, give_up_at_conflict, NULL, NULL, NULL,
                SQLITE_CHANGESETAPPLY_INVERT | SQLITE_CHANGESETAPPLY_NOSAVEPOINT);
        if (result == SQLITE_ABORT)
            sql_refuse(db, "another program has changed the database");
        sql_check(db, result);
        sqlite3_free(changes);
        sqlite3changegroup_delete(group);
    }
    sqlite3_update_hook(db->sqlite, NULL, NULL);
    triggers_enable(db, true);
    return result != SQLITE_ABORT;
}
