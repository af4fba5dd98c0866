/* How a member stores its own records. It runs inside a transaction. */
#ifndef SERVER_STORE_FLEET_OUTBOX_H
#define SERVER_STORE_FLEET_OUTBOX_H

#include "server/store/store.h"

/* Stores the records, and makes one batch of them. If one is refused, `*refused` is its index.
 * Returns false, having done nothing, on a single server. */
bool outbox_store(store *db, const record *const *items, size_t count, size_t *refused);

#endif
