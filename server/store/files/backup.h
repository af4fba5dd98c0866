/* A backup is one SQLite file: the database at one moment and what was spooled, with the
 * server's key in a table and a digest at the end. */
#ifndef SERVER_STORE_FILES_BACKUP_H
#define SERVER_STORE_FILES_BACKUP_H

#include "server/store/store.h"

typedef struct {
    int64_t laps, drivers, races;
    char replaced[32]; /* After a restore: the subfolder with what was there before, if anything. */
    bool had_digest;   /* After a restore: false for a backup of release 1.0. */
} backup_summary;

/* The file, which only its owner may read, appears whole. It replaces nothing but a backup, and
 * only once it has been checked. */
bool backup_write(const char *folder, const char *file, backup_summary *summary, char *why,
                  size_t why_bytes);
/* Refused while a daemon runs, and without `force` if the folder already has drivers. */
bool backup_restore(const char *folder, const char *file, bool force, backup_summary *summary,
                    char *why, size_t why_bytes);

#endif
