/* The small records: bans, mutes, the log and events. */
#include "server/store/internal.h"

void ban_save(store *db, const record_ban *ban, bool banned)
{
    sql_run(db,
            banned ? "REPLACE INTO bans (by_address, target, prefix_bits, label, reason, "
                     "since_at, until_at) VALUES (?, ?, ?, ?, ?, ?, ?)"
                   : "DELETE FROM bans WHERE (by_address, target, prefix_bits) = (?, ?, ?)",
            INT(ban->by_address), KEY(ban->target), INT(ban->prefix_bits), TEXT(ban->label),
            TEXT(ban->reason), INT(ban->since_unix_ms), INT_OR_NULL(ban->until_unix_ms));
}

void mute_save(store *db, const record_mute *mute)
{
    sql_run(db, "REPLACE INTO mutes (target, label, until_at) VALUES (?, ?, ?)", TEXT(mute->target),
            TEXT(mute->label), INT_OR_NULL(mute->until_unix_ms));
}

void log_save(store *db, const record_log *line)
{
    int64_t driver_id = driver_named(db, line->subject);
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
