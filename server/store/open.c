/* Opening and closing a connection. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/core/base/memory.h"
#include "server/store/files/damage.h"
#include "server/store/files/state.h"
#include "server/store/schema/schema.h"
#include "server/store/season/season.h"
#include "server/store/spool/spool.h"

#define TEXT_OF(word) #word
#define DIGITS_OF(macro) TEXT_OF(macro)

enum { BUSY_TIMEOUT_MS = 5000 };

static bool exists(const char *folder, const char *file)
{
    char path[PATH_MAX];
    state_path(folder, file, path);
    return access(path, F_OK) == 0;
}

/* For a user who may only read. If another program closed the database last, it deleted the log's
 * files, and this user cannot make them again. But no log means no writer, so the main file holds
 * everything and can be opened as immutable. */
static int open_without_log(store *db, const char *path)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, "file:");
    for (const char *at = path; *at; at++)
        sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*at);
    sqlite3_str_appendall(uri, "?immutable=1");
    char *text = sqlite3_str_finish(uri);
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    int result = text ? sqlite3_open_v2(text, &db->sqlite, flags, NULL) : SQLITE_NOMEM;
    sqlite3_free(text);
    return result;
}

static int open_file(store *db, const char *path, store_mode mode)
{
    if (mode == STORE_READ && !exists(db->folder, STATE_DATABASE "-wal") &&
        access(db->folder, W_OK) != 0)
        return open_without_log(db, path);
    int flags = mode == STORE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
    return sqlite3_open_v2(path, &db->sqlite, flags | SQLITE_OPEN_NOMUTEX, NULL);
}

static bool connect_to(store *db, const char *path, store_mode mode, bool any_version)
{
    if (!sql_check(db, open_file(db, path, mode)))
        return false;
    sqlite3_busy_timeout(db->sqlite, BUSY_TIMEOUT_MS);
    stored_names_prepare(db);
    /* If it turns out to be another program's, closing must not fold its log into it. */
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
                      exists(db->folder, STATE_DATABASE "-wal"), NULL);
    int version = schema_version(db, &schema_current);
    if (version < 0)
        return false;
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    /* Without the log's files, a user who may only read cannot open the database at all. */
    sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_PERSIST_WAL, &(int){1});
    sql_script(db, "PRAGMA cache_size = -1024");
    if (mode == STORE_READ)
        return any_version || version == schema_current.version ||
               sql_refuse(db, "it is not up to date: start chicaned once");
    if (sqlite3_db_readonly(db->sqlite, "main"))
        return sql_refuse(db, "it is read-only");
    sql_script(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                   "PRAGMA secure_delete = FAST;"
                   "PRAGMA journal_size_limit = " DIGITS_OF(STORE_LOG_BYTES_KEPT));
    return !db->failure &&
           (version == schema_current.version || schema_migrate(db, &schema_current));
}

bool store_close_races(store *db)
{
    sql_begin(db, SQL_READ);
    bool is_cut_short =
        sql_int(db, "SELECT 1 FROM races WHERE ending = 0 AND +room_id IN " ROOMS_OF(OWN_SERVER));
    bool needed = is_cut_short || ratings_are_stale(db);
    if (!sql_end(db) || !needed)
        return !db->failure;
    /* One transaction only: a start or a stop must not wait for all the ratings. The answers are
     * dropped, because no core is running. */
    const record *interrupt = &(record){.kind = RECORD_INTERRUPT};
    answer_list answers = {0};
    bool closed = store_apply_all(db, &interrupt, is_cut_short, &answers, &(size_t){0});
    answers_discard(&answers);
    return closed;
}

/* Looks before it writes, so that a start on a full disk or a locked database still serves. */
static bool follow_model(store *db)
{
    sql_begin(db, SQL_READ);
    bool needed = tracks_need_boards(db);
    if (!sql_end(db) || !needed)
        return !db->failure;
    sql_begin(db, SQL_WRITE);
    tracks_add_boards(db);
    return sql_end(db);
}

/* Stops a server whose database has gone from starting afresh unnoticed. The key, the spool and the
 * log are all made after the database, so any of them shows that there was one. A key with no lock
 * file beside it was only copied in, and does not count. */
static bool has_lost_its_database(const char *folder, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    state_path(folder, STATE_DATABASE, path);
    struct stat facts;
    bool is_there = stat(path, &facts) == 0;
    if (is_there ? facts.st_size > 0 : errno != ENOENT)
        return false;
    const char *witness = exists(folder, STATE_KEY) && (is_there || exists(folder, STATE_LOCK))
                              ? STATE_KEY
                          : exists(folder, SPOOL_FILE)            ? SPOOL_FILE
                          : exists(folder, STATE_DATABASE "-wal") ? STATE_DATABASE "-wal"
                                                                  : NULL;
    if (witness)
        snprintf(why, why_bytes,
                 "the database %s is %s, though %s shows that a server has run there: restore a "
                 "backup, or move the folder away to start afresh",
                 path, is_there ? "empty" : "missing", witness);
    return witness;
}

