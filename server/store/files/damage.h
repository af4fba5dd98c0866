/* Noticing that a database is damaged. */
#ifndef SERVER_STORE_FILES_DAMAGE_H
#define SERVER_STORE_FILES_DAMAGE_H

#include "server/store/store.h"

/* Reads every page, and compares every index with its table. A failure is `db`'s. */
bool damage_check(store *db);
/* Whether `db`'s last failure means damage, as opposed to a lock or a full disk. */
bool damage_was_met(const store *db);

#endif
