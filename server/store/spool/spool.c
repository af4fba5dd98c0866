#include "server/store/spool/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "server/store/files/damage.h"
#include "server/store/files/state.h"
#include "server/store/internal.h"

enum { STAT_BLOCK_BYTES = 512, RECORDS_AT_ONCE = 256, LARGEST_SPOOL_BYTES = 1 << 30 };

static int open_reserve(const char *folder)
{
    char path[PATH_MAX];
    state_path(folder, SPOOL_RESERVE, path);
    int fd = state_create(folder, SPOOL_RESERVE, O_WRONLY, 0600);
    return fd < 0 && errno == EEXIST ? open(path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW) : fd;
}

void spool_reserve(const char *folder, size_t queue_bytes)
{
    int fd = open_reserve(folder);
    if (fd < 0)
        return;
    struct stat file;
    struct statvfs disk;
    if (fstat(fd, &file) == 0 && fstatvfs(fd, &disk) == 0) {
        uint64_t held = (uint64_t)file.st_blocks * STAT_BLOCK_BYTES;
        /* With the names of its fields, a race's grid is larger than in memory. */
        uint64_t wanted = MIN(queue_bytes + queue_bytes / 8,
                              (held + (uint64_t)disk.f_bavail * disk.f_frsize) / 4);
        /* Its length stays 0, so that a copy of the folder does not carry the room along. */
        if (held < wanted && fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)wanted) != 0 &&
            errno == EOPNOTSUPP)
            posix_fallocate(fd, 0, (off_t)wanted);
    }
    close(fd);
}

static bool fill_reserve(const char *folder, const record_queue *records, spool_detail detail)
{
    int fd = open_reserve(folder);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        return false;
    spool_encode(file, records, detail);
    struct stat facts;
    bool written = fflush(file) == 0 && !ferror(file) && fstat(fd, &facts) == 0 &&
                   (facts.st_size == ftello(file) || ftruncate(fd, ftello(file)) == 0) &&
                   fsync(fd) == 0;
    int cause = errno;
    fclose(file);
    errno = cause;
    return written;
}

bool spool_write(const char *folder, const record_queue *records, spool_detail *detail)
{
    char reserve[PATH_MAX], spool[PATH_MAX];
    state_path(folder, SPOOL_RESERVE, reserve);
    state_path(folder, SPOOL_FILE, spool);
    for (*detail = SPOOL_WHOLE; *detail <= SPOOL_TIMES_ONLY; ++*detail)
        if (fill_reserve(folder, records, *detail))
            return rename(reserve, spool) == 0 && state_sync(folder);
    return false;
}

bool spool_read(store *db, const char *folder, record_queue *records)
{
    *records = (record_queue){.most_bytes = SIZE_MAX};
    char path[PATH_MAX];
    state_path(folder, SPOOL_FILE, path);
    FILE *file = fopen(path, "re");
    if (!file)
        return errno == ENOENT || sql_refuse(db, "cannot read %s: %s", path, strerror(errno));
    struct stat facts;
    bool fits = fstat(fileno(file), &facts) == 0 && facts.st_size <= LARGEST_SPOOL_BYTES;
    size_t size = fits ? (size_t)facts.st_size : 0;
    uint8_t *bytes = fits ? malloc(size + 1) : NULL;
    const char *fault = bytes && fread(bytes, 1, size, file) == size
                            ? spool_decode(bytes, size, records)
                            : "cannot be read";
    free(bytes);
    fclose(file);
    return !fault || sql_refuse(db, SPOOL_FILE " %s: move it away to go on without it", fault);
}

bool spool_apply(store *db, const record_queue *records, size_t *refusals)
{
    const record *items[RECORDS_AT_ONCE];
    size_t count = 0;
    *refusals = 0;
    for (const queue_node *node = records->first; node || count;) {
        for (; node && count < RECORDS_AT_ONCE; node = node->next)
            items[count++] = &node->item;
        answer_list answers = {0};
        size_t refused;
        if (store_apply_all(db, items, count, &answers, &refused)) {
            count = 0;
        } else if (refused == count) {
            return false;
        } else {
            ++*refusals;
            for (count--; refused < count; refused++)
                items[refused] = items[refused + 1];
        }
        answers_discard(&answers);
    }
    db->failure = SQLITE_OK;
    return true;
}

static bool save_file(store *db, bool is_last_try, size_t *refusals)
{
    *refusals = 0;
    char path[PATH_MAX];
    state_path(db->folder, SPOOL_FILE, path);
    struct stat facts;
    if (stat(path, &facts) != 0 && errno == ENOENT)
        return true;
    record_queue records;
    bool restored = spool_read(db, db->folder, &records) && damage_check(db);
    /* The disk may still be full: the database gets the reserved room that the spool left over. */
    (void)!truncate(path, facts.st_size);
    restored = restored && spool_apply(db, &records, refusals);
    queue_clear(&records);
    if (restored && (is_last_try || !*refusals) && unlink(path) == 0)
        state_sync(db->folder);
    return restored;
}

bool spool_restore(store *db)
{
    return save_file(db, false, &(size_t){0});
}

bool spool_finish(store *db, size_t *lost)
{
    return save_file(db, true, lost) && store_close_races(db);
}
