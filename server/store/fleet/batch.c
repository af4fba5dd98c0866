/* Storing a fleet's records, so that the same log leaves every member with the same tables. */
#include <string.h>

#include "server/core/base/names.h"
#include "server/store/fleet/inside.h"
#include "server/store/season/season.h"
#include "server/store/spool/format.h"

typedef struct {
    int64_t *race_id, *round_id;
} record_numbers;

static record_numbers numbers_in(record *item)
{
    switch (item->kind) {
    case RECORD_LAP:
        return (record_numbers){&item->lap.race_id, &item->lap.round_id};
    case RECORD_RACE_START:
        return (record_numbers){&item->race_start.race_id, &item->race_start.round_id};
    case RECORD_ROUND:
        return (record_numbers){NULL, &item->round.round_id};
    case RECORD_SESSION:
    case RECORD_QUALIFYING_END:
        return (record_numbers){NULL, &item->session.round_id};
    case RECORD_RACE_ENTRY:
        return (record_numbers){&item->race_entry.race_id, NULL};
    case RECORD_RACE_END:
        return (record_numbers){&item->race_end.race_id, NULL};
    case RECORD_REPLAY:
        return (record_numbers){&item->replay.race_id, NULL};
    case RECORD_PIT_STOP:
        return (record_numbers){&item->pit_stop.race_id, NULL};
    case RECORD_INCIDENT:
        return (record_numbers){&item->incident.race_id, NULL};
    case RECORD_PROTEST:
        return (record_numbers){&item->protest.race_id, NULL};
    case RECORD_LOG:
        return (record_numbers){&item->log.race_id, NULL};
    default:
        return (record_numbers){0};
    }
}

static void use_new_number(store *db, bool is_round, int64_t *number)
{
    int64_t taken =
        number && *number
            ? sql_int(db,
                      "SELECT taken FROM renumbered WHERE (origin, is_round, given) = (?, ?, ?)",
                      INT(db->source.origin), INT(is_round), INT(*number))
            : 0;
    if (taken)
        *number = taken;
}

static void give_new_number(store *db, bool is_round, int64_t given, int64_t highest)
{
    sql_run(db,
            "INSERT OR IGNORE INTO renumbered (origin, is_round, given, taken) VALUES (?, ?, ?, ?)",
            INT(db->source.origin), INT(is_round), INT(given),
            INT(record_number_after(highest, RECORD_NOBODYS_NUMBER)));
}

/* A member whose disk has gone back in time may give out a number a second time. */
static void avoid_taken_numbers(store *db, record *item)
{
    if (item->kind == RECORD_RACE_START &&
        sql_int(db, "SELECT started_at <> ? FROM races WHERE race_id = ?",
                INT(item->race_start.start_unix_ms), INT(item->race_start.race_id)))
        give_new_number(db, false, item->race_start.race_id,
                        sql_int(db, "SELECT max(race_id) FROM races"));
    if (item->kind == RECORD_ROUND && item->round.is_new &&
        sql_int(db, "SELECT 1 FROM rounds WHERE round_id = ?", INT(item->round.round_id)))
        give_new_number(db, true, item->round.round_id,
                        sql_int(db, "SELECT max(round_id) FROM rounds"));
    record_numbers numbers = numbers_in(item);
    use_new_number(db, false, numbers.race_id);
    use_new_number(db, true, numbers.round_id);
}

/* A single server tidies up once for each transaction. Members' transactions differ, and a record
 * can depend on what the tidying has done. */
void batch_store_record(store *db, const record *item)
{
    record numbered = *item;
    avoid_taken_numbers(db, &numbered);
    record_store(db, &numbered);
    seasons_settle(db);
    store_prune(db);
}

/* Its steward was told that it was done, so the stewards' log must say that it was not. */
static void log_overruled(store *db, const record *command, const char *why)
{
    record_log line = {.at_unix_ms = command->log.at_unix_ms, .actor = "server"};
    char words[RECORD_TEXT_SIZE / 2] = "";
    for (size_t i = 0; i + 1 < command->payload_bytes && i + 1 < sizeof words; i++) {
        char letter = ((const char *)command->payload)[i];
        words[i] = (char)(letter ? letter : ' ');
    }
    char detail[2 * RECORD_TEXT_SIZE];
    snprintf(detail, sizeof detail, "%s, on %s: %s", words, db->source.server, why);
    snprintf(line.action, sizeof line.action, "overruled");
    snprintf(line.subject, sizeof line.subject, "%s", command->log.actor);
    text_copy_printable(line.detail, sizeof line.detail, detail);
    log_save(db, &line);
}

static void store_unless_refused(store *db, const record *item)
{
    answer_list earlier = {0};
    answers_move(&earlier, &db->uncommitted);
    sql_run(db, "SAVEPOINT one");
    batch_store_record(db, item);
    if (sql_was_refused(db)) {
        char why[RECORD_TEXT_SIZE];
        memcpy(why, db->why, sizeof why);
        db->failure = SQLITE_OK;
        answers_discard(&db->uncommitted);
        sql_reset_statements(db);
        sql_run(db, "ROLLBACK TO one");
        if (item->kind == RECORD_COMMAND)
            log_overruled(db, item, why);
    }
    sql_run(db, "RELEASE one");
    answers_move(&earlier, &db->uncommitted);
    db->uncommitted = earlier;
}

void batch_apply(store *db, const log_batch *batch, record_hearing hearing)
{
    record_queue records = {.most_bytes = SIZE_MAX};
    const char *fault = spool_decode(batch->bytes, batch->byte_count, &records);
    if (fault)
        sql_refuse(db, "a batch from %s %s", batch->server, fault);
    db->source = (record_source){.hearing = hearing, .origin = batch->origin};
    snprintf(db->source.server, sizeof db->source.server, "%s", batch->server);
    for (const queue_node *node = records.first; node && !db->failure; node = node->next) {
        bool is_choices = node->item.kind == RECORD_CHOICES;
        if (!is_choices)
            store_unless_refused(db, &node->item);
        db->source.choices = is_choices ? node->item.payload : NULL;
        db->source.choice_bytes = is_choices ? node->item.payload_bytes : 0;
    }
    db->source = (record_source){0};
    queue_clear(&records);
}
