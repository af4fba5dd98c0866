#include "server/store/files/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/key_file.h"
#include "server/store/files/damage.h"
#include "server/store/files/file_digest.h"
#include "server/store/files/state.h"
#include "server/store/internal.h"
#include "server/store/schema/schema.h"
#include "server/store/spool/spool.h"

#define DRAFT_DATABASE STATE_DATABASE ".new"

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

typedef struct {
    const char *folder, *file;
    char draft[PATH_MAX];
    uint8_t seed[STATE_KEY_BYTES];
    backup_summary *summary;
    char *why;
    size_t why_bytes;
} backup_job;

static bool cannot_write(const backup_job *job, const char *cause)
{
    snprintf(job->why, job->why_bytes, "cannot write %s: %s", job->file, cause);
    return false;
}

/* A server that has lost its folder starts afresh, and its nightly backup must not then replace
 * the only copy of what was lost. */
static bool may_replace(const backup_job *job)
{
    struct stat facts;
    if (stat(job->file, &facts) != 0 || (S_ISREG(facts.st_mode) && facts.st_size == 0))
        return true;
    const char *fault = "is not a backup";
    if (S_ISREG(facts.st_mode)) {
        uint8_t seed[STATE_KEY_BYTES];
        store *old = store_open_plain(job->file, SQLITE_OPEN_READONLY);
        if (read_key(old, seed))
            fault = memcmp(seed, job->seed, sizeof seed) != 0 &&
                            sql_int(old, "SELECT count(*) FROM laps") > job->summary->laps
                        ? "is the backup of another server, with more laps"
                        : NULL;
        store_close(old);
    }
    if (fault)
        snprintf(job->why, job->why_bytes, "%s exists and %s, so it is left alone", job->file,
                 fault);
    return !fault;
}

static bool fill_draft(const backup_job *job, store *live)
{
    store *copy = store_open_plain(job->draft, SQLITE_OPEN_READWRITE);
    /* The spool first: a daemon that starts meanwhile moves it into the database. */
    record_queue spooled;
    spool_read(copy, job->folder, &spooled);
    copy_pages(copy, live);
    /* The first statement finds that the copy is in WAL mode; a backup must be a single file. */
    sql_script(copy, "CREATE TABLE backup_key (seed BLOB NOT NULL, has_digest);"
                     "PRAGMA journal_mode = DELETE; PRAGMA synchronous = OFF");
    sql_run(copy, "INSERT INTO backup_key (seed, has_digest) VALUES (?, 1)", KEY(job->seed));
    if (!copy->failure && damage_check(copy) && spooled.first &&
        schema_migrate(copy, &schema_current))
        spool_apply(copy, &spooled, &(size_t){0});
    queue_clear(&spooled);
    summarise(copy, job->summary);
    if (damage_was_met(copy))
        snprintf(job->why, job->why_bytes,
                 "the database in %s is damaged, so %s is left alone: restore a backup",
                 job->folder, job->file);
    else if (copy->failure)
        cannot_write(job, copy->why);
    bool filled = !copy->failure;
    store_close(copy);
    return filled;
}

static bool write_through_draft(backup_job *job, store *live)
{
    snprintf(job->draft, sizeof job->draft, "%s.XXXXXX", job->file);
    int fd = mkostemp(job->draft, O_CLOEXEC);
    if (fd < 0)
        return cannot_write(job, strerror(errno));
    close(fd);
    bool written = fill_draft(job, live) && may_replace(job) &&
                   ((file_digest_append(job->draft) && state_sync(job->draft) &&
                     rename(job->draft, job->file) == 0) ||
                    cannot_write(job, strerror(errno)));
    if (written)
        state_sync(dirname(job->draft));
    else
        unlink(job->draft);
    return written;
}

bool backup_write(const char *folder, const char *file, backup_summary *summary, char *why,
                  size_t why_bytes)
{
    backup_job job = {folder, file, .summary = summary, .why = why, .why_bytes = why_bytes};
    *summary = (backup_summary){0};
    store *live = store_open_any_version(folder, why, why_bytes);
    bool written = live && state_key(folder, false, job.seed, why, why_bytes) &&
                   write_through_draft(&job, live);
    store_close(live);
    return written;
}

/* Backups of release 1.0 have no digest. Later ones record inside that they have one, so a backup
 * that has lost its end cannot pass for an old one. */
static bool is_sound(store *backup, const char *file, uint8_t seed[STATE_KEY_BYTES],
                     backup_summary *summary)
{
    file_digest_state digest = file_digest_check(file);
    summary->had_digest = digest == FILE_DIGEST_RIGHT;
    if (digest == FILE_DIGEST_WRONG)
        return sql_refuse(backup, "it is damaged: it does not match its digest");
    if (!read_key(backup, seed))
        return false;
    if (digest == FILE_DIGEST_ABSENT &&
        sql_int(backup, "SELECT count(*) > 1 FROM pragma_table_info('backup_key')"))
        return sql_refuse(backup, "it is damaged: the digest at its end is missing");
    return !backup->failure && damage_check(backup);
}

/* What cannot be read may hold anything, so it counts as in use. */
static bool is_unused(const char *folder)
{
    char path[PATH_MAX];
    state_path(folder, STATE_DATABASE, path);
    if (access(path, F_OK) != 0)
        return true;
    store *old = store_open_plain(path, SQLITE_OPEN_READONLY);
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
    store *draft = store_open_plain(path, SQLITE_OPEN_READWRITE);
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

/* The laps that wait in this server's own spool are newer than any backup of it, and stay to be
 * saved. */
static bool set_aside(const char *folder, bool keeps_spool, backup_summary *summary)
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
        bool stays = keeps_spool && strcmp(files[i], SPOOL_FILE) == 0;
        if ((stays ? link(from, to) : rename(from, to)) != 0)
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
    uint8_t old_seed[STATE_KEY_BYTES];
    bool is_same_server = state_key(folder, false, old_seed, why, why_bytes) &&
                          memcmp(old_seed, seed, sizeof old_seed) == 0;
    struct stat old;
    mode_t permissions = stat(database, &old) == 0 ? old.st_mode & 0777 : 0644;
    if (chmod(draft, permissions) != 0 || !set_aside(folder, is_same_server, summary) ||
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
    store *backup = store_open_plain(file, SQLITE_OPEN_READONLY);
    if (!is_sound(backup, file, seed, summary)) {
        snprintf(why, why_bytes, "cannot restore %s: %s", file,
                 backup->failure == SQLITE_CORRUPT ? "it is damaged" : backup->why);
        goto done;
    }
    lock = state_lock(folder, why, why_bytes);
    if (lock == STATE_LOCK_HELD)
        snprintf(why, why_bytes, "chicaned is running on %s: stop it first", folder);
    if (lock < 0)
        goto done;
    if (!force && !is_unused(folder)) {
        snprintf(why, why_bytes, "%s already has a database: --force sets it aside", folder);
        goto done;
    }
    restored = draft_database(folder, backup, why, why_bytes) &&
               put_in_place(folder, seed, summary, why, why_bytes);
done:
    store_close(backup);
    if (lock >= 0)
        close(lock);
    /* Migrates it, saves the spool, and classifies the races that were running when it was copied.
     */
    store *db = restored ? store_open(folder, STORE_OWN, why, why_bytes) : NULL;
    restored = db != NULL;
    if (db)
        summarise(db, summary);
    store_close(db);
    return restored;
}
