/* Records that the database would not take before the daemon stopped, kept for its next start. */
#ifndef SERVER_STORE_SPOOL_SPOOL_H
#define SERVER_STORE_SPOOL_SPOOL_H

#include "server/store/spool/format.h"
#include "server/store/store.h"

#define SPOOL_FILE "unsaved.spool"
/* An empty file that owns the blocks which the spool will need, since the disk may be full. */
#define SPOOL_RESERVE "spool.reserve"

/* Reserves room for a queue of that size, but at most a quarter of what the disk has left. */
void spool_reserve(const char *folder, size_t queue_bytes);

/* Writes as much detail as fits, and says how much that was. Fails with errno. */
bool spool_write(const char *folder, const record_queue *records, spool_detail *detail);

/* Reads the folder's spool, if it has one. A failure is `db`'s. Clear the queue in any case. */
bool spool_read(store *db, const char *folder, record_queue *records);
/* Stores the records, but for any that are refused, which it counts. */
bool spool_apply(store *db, const record_queue *records, size_t *refusals);
/* Stores what the database's folder has spooled, and only then removes the file. If a record is
 * refused the file stays, because a restored database may lack a track until the daemon loads it.
 */
bool spool_restore(store *db);
/* For when the tracks are loaded: tries such a file once more, and removes it. */
bool spool_finish(store *db, size_t *lost);

#endif
