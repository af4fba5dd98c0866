/* Records that the database would not take before the daemon stopped, kept for its next start. */
#ifndef SERVER_STORE_FILES_SPOOL_H
#define SERVER_STORE_FILES_SPOOL_H

#include <stdio.h>

#include "server/store/store.h"

#define SPOOL_FILE "unsaved.spool"

/* NULL, with errno, on failure. End with state_publish. */
FILE *spool_begin(const char *folder);
void spool_add(FILE *spool, const record *item);

/* Stores what the folder's spool holds, if it has one, and removes it. */
bool spool_restore(store *db);

#endif
