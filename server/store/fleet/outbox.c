/* A member's own batches, from when they are stored until the log brings them back. */
#include "server/store/fleet/outbox.h"

#include <stdlib.h>

#include "server/store/fleet/inside.h"
#include "server/store/spool/format.h"

static void add_to_batch(store *db, record_queue *batch, const record *item)
{
    if (queue_add(batch, item) != QUEUE_WHOLE)
        sql_check(db, SQLITE_NOMEM);
}

static void store_own(store *db, const record *item, record_queue *batch)
{
    sqlite3_str *choices = db->source.new_choices = sqlite3_str_new(db->sqlite);
    int64_t changes_before = sqlite3_total_changes64(db->sqlite);
    batch_store_record(db, item);
    sql_check(db, sqlite3_str_errcode(choices));
    /* `sync` is such a command. */
    if (item->kind != RECORD_COMMAND || sqlite3_total_changes64(db->sqlite) != changes_before) {
        if (sqlite3_str_length(choices))
            add_to_batch(db, batch,
                         &(record){.kind = RECORD_CHOICES,
                                   .payload = sqlite3_str_value(choices),
                                   .payload_bytes = (size_t)sqlite3_str_length(choices)});
        add_to_batch(db, batch, item);
    }
    sqlite3_free(sqlite3_str_finish(choices));
    db->source.new_choices = NULL;
}

static void keep_batch(store *db, const record_queue *batch)
{
    char *bytes = NULL;
    size_t byte_count = 0;
    FILE *out = open_memstream(&bytes, &byte_count);
    if (out)
        spool_encode(out, batch, SPOOL_WITH_COMMANDS);
    bool is_whole = out && !ferror(out);
    if ((out && fclose(out) != 0) || !is_whole)
        sql_check(db, SQLITE_NOMEM);
    sql_run(db,
            "INSERT INTO member_outbox (origin, serial, bytes) VALUES (?1, 1 + coalesce("
            "(SELECT max(serial) FROM member_outbox WHERE origin = ?1), "
            "(SELECT serial FROM applied WHERE origin = ?1), 0), ?2)",
            INT(db->origin), BLOB(bytes, byte_count));
    free(bytes);
}

bool outbox_store(store *db, const record *const *items, size_t count, size_t *refused)
{
    member_card card;
    if (!member_take(db, &card))
        return false;
    if (!db->origin)
        db->origin = member_random_id();
    db->source = (record_source){.origin = db->origin, .member = card.number};
    snprintf(db->source.server, sizeof db->source.server, "%s", card.name);
    undo_recording *recording = undo_start(db);
    record_queue batch = {.most_bytes = SIZE_MAX};
    for (size_t i = 0; i < count && !db->failure; i++) {
        store_own(db, items[i], &batch);
        if (sql_was_refused(db))
            *refused = i;
    }
    ratings_refresh(db);
    if (batch.first)
        keep_batch(db, &batch);
    undo_keep(db, recording, sql_int(db, "SELECT max(outbox_id) FROM member_outbox"));
    queue_clear(&batch);
    db->source = (record_source){0};
    return true;
}

log_batch take_batch(sql_row *row)
{
    log_batch batch = {.origin = take_int(row)};
    batch.serial = take_int(row);
    batch.server = (const char *)sqlite3_column_text(row->statement, row->column++);
    batch.bytes = take_blob(row, &batch.byte_count);
    return batch;
}

bool batches_visit(store *db, sqlite3_stmt *rows, int64_t *cursor, batch_visitor *visit,
                   void *context)
{
    for (bool wants_more = true; wants_more && sql_next(db, rows);) {
        sql_row row = {rows, 0};
        *cursor = take_int(&row);
        log_batch batch = take_batch(&row);
        wants_more = visit(context, &batch);
    }
    return !db->failure;
}

bool outbox_visit(store *db, int64_t *cursor, batch_visitor *visit, void *context)
{
    sql_begin(db, SQL_READ);
    batches_visit(db, sql_query(db, OUTBOX_AFTER, INT(*cursor)), cursor, visit, context);
    return sql_end(db);
}

static uint64_t read_amount(store *db, const char *query)
{
    sql_begin(db, SQL_READ);
    int64_t amount = sql_int(db, query);
    sql_end(db);
    return (uint64_t)amount;
}

/* It is emptied from the front, so the ids have no gaps. */
uint64_t outbox_count(store *db)
{
    return read_amount(db, "SELECT (SELECT max(outbox_id) FROM member_outbox) + 1 - "
                           "(SELECT min(outbox_id) FROM member_outbox)");
}

uint64_t outbox_bytes(store *db)
{
    return read_amount(db, "SELECT sum(length(bytes)) FROM member_outbox");
}
