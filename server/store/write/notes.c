/* The small records: bans, mutes, the log and events. */
#include "server/store/internal.h"

record_ban take_ban(sqlite3_stmt *statement)
{
    sql_row row = {statement, 0};
    record_ban ban = {.by_address = take_int(&row)};
    take_bytes(&row, ban.target, sizeof ban.target);
    ban.prefix_bits = (uint8_t)take_int(&row);
    take_text(&row, ban.label, sizeof ban.label);
    take_text(&row, ban.reason, sizeof ban.reason);
    ban.since_unix_ms = take_int(&row);
    ban.until_unix_ms = take_int(&row);
    return ban;
}

record_mute take_mute(sqlite3_stmt *statement)
{
    sql_row row = {statement, 0};
    record_mute mute = {0};
    take_text(&row, mute.target, sizeof mute.target);
    take_text(&row, mute.label, sizeof mute.label);
    mute.until_unix_ms = take_int(&row);
    return mute;
}

/* In a fleet even the core that made it is told, so that all hear bans in the log's order. */
void ban_save(store *db, const record_ban *ban, bool banned)
{
    sql_run(db,
            banned ? "REPLACE INTO bans (by_address, target, prefix_bits, label, reason, "
                     "since_at, until_at) VALUES (?, ?, ?, ?, ?, ?, ?)"
                   : "DELETE FROM bans WHERE (by_address, target, prefix_bits) = (?, ?, ?)",
            INT(ban->by_address), KEY(ban->target), INT(ban->prefix_bits), TEXT(ban->label),
            TEXT(ban->reason), INT(ban->since_unix_ms), INT_OR_NULL(ban->until_unix_ms));
    if (db->source.origin)
        store_answer(db, &(record_answer){.kind = banned ? ANSWER_BANNED : ANSWER_UNBANNED,
                                          .ok = true,
                                          .ban = *ban});
}

void mute_save(store *db, const record_mute *mute)
{
    sql_run(db, "REPLACE INTO mutes (target, label, until_at) VALUES (?, ?, ?)", TEXT(mute->target),
            TEXT(mute->label), INT_OR_NULL(mute->until_unix_ms));
    if (db->source.origin)
        store_answer(db, &(record_answer){.kind = ANSWER_MUTED, .ok = true, .mute = *mute});
}

void log_save(store *db, const record_log *line)
{
    int64_t driver_id = driver_meant(db, line->subject);
    sql_run(db,
            "INSERT INTO log (at, actor, action, subject, detail, race_id, driver_id, what, "
            "championship_id) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, iif(?3 = 'penalty', ?5, NULL), "
            "(SELECT championship_id FROM races WHERE race_id = ?6 AND ?3 = 'penalty') WHERE NOT "
            "EXISTS (SELECT 1 FROM log "
            "WHERE (at, actor, action, subject, detail) = (?1, ?2, ?3, ?4, ?5) AND +race_id IS ?6)",
            INT(line->at_unix_ms), TEXT(line->actor), TEXT(line->action), TEXT(line->subject),
            TEXT(line->detail), INT_OR_NULL(line->race_id), INT_OR_NULL(driver_id));
}

void event_save(store *db, const record_event *event)
{
    int64_t room_id = room_for(db, &event->room);
    int64_t board_id = board_for(db, event->course, event->name);
    sql_run(db,
            "UPDATE boards SET room_id = ?, opens_at = ?, closes_at = ? WHERE (course_id, model, "
            "event) = "
            "(SELECT course_id, model, event FROM boards WHERE board_id = ?)",
            INT(room_id), INT_OR_NULL(event->opens_unix_ms), INT_OR_NULL(event->closes_unix_ms),
            INT(board_id));
}
