/* Noticing that a database is damaged. A connection that is open cannot be relied on for that: it
 * answers from its cache, and commits to the log whatever has become of the main file. */
#ifndef SERVER_STORE_FILES_DAMAGE_H
#define SERVER_STORE_FILES_DAMAGE_H

#include <stdatomic.h>
#include <sys/stat.h>

#include "server/store/store.h"

/* Reads every page, and compares every index with its table. A failure is `db`'s. */
bool damage_check(store *db);
/* Whether `db`'s last failure means damage, as opposed to a lock or a full disk. */
bool damage_was_met(const store *db);

/* The files of a database that is open, as they were last seen. */
typedef struct {
    const char *folder;
    const atomic_bool *give_up; /* Ends a long check early. */
    struct stat main, log;
} damage_lookout;

void damage_start_looking(damage_lookout *lookout, const char *folder, const atomic_bool *give_up);
/* NULL, or what has happened to the database. It costs two system calls, unless `thoroughly` is set
 * or a file has shrunk: then everything is read. */
const char *damage_look(damage_lookout *lookout, bool thoroughly);

#endif
