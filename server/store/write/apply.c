/* Records in, answers out, and the transaction around them. */
#include <stdio.h>
#include <string.h>

#include "server/core/base/memory.h"
#include "server/store/feed/feed.h"
#include "server/store/fleet/outbox.h"
#include "server/store/season/season.h"

/* More than a batch adds, so a lowered limit is reached without one long transaction. */
enum { PRUNED_AT_ONCE = 512 };

/* In a fleet, only a record's own server has someone waiting for it. A repeat must not be acted on
 * twice, though the core still needs to know how things stand after it. */
static bool is_for_core(store *db, const record_answer *answer)
{
    record_hearing hearing = db->source.hearing;
    switch (answer->kind) {
    case ANSWER_LAP:
    case ANSWER_COMMAND:
        return hearing == RECORD_IS_OWN;
    case ANSWER_DRIVER:
        if (hearing == RECORD_IS_REPEAT && db->untold_drivers)
            *MEMORY_APPEND(db->untold_drivers->ids, db->untold_drivers->count) =
                answer->driver.driver_id;
        return hearing != RECORD_IS_REPEAT;
    case ANSWER_DECISION:
        return hearing != RECORD_IS_REPEAT;
    default:
        return true;
    }
}

void store_answer(store *db, const record_answer *answer)
{
    if (!db->failure && is_for_core(db, answer) && !answers_add(&db->uncommitted, answer))
        sql_check(db, SQLITE_NOMEM);
}

bool record_is_query(const record *item)
{
    return item->kind == RECORD_QUERY_BOARD || item->kind == RECORD_QUERY_GHOST;
}

static void mark_save(store *db, const record_mark *mark)
{
    /* A spool of release 1.0 holds a mute as a mark. */
    record_mute mute = {.until_unix_ms = mark->value};
    if (sscanf(mark->name, "mute of %64s", mute.target) == 1) {
        memcpy(mute.label, mute.target, sizeof mute.label);
        mute_save(db, &mute);
    } else {
        round_save_mark(db, mark);
    }
}

static void apply(store *db, const record *item)
{
    switch (item->kind) {
    case RECORD_LAP:
        race_save_lap(db, &item->lap);
        if (!item->lap.driver.is_bot)
            lap_save(db, item);
        break;
    case RECORD_RACE_START:
        race_save_start(db, item);
        break;
    case RECORD_ROUND:
        round_save(db, &item->round);
        break;
    case RECORD_SESSION:
        session_save(db, &item->session);
        break;
    case RECORD_QUALIFYING_END:
        qualifying_save_end(db, item);
        break;
    case RECORD_RACE_ENTRY:
        race_save_entries(db, item->race_entry.race_id, item);
        break;
    case RECORD_PIT_STOP:
        race_save_pit_stop(db, &item->pit_stop);
        break;
    case RECORD_RACE_END:
        race_save_end(db, item);
        break;
    case RECORD_REPLAY:
        sql_run(db,
                "INSERT OR IGNORE INTO replays (race_id, part, bytes) "
                "SELECT race_id, ?2, ?3 FROM races WHERE race_id = ?1",
                INT(item->replay.race_id), INT(item->replay.part),
                BLOB(item->payload, item->payload_bytes));
        break;
    case RECORD_INCIDENT:
        incident_save(db, &item->incident);
        break;
    case RECORD_PROTEST:
        protest_save(db, &item->protest);
        break;
    case RECORD_ENROLLED:
        driver_redeem(db, &item->driver);
        break;
    case RECORD_BAN:
    case RECORD_UNBAN:
        ban_save(db, &item->ban, item->kind == RECORD_BAN);
        break;
    case RECORD_LOG:
        log_save(db, &item->log);
        break;
    case RECORD_ROOM:
        room_save(db, &item->room);
        break;
    case RECORD_CHAMPIONSHIP:
        championship_save(db, item);
        break;
    case RECORD_SCALE:
        scale_save(db, &item->scale);
        break;
    case RECORD_CALENDAR:
        calendar_save(db, item);
        break;
    case RECORD_SIGN_UP:
        sign_up_save(db, &item->sign_up);
        break;
    case RECORD_EVENT:
        event_save(db, &item->event);
        break;
    case RECORD_MARK:
        mark_save(db, &item->mark);
        break;
    case RECORD_MUTE:
        mute_save(db, &item->mute);
        break;
    case RECORD_TRACK:
        track_save(db, item);
        break;
    case RECORD_COURSE:
        course_save(db, item);
        break;
    case RECORD_TRACK_REMOVED:
        track_remove(db, item->track.name);
        break;
    case RECORD_IMPORT:
        import_save(db, item);
        break;
    case RECORD_INTERRUPT:
        races_interrupt(db, db->source.server);
        break;
    case RECORD_CHOICES:
        break;
    case RECORD_COMMAND:
        command_run(db, item);
        break;
    case RECORD_QUERY_BOARD:
        query_board(db, item);
        break;
    case RECORD_QUERY_GHOST:
        query_ghost(db, item);
        break;
    }
}

