/* Records in, answers out: the transaction around them, and what is loaded at start. */
#include <stdio.h>
#include <string.h>

#include "server/store/feed/feed.h"
#include "server/store/season/season.h"

/* More than a batch adds, so a lowered limit is reached without one long transaction. */
enum { PRUNED_AT_ONCE = 512 };

void store_answer(store *db, const record_answer *answer)
{
    if (!db->failure && !answers_add(&db->uncommitted, answer))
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

static void apply_and_tell(store *db, const record *item)
{
    bool may_penalise =
        item->kind == RECORD_LOG || item->kind == RECORD_INCIDENT || item->kind == RECORD_COMMAND;
    int64_t last_log_id = may_penalise ? sql_int(db, "SELECT max(log_id) FROM log") : 0;
    apply(db, item);
    if (may_penalise)
        feed_tell_penalties(db, last_log_id);
}

static void prune(store *db)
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

bool store_apply_all(store *db, const record *const *items, size_t count, answer_list *answers,
                     size_t *refused)
{
    bool writes = count == 0 || !record_is_query(items[0]);
    *refused = count;
    sql_begin(db, writes ? SQL_WRITE : SQL_READ);
    for (size_t i = 0; i < count && !db->failure; i++) {
        apply_and_tell(db, items[i]);
        if (sql_was_refused(db))
            *refused = i;
    }
    if (writes) {
        ratings_refresh(db);
        seasons_settle(db);
        prune(db);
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

static void load_bans(store *db, int64_t now_unix_ms, answer_hook *hook, void *context)
{
    sqlite3_stmt *bans =
        sql_query(db,
                  "SELECT by_address, target, prefix_bits, label, reason, since_at, until_at "
                  "FROM bans WHERE until_at IS NULL OR until_at > ?",
                  INT(now_unix_ms));
    while (sql_next(db, bans)) {
        record_answer answer = {.kind = ANSWER_BAN, .ok = true};
        record_ban *ban = &answer.ban;
        sql_row row = {bans, 0};
        ban->by_address = take_int(&row);
        take_bytes(&row, ban->target, sizeof ban->target);
        ban->prefix_bits = (uint8_t)take_int(&row);
        take_text(&row, ban->label, sizeof ban->label);
        take_text(&row, ban->reason, sizeof ban->reason);
        ban->since_unix_ms = take_int(&row);
        ban->until_unix_ms = take_int(&row);
        hook(context, &answer);
    }
}

static void load_mutes(store *db, int64_t now_unix_ms, answer_hook *hook, void *context)
{
    sqlite3_stmt *mutes = sql_query(
        db, "SELECT target, label, until_at FROM mutes WHERE until_at IS NULL OR until_at > ?",
        INT(now_unix_ms));
    while (sql_next(db, mutes)) {
        record_answer answer = {.kind = ANSWER_MUTE, .ok = true};
        sql_row row = {mutes, 0};
        take_text(&row, answer.mute.target, sizeof answer.mute.target);
        take_text(&row, answer.mute.label, sizeof answer.mute.label);
        answer.mute.until_unix_ms = take_int(&row);
        hook(context, &answer);
    }
}

bool store_load(store *db, int64_t now_unix_ms, answer_hook *hook, void *context)
{
    sql_begin(db, SQL_READ);
    drivers_load(db, hook, context);
    load_bans(db, now_unix_ms, hook, context);
    load_mutes(db, now_unix_ms, hook, context);
    calendars_load(db, hook, context);
    seasons_load(db, hook, context);
    record_answer loaded = {.kind = ANSWER_LOADED, .ok = true};
    loaded.loaded = (answer_loaded){1 + sql_int(db, "SELECT max(race_id) FROM races"),
                                    1 + sql_int(db, "SELECT max(round_id) FROM rounds")};
    if (!sql_end(db))
        return false;
    hook(context, &loaded);
    return true;
}
