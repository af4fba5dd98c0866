#include "server/store/files/damage.h"

#include <sys/param.h>

#include "server/store/files/state.h"
#include "server/store/internal.h"
#include "server/store/schema/schema.h"

enum { STEPS_BETWEEN_QUESTIONS = 10000 };

bool damage_check(store *db)
{
    sql_begin(db, SQL_READ);
    if (!sql_int(db, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)"))
        sql_check(db, SQLITE_CORRUPT);
    return sql_end(db);
}

bool damage_was_met(const store *db)
{
    return db->failure == SQLITE_CORRUPT || db->failure == SQLITE_NOTADB;
}

/* It uses stat and never opens the file: closing any descriptor of it would drop SQLite's locks in
 * this process. */
static struct stat facts_of(const char *folder, const char *file)
{
    char path[PATH_MAX];
    state_path(folder, file, path);
    struct stat facts;
    return stat(path, &facts) == 0 ? facts : (struct stat){0};
}

void damage_start_looking(damage_lookout *lookout, const char *folder, const atomic_bool *give_up)
{
    *lookout = (damage_lookout){folder, give_up, facts_of(folder, STATE_DATABASE),
                                facts_of(folder, STATE_DATABASE "-wal")};
}

static int has_given_up(void *lookout)
{
    return *((damage_lookout *)lookout)->give_up;
}

static bool fails_a_fresh_reading(damage_lookout *lookout)
{
    char path[PATH_MAX];
    state_path(lookout->folder, STATE_DATABASE, path);
    store *db = store_open_plain(path, SQLITE_OPEN_READONLY);
    if (!db->failure) {
        sqlite3_progress_handler(db->sqlite, STEPS_BETWEEN_QUESTIONS, has_given_up, lookout);
        if (schema_version(db, &schema_current) >= 0)
            damage_check(db);
    }
    /* A log that was cut short shows as an error in reading. */
    bool fails = damage_was_met(db) || sql_was_refused(db) || db->failure == SQLITE_IOERR;
    store_close(db);
    return fails;
}

const char *damage_look(damage_lookout *lookout, bool thoroughly)
{
    damage_lookout before = *lookout;
    damage_start_looking(lookout, before.folder, before.give_up);
    if (lookout->main.st_ino != before.main.st_ino)
        return STATE_DATABASE " has been removed or replaced";
    if (lookout->log.st_ino != before.log.st_ino)
        return STATE_DATABASE "-wal has been removed or replaced";
    /* Not opened to make sure, since SQLite deletes the log of an empty database. */
    if (lookout->main.st_size == 0)
        return STATE_DATABASE " has been emptied";
    /* VACUUM and checkpoints shrink them too, so this is only a reason to look. */
    bool shrank = lookout->main.st_size < before.main.st_size ||
                  lookout->log.st_size < MIN(before.log.st_size, STORE_LOG_BYTES_KEPT);
    return (thoroughly || shrank) && fails_a_fresh_reading(lookout) ? STATE_DATABASE
               " fails SQLite's integrity check"
                                                                    : NULL;
}
