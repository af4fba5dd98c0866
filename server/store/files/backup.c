#include "server/store/files/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/key_file.h"
#include "server/store/files/state.h"
#include "server/store/schema/schema.h"
#include "server/store/spool/spool.h"
#include "server/store/sql.h"

#define DRAFT_DATABASE STATE_DATABASE ".new"

/* A file as it is: nothing is created, migrated or switched to a write-ahead log. */
static store *open_plain(const char *path, int flags)
{
    store *db = calloc(1, sizeof *db);
    if (!db)
        abort();
    db->lock = -1;
    sql_check(db, sqlite3_open_v2(path, &db->sqlite, flags, NULL));
    return db;
}

/* In one step, and so from one snapshot, however much is written meanwhile. */
static void copy_pages(store *to, store *from)
{
    sql_script(to, "PRAGMA journal_mode = OFF");
    if (to->failure)
        return;
    sqlite3_backup *copy = sqlite3_backup_init(to->sqlite, "main", from->sqlite, "main");
    sql_check(to, copy ? sqlite3_backup_step(copy, -1) : sqlite3_errcode(to->sqlite));
    sql_check(to, sqlite3_backup_finish(copy));
}

static void summarise(store *db, backup_summary *summary)
{
    summary->laps = sql_int(db, "SELECT count(*) FROM laps");
    summary->drivers = sql_int(db, "SELECT count(*) FROM drivers");
    summary->races = sql_int(db, "SELECT count(*) FROM races");
}

static bool read_key(store *backup, uint8_t seed[STATE_KEY_BYTES])
{
    if (backup->failure || schema_version(backup, &schema_current) < 0)
        return false;
    if (!sql_int(backup, "SELECT 1 FROM sqlite_schema WHERE name = 'backup_key'"))
        return sql_refuse(backup, "it holds no key, so chicanectl backup did not make it");
    sql_row row = {sql_query(backup, "SELECT seed FROM backup_key"), 0};
    return (sql_next(backup, row.statement) && take_bytes(&row, seed, STATE_KEY_BYTES)) ||
           sql_refuse(backup, "its key is damaged");
}

static bool may_replace(const char *file)
{
    struct stat facts;
    if (stat(file, &facts) != 0)
        return true;
    if (!S_ISREG(facts.st_mode) || facts.st_size == 0)
        return S_ISREG(facts.st_mode);
    uint8_t seed[STATE_KEY_BYTES];
    store *old = open_plain(file, SQLITE_OPEN_READONLY);
    bool is_backup = read_key(old, seed);
    store_close(old);
    return is_backup;
}

static bool fill_backup(store *live, const uint8_t *seed, const char *draft, const char *file,
                        backup_summary *summary, char *why, size_t why_bytes)
{
    store *copy = open_plain(draft, SQLITE_OPEN_READWRITE);
    copy_pages(copy, live);
    /* The first statement finds that the copy is in WAL mode; a backup must be a single file. */
    sql_script(copy, "CREATE TABLE backup_key (seed BLOB NOT NULL); PRAGMA journal_mode = DELETE");
    sql_run(copy, "INSERT INTO backup_key (seed) VALUES (?)", KEY(seed));
    summarise(copy, summary);
    bool filled = !copy->failure;
    if (!filled)
        snprintf(why, why_bytes, "cannot write %s: %s", file, copy->why);
    store_close(copy);
    return filled;
}

bool backup_write(const char *folder, const char *file, backup_summary *summary, char *why,
                  size_t why_bytes)
{
    uint8_t seed[STATE_KEY_BYTES];
    char draft[PATH_MAX];
    bool written = false;
    store *live = store_open(folder, STORE_READ, why, why_bytes);
    if (!live || !state_key(folder, false, seed, why, why_bytes))
        goto done;
    if (!may_replace(file)) {
        snprintf(why, why_bytes, "%s exists and is not a backup, so it is left alone", file);
        goto done;
    }
    snprintf(draft, sizeof draft, "%s.XXXXXX", file);
    int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0) {
        snprintf(why, why_bytes, "cannot write %s: %s", file, strerror(errno));
        goto done;
    }
    close(fd);
    if (fill_backup(live, seed, draft, file, summary, why, why_bytes)) {
        written = state_sync(draft) && rename(draft, file) == 0;
        snprintf(why, why_bytes, "cannot write %s: %s", file, strerror(errno));
    }
    if (written)
        state_sync(dirname(draft));
    else
        unlink(draft);
done:
    store_close(live);
    return written;
}

