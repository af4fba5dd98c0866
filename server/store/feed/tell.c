/* What each type of event says. docs/events.md lists the same. */
#include "server/store/feed/feed.h"
#include "server/store/internal.h"

#define TRACK_OF(board_id)                                                                         \
    "(SELECT c.name FROM boards o JOIN courses c USING (course_id) WHERE o.board_id = " board_id ")"
#define CHAMPIONSHIP_OF(id) "(SELECT name FROM championships h WHERE h.championship_id = " id ")"

/* Each row has a room's id, a time, and the event's own keys as JSON. An event's id is at least
 * that time in milliseconds. So ids keep rising after an old backup is restored, and readers do not
 * lose their places. */
static void tell(store *db, feed_type type, sqlite3_stmt *rows)
{
    static const char insert[] =
        "INSERT INTO feed (event_id, type, serial, room_id, data, is_local) SELECT id, ?1, "
        "(SELECT coalesce(max(serial), 0) + 1 FROM feed WHERE type = ?1), room_id, "
        "json_set(?5, '$.id', id, '$.type', ?2, '$.room', name, '$.at', "
        "strftime('%Y-%m-%dT%H:%M:%fZ', ?4 / 1000.0, 'unixepoch')), ?6 "
        "FROM (SELECT max(coalesce(max(event_id), 0) + 1, ?4) AS id FROM feed), rooms r "
        "WHERE room_id = ?3 AND NOT " IN_PRIVATE("r.room_id");
    while (db->source.hearing != RECORD_IS_REPEAT && sql_next(db, rows))
        if (sql_run(db, insert, INT(type), TEXT(feed_type_name(type)),
                    INT(sqlite3_column_int64(rows, 0)), INT(sqlite3_column_int64(rows, 1)),
                    TEXT((const char *)sqlite3_column_text(rows, 2)),
                    INT(db->source.hearing == RECORD_IS_OWN)))
            sql_run(db,
                    "DELETE FROM feed WHERE type = ?1 AND "
                    "serial <= (SELECT max(serial) FROM feed WHERE type = ?1) - ?2",
                    INT(type), INT(FEED_KEPT_OF_EACH_TYPE));
}

/* clang-format off */
static const char session_query[] =
    "SELECT room_id, ?3, json_object('session', ?4, 'track', " TRACK_OF("s.board_id") ", "
    "'championship', " CHAMPIONSHIP_OF("u.championship_id") ", 'round_id', round_id) "
    "FROM sessions s JOIN rounds u USING (round_id) WHERE round_id = ?1 AND slot = ?2";

static const char lap_query[] =
    "SELECT room_id, set_at, json_object('driver', d.name, 'track', " TRACK_OF("l.board_id") ", "
    "'event', (SELECT event FROM boards WHERE board_id = l.event_board_id), 'lap_id', lap_id, "
    "'lap_ms', lap_ms, 'sector1_ms', sector1_ms, 'sector2_ms', sector2_ms, "
    "'sector3_ms', sector3_ms, 'valid', valid, 'autopilot', autopilot, 'personal_best', ?2, "
    "'car', (SELECT car FROM lap_times WHERE lap_id = ?1), "
    "'rank', ?3, 'race_id', race_id, 'race_lap', race_lap) "
    "FROM laps l JOIN drivers d USING (driver_id) WHERE lap_id = ?1";

static const char incident_query[] =
    "SELECT room_id, ?2, json_object('driver', driver, 'other', other, 'kind', kind, "
    "'at_fault', at_fault, 'reason', reason, 'incident_id', incident_id, 'race_id', race_id, "
    "'race_lap', race_lap, 'at_ms', at_ms, 'lost_ms', lost_ms, 'other_lost_ms', other_lost_ms) "
    "FROM incidents JOIN races USING (race_id) WHERE incident_id = ?1";

/* Only `what` and `reason` are public in a steward's line. All of the server's own line is. */
static const char penalty_query[] =
    "SELECT coalesce(a.room_id, l.room_id), at, json_object('driver', subject, 'action', action, "
    "'penalty_ms', iif(action = 'penalty', CAST(round(CAST(what AS REAL) * 1000) AS INTEGER), 0), "
    "'what', nullif(coalesce(what, detail), ''), 'reason', nullif(reason, ''), "
    "'race_id', g.race_id, 'lap_id', g.lap_id) "
    "FROM log g LEFT JOIN races a ON a.race_id = g.race_id LEFT JOIN laps l ON l.lap_id = g.lap_id "
    "WHERE log_id > ? AND (what IS NOT NULL OR actor = 'server') "
    "AND action IN ('penalty', 'disqualify', 'reinstate', 'void', 'unvoid') ORDER BY log_id";

static const char result_query[] =
    "SELECT room_id, ended_at, json_object('driver', "
    "(SELECT driver FROM race_results WHERE race_id = ?1 AND position = 1 AND classified), "
    "'race_id', race_id, 'track', " TRACK_OF("a.board_id") ", "
    "'championship', " CHAMPIONSHIP_OF("a.championship_id") ", 'session', nullif(session, ''), "
    "'interrupted', ending = 2, 'results', json((SELECT json_group_array(json_object("
    "'position', position, 'driver', driver, 'team', team, 'bot', bot, 'status', status, "
    "'laps', laps, 'total_ms', total_ms, 'gap_ms', gap_ms, 'laps_down', laps_down, "
    "'best_lap_ms', best_lap_ms, 'penalty_ms', penalty_ms, 'points', "
    "(SELECT points FROM scores s WHERE s.race_id = ?1 AND s.grid = v.grid), "
    "'car', car, 'class_position', class_position)) "
    "FROM (SELECT * FROM race_results WHERE race_id = ?1 ORDER BY position) v))) "
    "FROM races a WHERE race_id = ?1 AND state = 'provisional'";
/* clang-format on */

void feed_tell_session(store *db, const record_session *session)
{
    tell(db, FEED_SESSION,
         sql_query(db, session_query, INT(session->round_id), INT(session->slot),
                   INT(session->at_unix_ms), TEXT(session_name(session->kind))));
}

void feed_tell_lap(store *db, const answer_lap *saved)
{
    const sql_value *values =
        SQL_VALUES(INT(saved->lap_id), INT(saved->personal_best), INT_OR_NULL(saved->rank));
    tell(db, FEED_LAP, sql_bind(db, lap_query, values));
    if (saved->track_record)
        tell(db, FEED_RECORD, sql_bind(db, lap_query, values));
}

void feed_tell_incident(store *db, const record_incident *incident)
{
    tell(db, FEED_INCIDENT,
         sql_query(db, incident_query, INT(record_incident_id(incident->race_id, incident->number)),
                   INT(incident->at_unix_ms)));
}

void feed_tell_penalties(store *db, int64_t after_log_id)
{
    tell(db, FEED_PENALTY, sql_query(db, penalty_query, INT(after_log_id)));
}

void feed_tell_result(store *db, int64_t race_id)
{
    tell(db, FEED_RESULT, sql_query(db, result_query, INT(race_id)));
}
