/* What the files of this folder ask of each other. All of it runs inside a transaction. */
#ifndef SERVER_STORE_FLEET_INSIDE_H
#define SERVER_STORE_FLEET_INSIDE_H

#include "server/store/fleet/member.h"
#include "server/store/internal.h"

/* member.c */
bool member_take(store *db, member_card *card);
/* Copied and undone rows include what the triggers did, so those must not run again. */
void triggers_enable(store *db, bool on);

/* False for the tables that are each member's own. */
bool table_is_shared(const char *table);

/* undo.c */
typedef struct sqlite3_session undo_recording;
undo_recording *undo_start(store *db);
/* Keeps what has changed since the start with the batch `outbox_id`, unless that is 0. */
void undo_keep(store *db, undo_recording *recording, int64_t outbox_id);
/* Takes back all that is kept. False, with the store refused, if the tables no longer match it. */
bool undo_all(store *db);

/* batch.c */
/* Stores one record as every member does. */
void batch_store_record(store *db, const record *item);
/* Stores all that the store does not refuse. */
void batch_apply(store *db, const log_batch *batch, record_hearing hearing);

/* outbox.c: the rows are a cursor, an origin, a serial, a server and the bytes. */
bool batches_visit(store *db, sqlite3_stmt *rows, int64_t *cursor, batch_visitor *visit,
                   void *context);
log_batch take_batch(sql_row *row);
#define OUTBOX_AFTER                                                                               \
    "SELECT outbox_id, origin, serial, (SELECT name FROM member), bytes FROM member_outbox "       \
    "WHERE outbox_id > ? ORDER BY outbox_id"

/* tail.c */
void tail_add(store *db, const log_batch *batch);

/* inbox.c */
typedef void inbox_visitor(void *context, const log_batch *batch);
void inbox_visit(store *db, FILE *inbox, inbox_visitor *visit, void *context);

/* follow.c */
/* Notes it as applied. False if it was already. */
bool batch_is_next(store *db, const log_batch *batch);

/* snapshot.c: replaces the shared tables with those of the database that is attached as `other`. */
void tables_copy_other(store *db);

/* news.c: what the core must hear when it has not been told of each change. */
void news_remember(store *db);
void news_tell_differences(store *db);
void news_tell_driver(store *db, int64_t driver_id, const answer_driver *before);

#endif