static bool is_sound(store *backup, uint8_t seed[STATE_KEY_BYTES])
{
    return read_key(backup, seed) &&
           (sql_int(backup, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)") ||
            sql_refuse(backup, "it is damaged"));
}

/* What cannot be read may hold anything, so it counts as in use. */
static bool is_unused(const char *folder)
{
    char path[PATH_MAX];
    state_path(folder, STATE_DATABASE, path);
    if (access(path, F_OK) != 0)
        return true;
    store *old = open_plain(path, SQLITE_OPEN_READONLY);
    bool unused = sql_int(old, "SELECT count(*) = 0 FROM drivers");
    store_close(old);
    return unused;
}

static bool draft_database(const char *folder, store *backup, char *why, size_t why_bytes)
{
    char path[PATH_MAX];
    state_path(folder, DRAFT_DATABASE, path);
    unlink(path);
    int fd = state_create(folder, DRAFT_DATABASE, O_WRONLY, 0600);
    if (fd >= 0)
        close(fd);
    store *draft = open_plain(path, SQLITE_OPEN_READWRITE);
    copy_pages(draft, backup);
    /* More people may read the database than the key. */
    sql_script(draft, "PRAGMA secure_delete = ON; DROP TABLE backup_key");
    bool drafted = !draft->failure;
    if (!drafted) {
        snprintf(why, why_bytes, "cannot write %s: %s", path, draft->why);
        unlink(path);
    }
    store_close(draft);
    return drafted;
}

static bool set_aside(const char *folder, backup_summary *summary)
{
    static const char *const files[] = {STATE_DATABASE, STATE_DATABASE "-wal",
                                        STATE_DATABASE "-shm", STATE_KEY, SPOOL_FILE};
    char aside[PATH_MAX] = "", from[PATH_MAX], to[PATH_MAX];
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        state_path(folder, files[i], from);
        if (access(from, F_OK) != 0)
            continue;
        if (!aside[0]) {
            state_path(folder, "replaced-XXXXXX", aside);
            if (!mkdtemp(aside))
                return false;
            snprintf(summary->replaced, sizeof summary->replaced, "%s", strrchr(aside, '/') + 1);
        }
        state_path(aside, files[i], to);
        if (rename(from, to) != 0)
            return false;
    }
    return true;
}

static bool put_in_place(const char *folder, const uint8_t *seed, backup_summary *summary,
                         char *why, size_t why_bytes)
{
    char draft[PATH_MAX], database[PATH_MAX], key[PATH_MAX];
    state_path(folder, DRAFT_DATABASE, draft);
    state_path(folder, STATE_DATABASE, database);
    state_path(folder, STATE_KEY, key);
    struct stat old;
    mode_t permissions = stat(database, &old) == 0 ? old.st_mode & 0777 : 0644;
    if (chmod(draft, permissions) != 0 || !set_aside(folder, summary) ||
        rename(draft, database) != 0) {
        snprintf(why, why_bytes, "cannot replace %s: %s", database, strerror(errno));
        return false;
    }
    if (!key_file_store(key, seed, why, why_bytes))
        return false;
    state_hand_over(folder, STATE_KEY);
    state_sync(folder);
    return true;
}

bool backup_restore(const char *folder, const char *file, bool force, backup_summary *summary,
                    char *why, size_t why_bytes)
{
    uint8_t seed[STATE_KEY_BYTES];
    int lock = -1;
    bool restored = false;
    *summary = (backup_summary){0};
    store *backup = open_plain(file, SQLITE_OPEN_READONLY);
    if (!is_sound(backup, seed)) {
        snprintf(why, why_bytes, "cannot restore %s: %s", file, backup->why);
        goto done;
    }
    summarise(backup, summary);
    lock = state_lock(folder, why, why_bytes);
    if (lock == STATE_LOCK_HELD)
        snprintf(why, why_bytes, "chicaned is running on %s: stop it first", folder);
    if (lock < 0)
        goto done;
    if (!force && !is_unused(folder)) {
        snprintf(why, why_bytes, "%s already has results: --force sets them aside", folder);
        goto done;
    }
    restored = draft_database(folder, backup, why, why_bytes) &&
               put_in_place(folder, seed, summary, why, why_bytes);
done:
    store_close(backup);
    if (lock >= 0)
        close(lock);
    /* Migrates it, and classifies the races that were running when it was copied. */
    store *db = restored ? store_open(folder, STORE_OWN, why, why_bytes) : NULL;
    restored = db != NULL;
    store_close(db);
    return restored;
}