static bool prepare_folder(store *db, store_mode mode, char *why, size_t why_bytes)
{
    if (has_lost_its_database(db->folder, why, why_bytes))
        return false;
    if (mode == STORE_READ) {
        if (exists(db->folder, STATE_DATABASE) || errno != ENOENT)
            return true;
        snprintf(why, why_bytes, "there is no database in %s: start chicaned, or give --state-dir",
                 db->folder);
        return false;
    }
    if (mode == STORE_OWN)
        db->lock = state_lock(db->folder, why, why_bytes);
    if (mode == STORE_OWN ? db->lock < 0 : !state_make(db->folder, why, why_bytes))
        return false;
    int fd = state_create(db->folder, STATE_DATABASE, O_WRONLY, 0644);
    if (fd >= 0)
        close(fd);
    else if (errno != EEXIST) {
        snprintf(why, why_bytes, "cannot write in the state folder %s: %s", db->folder,
                 strerror(errno));
        return false;
    }
    return true;
}

typedef struct {
    store_mode mode;
    bool any_version;
    bool may_pass; /* Set after a failure that waiting could cure. */
} opening;

static store *open_folder(const char *folder, opening *how, char *why, size_t why_bytes)
{
    store_mode mode = how->mode;
    how->may_pass = false;
    store *db = folder[0] ? calloc(1, sizeof *db) : NULL;
    if (!db) {
        snprintf(why, why_bytes, folder[0] ? "out of memory" : "the state folder's name is empty");
        return NULL;
    }
    db->lock = -1;
    db->limits = (store_limits){INT64_MAX, INT64_MAX};
    snprintf(db->folder, sizeof db->folder, "%s", folder);
    char path[PATH_MAX] = STORE_IN_MEMORY;
    bool on_disk = strcmp(folder, STORE_IN_MEMORY) != 0;
    if (on_disk)
        state_path(folder, STATE_DATABASE, path);
    if (!on_disk || prepare_folder(db, mode, why, why_bytes)) {
        if (connect_to(db, path, mode, how->any_version) &&
            (db->lock < 0 || (spool_restore(db) && store_close_races(db) && follow_model(db))))
            return db;
        snprintf(why, why_bytes, "cannot use the database %s: %s%s", path, db->why,
                 damage_was_met(db) ? "; restore a backup" : "");
        how->may_pass = db->failure == SQLITE_BUSY ||
                        (db->failure == SQLITE_FULL && exists(folder, SPOOL_FILE));
    }
    store_close(db);
    return NULL;
}

store *store_open(const char *folder, store_mode mode, char *why, size_t why_bytes)
{
    return open_folder(folder, &(opening){.mode = mode}, why, why_bytes);
}

store *store_open_any_version(const char *folder, char *why, size_t why_bytes)
{
    return open_folder(folder, &(opening){.mode = STORE_READ, .any_version = true}, why, why_bytes);
}

store *store_own_when_free(const char *folder, void (*waiting)(const char *why), char *why,
                           size_t why_bytes)
{
    opening how = {.mode = STORE_OWN};
    store *db;
    for (unsigned tries = 0; !(db = open_folder(folder, &how, why, why_bytes)) && how.may_pass;
         tries++) {
        if (tries == 0)
            waiting(why);
        sleep(1);
    }
    return db;
}

store *store_open_plain(const char *path, int sqlite_flags)
{
    store *db = memory_zeroed(sizeof *db);
    db->lock = -1;
    db->limits = (store_limits){INT64_MAX, INT64_MAX};
    if (sql_check(db, sqlite3_open_v2(path, &db->sqlite, sqlite_flags | SQLITE_OPEN_NOMUTEX, NULL)))
        stored_names_prepare(db);
    return db;
}

void store_close(store *db)
{
    if (!db)
        return;
    answers_discard(&db->deferred);
    sql_forget_statements(db);
    sqlite3_close(db->sqlite);
    if (db->lock >= 0)
        close(db->lock);
    free(db);
}

const char *store_why(const store *db)
{
    return db->why;
}

struct sqlite3 *store_sqlite(store *db)
{
    return db->sqlite;
}

void store_set_limits(store *db, store_limits limits)
{
    db->limits = limits;
}
