/* A database that is a member of a fleet. Nothing here knows of PostgreSQL.
 *
 * The fleet's log is a list of batches of records. The same records in the same order make the
 * same tables, so a member's database is always
 *
 *     a snapshot + the log after it + its own batches that it has not yet seen in the log.
 *
 * A member stores its own records at once, as a single server does. The same transaction puts them
 * in its outbox, and keeps what it would take to undo them. When the log brings another member's
 * batch, it undoes its own, applies the log, and stores again those that are still in the outbox.
 *
 * Each connection to a database is an origin, with a random id, and counts its batches in serials.
 * So a batch that reaches the log twice is applied once, and two databases can tell what each
 * lacks by comparing the last serial that they have applied of each origin. */
#ifndef SERVER_STORE_FLEET_MEMBER_H
#define SERVER_STORE_FLEET_MEMBER_H

#include <stdatomic.h>
#include <stdio.h>

#include "server/store/store.h"
#include "server/store/write/answers.h"

/* A point in a log. A position alone would not do, because a log that has lost its end fills the
 * same positions again: so each row has a random stamp. The generation changes whenever a snapshot
 * brings something that did not come through the log. */
typedef struct {
    int64_t fleet_id, generation, position, stamp;
} log_place;

typedef struct {
    char name[RECORD_LABEL_SIZE];
    uint32_t number;
    log_place place; /* How far it has applied the log. */
} member_card;

typedef struct {
    int64_t origin, serial;
    const char *server;
    const void *bytes; /* Records, in the spool's format. */
    size_t byte_count;
} log_batch;

/* member.c */
/* Positive, and never the same twice. */
int64_t member_random_id(void);
/* STORE_MISSING for a single server. */
store_result member_read(store *db, member_card *card);
bool member_set_number(store *db, uint32_t number);
bool member_has_rooms(store *db, const char *server);
/* It becomes a single server, with all that it has now. */
bool member_leave(store *db);

/* outbox.c. What a batch points to lasts until the visitor returns; false stops after it. */
typedef bool batch_visitor(void *context, const log_batch *batch);
/* Visits the batches after `*cursor`, which starts at 0, and moves it on. */
bool outbox_visit(store *db, int64_t *cursor, batch_visitor *visit, void *context);
/* 0 if it cannot be read. */
uint64_t outbox_count(store *db);
uint64_t outbox_bytes(store *db);

/* tail.c: the batches last applied, which are kept in case the log loses them. `serials` is a JSON
 * object: the last serial that the log has of each origin. */
enum { TAIL_BYTES = 64 << 20 };
/* Whether the tail has all that was applied here and that the log lacks. */
bool tail_can_mend(store *db, const char *serials, bool *can);
/* Visits those, as outbox_visit does. */
bool tail_visit(store *db, const char *serials, int64_t *cursor, batch_visitor *visit,
                void *context);

/* inbox.c: an inbox is a file of batches, so that any length of log is applied in little memory.
 * Look at ferror afterwards. */
void inbox_add(FILE *inbox, const log_batch *batch);

/* follow.c */
typedef struct {
    const char *snapshot;       /* A file to start afresh from, or NULL to go on. */
    FILE *inbox;                /* The batches that come next, or NULL. */
    log_place end;              /* Where they end. */
    const member_card *joining; /* Set for a single server that becomes a member by this. */
    const atomic_bool *give_up; /* May be NULL. */
} log_stretch;
/* One transaction, whose news for the core is moved to `answers`. It refuses a snapshot that would
 * lose something that the log has brought before. */
bool member_follow(store *db, const log_stretch *stretch, answer_list *answers);

/* snapshot.c: a snapshot is a database of what the members share, as the log has it. Each of these
 * opens one, and never returns NULL: a failure is the store's. */
/* Copies the database in `folder` to an empty file, less its outbox. */
store *snapshot_make(const char *folder, const char *path, log_place *place);
/* Checks a file that snapshot_seal has finished, and brings it up to date. */
store *snapshot_open(const char *path);
/* The same, for one that is only to be copied from. */
bool snapshot_check(const char *path, char *why, size_t why_bytes);

bool snapshot_follow(store *snapshot, FILE *inbox);
/* Adds a single server's history, which becomes that of the member `card`. */
bool snapshot_add_history(store *snapshot, const char *folder, const member_card *card,
                          bool *changed);
/* For a founder's own snapshot, in place of that. */
bool snapshot_found(store *snapshot, const member_card *card);
/* Adds what another snapshot of the same fleet has from batches that this one lacks. */
bool snapshot_add_missing(store *snapshot, const char *path, const member_card *card);
/* The last serial of each origin, as a JSON object. Yours to free(); NULL on failure. */
char *snapshot_serials(store *snapshot);
/* Closes it, and if it has not failed, adds a digest to its file. */
bool snapshot_seal(store *snapshot, char *why, size_t why_bytes);

#endif
