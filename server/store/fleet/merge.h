/* Brings one database's history into another. */
#ifndef SERVER_STORE_FLEET_MERGE_H
#define SERVER_STORE_FLEET_MERGE_H

#include "server/store/store.h"

/* Adds to `db`, in one transaction, whatever the database at `path` has and it lacks. Both have
 * today's schema, and the second is only read. Its rooms that have no server become `server`'s.
 * Laps, races and rounds keep their numbers, unless one of that kind is taken: then all of that
 * kind get new ones, in their order, as member `number` would give them (record_number_after).
 * `*changed` says whether there was anything to add. A failure is `db`'s. */
bool history_merge(store *db, const char *path, const char *server, uint32_t number, bool *changed);

#endif