void record_store(store *db, const record *item)
{
    bool may_penalise =
        item->kind == RECORD_LOG || item->kind == RECORD_INCIDENT || item->kind == RECORD_COMMAND;
    int64_t last_log_id = may_penalise ? sql_int(db, "SELECT max(log_id) FROM log") : 0;
    apply(db, item);
    if (may_penalise)
        feed_tell_penalties(db, last_log_id);
}

void store_prune(store *db)
{
    for (int i = 0; i < PRUNED_AT_ONCE; i++)
        if (!sql_int(db, "SELECT proof_bytes > ? FROM usage", INT(db->limits.proof_bytes)) ||
            !sql_run(db, "DELETE FROM proofs WHERE lap_id = "
                         "(SELECT min(lap_id) FROM proofs WHERE NOT pinned)"))
            break;
    /* A running race keeps its replay, since a part of one is of no use. A championship's races
     * go last, and of those the provisional: they may yet be protested. */
    for (int i = 0; i < PRUNED_AT_ONCE; i++)
        if (!sql_int(db, "SELECT replay_bytes > ? FROM usage", INT(db->limits.replay_bytes)) ||
            !sql_run(db, "DELETE FROM replays WHERE race_id = coalesce("
                         "(SELECT race_id FROM replays CROSS JOIN races USING (race_id)"
                         " WHERE ending AND championship_id IS NULL ORDER BY replays.race_id),"
                         "(SELECT race_id FROM replays CROSS JOIN races USING (race_id)"
                         " WHERE ending AND state <> 'provisional' ORDER BY replays.race_id),"
                         "(SELECT race_id FROM replays CROSS JOIN races USING (race_id)"
                         " WHERE ending ORDER BY replays.race_id))"))
            break;
}

static void store_alone(store *db, const record *const *items, size_t count, size_t *refused)
{
    for (size_t i = 0; i < count && !db->failure; i++) {
        record_store(db, items[i]);
        if (sql_was_refused(db))
            *refused = i;
    }
}

bool store_apply_all(store *db, const record *const *items, size_t count, answer_list *answers,
                     size_t *refused)
{
    bool writes = count == 0 || !record_is_query(items[0]);
    *refused = count;
    sql_begin(db, writes ? SQL_WRITE : SQL_READ);
    if (!writes) {
        store_alone(db, items, count, refused);
    } else if (!outbox_store(db, items, count, refused)) {
        store_alone(db, items, count, refused);
        ratings_refresh(db);
        seasons_settle(db);
        store_prune(db);
    }
    bool is_rating = writes ? ratings_are_stale(db) : db->is_rating;
    if (!sql_end(db))
        return false;
    db->is_rating = is_rating;
    answers_move(answers, &db->uncommitted);
    return true;
}

static bool apply_one(store *db, const record *item, answer_list *answers)
{
    size_t refused;
    if (!store_apply_all(db, &item, 1, answers, &refused)) {
        answers_add_failure(answers, item, db->why);
        return false;
    }
    while (db->is_rating && store_apply_all(db, NULL, 0, answers, &refused))
        continue;
    return true;
}

bool store_apply(store *db, const record *item, answer_hook *hook, void *context)
{
    answer_list answers = {0};
    bool applied = apply_one(db, item, &answers);
    answers_deliver(&answers, hook, context);
    return applied;
}

void store_defer(void *context, const record *item)
{
    store *db = context;
    apply_one(db, item, &db->deferred);
}

void store_deliver(store *db, answer_hook *hook, void *context)
{
    answers_deliver(&db->deferred, hook, context);
}
