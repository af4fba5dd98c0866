/* Incidents, what the server made of them, and drivers' protests. */
#include <stdio.h>

#include "server/store/feed/feed.h"
#include "server/store/internal.h"

void incident_decide(store *db, const record_incident *incident, decision_kind kind,
                     int32_t penalty_ms)
{
    record_log line = {
        .at_unix_ms = incident->at_unix_ms, .race_id = incident->race_id, .actor = "server"};
    char what[32] = "black flag";
    if (kind == DECISION_PENALTY)
        snprintf(what, sizeof what, "%+.10g s", penalty_ms / 1000.0);
    snprintf(line.action, sizeof line.action, "%s",
             kind == DECISION_PENALTY      ? "penalty"
             : kind == DECISION_DISQUALIFY ? "disqualify"
                                           : "reinstate");
    snprintf(line.subject, sizeof line.subject, "%s", incident->driver);
    snprintf(line.detail, sizeof line.detail, "%s: %s (incident %lld)", what, incident->reason,
             (long long)record_incident_id(incident->race_id, incident->number));
    log_save(db, &line);
    race_decide(db, incident->race_id, incident->grid, kind, penalty_ms);
}

void incident_save(store *db, const record_incident *incident)
{
    if (!sql_run(db,
                 "INSERT OR IGNORE INTO race_incidents (incident_id, race_id, race_lap, at_ms, "
                 "at_m, kind, grid, other_grid, judged_grid, fault_grid, reason, impact_mm_s, "
                 "lost_ms, other_lost_ms, penalty_ms, black_flag) "
                 "SELECT ?1, race_id, ?3, ?4, ?5, ?6, grid, ?8, ?9, ?9, ?10, ?11, ?12, ?13, ?14, "
                 "?15 FROM entries WHERE race_id = ?2 AND grid = ?7",
                 INT(record_incident_id(incident->race_id, incident->number)),
                 INT(incident->race_id), INT(incident->race_lap), INT(incident->at_ms),
                 INT(incident->at_m), INT(incident->kind), INT(incident->grid),
                 INT_OR_NULL(incident->other_grid),
                 INT_OR_NULL(incident->is_blamed ? incident->grid : 0), TEXT(incident->reason),
                 INT(incident->impact_mm_s), INT(incident->lost_ms), INT(incident->other_lost_ms),
                 INT(incident->penalty_ms), INT(incident->black_flag)))
        return;
    feed_tell_incident(db, incident);
    if (incident->penalty_ms)
        incident_decide(db, incident, DECISION_PENALTY, (int32_t)incident->penalty_ms);
    if (incident->black_flag)
        incident_decide(db, incident, DECISION_DISQUALIFY, 0);
}

void protest_save(store *db, const record_protest *protest)
{
    sql_run(db, "REPLACE INTO protests (incident_id, grid, at, text) VALUES (?, ?, ?, ?)",
            INT(record_incident_id(protest->race_id, protest->number)), INT(protest->grid),
            INT(protest->at_unix_ms), TEXT(protest->text));
}
