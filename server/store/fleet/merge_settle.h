/* The last step of a merge: boards, results, points and ratings, by the store's own rules. */
#ifndef SERVER_STORE_FLEET_MERGE_SETTLE_H
#define SERVER_STORE_FLEET_MERGE_SETTLE_H

#include "server/store/internal.h"

/* It reads what has changed from the temporary tables that merge_copy.sql leaves. */
void merge_settle(store *db);

#endif
