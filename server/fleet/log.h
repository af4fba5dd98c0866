/* The fleet's log, its snapshot and its list of members, as log.sql lays them out. Every failure
 * here, a file's or the store's too, is the connection's. */
#ifndef SERVER_FLEET_LOG_H
#define SERVER_FLEET_LOG_H

#include <jansson.h>
#include <limits.h>

#include "server/fleet/postgres.h"
#include "server/store/fleet/member.h"

/* log.c */
/* Connects, makes the tables if they are missing, and refuses a newer Chicane's. */
bool log_open(postgres *pg, const char *connection);

typedef struct {
    log_place snapshot; /* Its fleet_id is 0 until the fleet is founded. */
    int64_t head;
    bool wants_snapshot;
    bool continues; /* The place that was asked about is in this log. */
} log_state;

/* Adds the batches after `*place` to the inbox and moves it on, until it reaches what was the head
 * or has taken `most_bytes`. With no inbox it only fills in the state. */
bool log_pull(postgres *pg, log_place *place, FILE *inbox, uint64_t most_bytes, log_state *state);
bool log_push_outbox(postgres *pg, store *db);
/* Appends what the log has lost, from the tail. False too, but with no failure, if that lacks it.
 */
bool log_mend(postgres *pg, store *db);

/* snapshots.c */
/* Whoever would publish must hold this lock, which lasts until the connection is closed. */
bool log_try_lock(postgres *pg);
/* The snapshot as a file, and the log after it (unless `inbox` is NULL), as they were at one
 * moment. */
bool log_download(postgres *pg, const char *path, FILE *inbox, log_place *end);
/* Seals and closes `snapshot`, whose file is `path`, and makes it the fleet's as of `place`. */
bool log_publish(postgres *pg, store *snapshot, const char *path, const log_place *place);

/* roll.c: the list of members. `run` is random, and the daemon's for as long as it runs. */
/* Whether a daemon is running under that name. It takes a few seconds to be sure. */
bool roll_has_running(postgres *pg, const char *name);
/* Sets the card's number, which is left as it is if that can be. */
bool roll_enlist(postgres *pg, member_card *card, int64_t run);
/* Says that it is alive, and returns all the members as fleet_members does. NULL on failure.
 * `*has_twin` is set if another daemon has since enlisted under its name. */
json_t *roll_call(postgres *pg, const member_card *card, int64_t run, const char *notice,
                  bool *has_twin);
void roll_sign_off(postgres *pg, const char *name, int64_t run);

/* scratch.c: files in the state folder, for snapshots and batches on their way. */
typedef enum { SCRATCH_DOWNLOAD, SCRATCH_UPLOAD, SCRATCH_INBOX } scratch_kind;
/* Makes it anew, empty and private. */
FILE *scratch_open(postgres *pg, const char *folder, scratch_kind kind, char path[PATH_MAX]);
/* The same, for SQLite to open. */
bool scratch_make(postgres *pg, const char *folder, scratch_kind kind, char path[PATH_MAX]);
void scratch_remove(const char *folder, scratch_kind kind);

#endif
