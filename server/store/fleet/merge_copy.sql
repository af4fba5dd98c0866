-- The second half of a merge: copies what `main` lacks. Every row of `other` now has its number here,
-- and new_TABLE lists those that are new. No statement may touch a row that it would leave as it is.
--
-- SQLite needs `WHERE true` between a SELECT and ON CONFLICT. An incident's id is its race's, times
-- 10,000, plus its number in the race.

INSERT INTO main.courses SELECT * FROM their_courses WHERE course_id IN new_courses;
INSERT INTO main.fits SELECT * FROM their_fits WHERE true ON CONFLICT DO NOTHING;
INSERT INTO main.boards SELECT * FROM their_boards WHERE true ON CONFLICT (board_id) DO UPDATE
SET (room_id, opens_at, closes_at) = (excluded.room_id, excluded.opens_at, excluded.closes_at)
WHERE room_id IS NULL AND excluded.room_id;
INSERT INTO main.tracks SELECT * FROM their_tracks o
WHERE NOT EXISTS (SELECT 1 FROM main.tracks WHERE same_name(name, o.name));

INSERT INTO main.rooms (room_id, name, audience, private, server)
SELECT room_id, coalesce((SELECT name FROM main.rooms WHERE same_name(name, o.name)), name),
    audience, private, iif(server = '', (SELECT server FROM joiner), server)
FROM their_rooms o WHERE room_id IN new_rooms;
UPDATE main.rooms AS r
SET private = 1, audience = (SELECT min(room_id) FROM main.rooms WHERE name = r.name)
WHERE room_id IN hidden_rooms OR (private AND room_id IN new_rooms);

CREATE TEMP TABLE newcomers AS SELECT * FROM their_drivers WHERE driver_id IN new_drivers;
UPDATE newcomers SET key = NULL WHERE key IN (SELECT key FROM main.drivers);
INSERT INTO main.drivers SELECT * FROM newcomers;

-- A championship that has no rules here takes the other side's, and its line-ups.
CREATE TEMP TABLE adopted_championships AS
SELECT championship_id FROM their_scales EXCEPT SELECT championship_id FROM main.scales;
INSERT INTO main.championships SELECT * FROM their_championships WHERE true
ON CONFLICT (championship_id) DO UPDATE SET (dropped_scores, places) = (excluded.dropped_scores, excluded.places)
WHERE championship_id IN adopted_championships;
INSERT INTO main.scales SELECT * FROM their_scales WHERE championship_id IN adopted_championships;
INSERT INTO main.teams SELECT * FROM their_teams WHERE team_id IN new_teams;
UPDATE main.teams SET is_configured = 0
WHERE team_id IN new_teams AND championship_id NOT IN adopted_championships;
INSERT INTO main.lineups (championship_id, folded, name, team_id, is_entered)
SELECT championship_id, coalesce(m.folded, l.folded), iif(m.folded <> l.folded, m.name, l.name),
    team_id, is_entered
FROM their_lineups l LEFT JOIN other.drivers o USING (folded)
LEFT JOIN drivers_map ON theirs = o.driver_id LEFT JOIN main.drivers m ON m.driver_id = ours
WHERE championship_id IN adopted_championships ON CONFLICT DO NOTHING;

-- Each server's calendar is for it to say.
CREATE TEMP TABLE unplanned_rooms AS
SELECT room_id FROM main.rooms WHERE room_id IN new_rooms OR server = (SELECT server FROM joiner)
EXCEPT SELECT room_id FROM main.fixtures;
INSERT INTO main.fixtures (room_id, championship_id, name, board_id, starts_at, lapses_at)
SELECT room_id, championship_id, name, board_id, starts_at, lapses_at FROM their_fixtures
WHERE room_id IN unplanned_rooms ORDER BY fixture_id;
INSERT INTO main.hosts SELECT * FROM their_hosts
WHERE last_race_id IN new_races OR (last_race_id IS NULL AND room_id IN unplanned_rooms)
ON CONFLICT DO UPDATE SET last_race_id = excluded.last_race_id
WHERE excluded.last_race_id > coalesce(last_race_id, 0);

-- The log, and for each thing that it rules on, the line that has the last word.
INSERT INTO main.log SELECT * FROM their_log WHERE log_id IN new_log;
CREATE TEMP TABLE quoted_incidents (log_id INTEGER PRIMARY KEY, was TEXT, now TEXT);
INSERT INTO quoted_incidents
SELECT log_id, 'incident ' || id, 'incident ' || (ours * 10000 + id % 10000) FROM (
    SELECT p.ours AS log_id, a.theirs, a.ours,
        CAST(substr(detail, instr(detail, 'incident ' || a.theirs) + 9) AS INTEGER) AS id
    FROM other.log o CROSS JOIN races_map a ON a.theirs = o.race_id
    CROSS JOIN log_map p ON p.theirs = o.log_id WHERE +p.ours IN new_log)
WHERE ours <> theirs AND id / 10000 = theirs;
UPDATE main.log AS g SET detail = replace(detail, was, now), what = replace(what, was, now)
FROM quoted_incidents n WHERE g.log_id = n.log_id;

CREATE TEMP TABLE last_words AS
SELECT topic, about, action, log_id IN new_log AS is_new FROM (
    SELECT *, row_number() OVER (PARTITION BY topic, about ORDER BY at DESC, log_id DESC) AS age FROM (
        SELECT 'lap' AS topic, +lap_id AS about, * FROM main.log WHERE action IN ('void', 'unvoid')
        UNION ALL SELECT 'key', +driver_id, * FROM main.log WHERE action IN ('enrol', 'unenrol', 'rekey')
        UNION ALL SELECT 'name', +driver_id, * FROM main.log WHERE action = 'rename'
        UNION ALL SELECT 'trust', +subject, * FROM main.log WHERE action IN ('trust', 'distrust')
        UNION ALL SELECT 'mute', +subject, * FROM main.log WHERE action IN ('mute', 'unmute')
        UNION ALL SELECT 'incident', +CAST(substr(what, 10) AS INTEGER), * FROM main.log
        WHERE action IN ('confirm', 'overturn')))
WHERE age = 1;

-- Keys and codes. The use of a code is not logged: it shows in the code having gone.
CREATE TEMP TABLE new_keys AS
SELECT m.driver_id, o.key, o.code_digest, o.enrolled OR (m.enrolled AND action <> 'unenrol') AS enrolled
FROM last_words CROSS JOIN main.drivers m ON m.driver_id = about
CROSS JOIN drivers_map ON ours = m.driver_id CROSS JOIN other.drivers o ON o.driver_id = theirs
WHERE topic = 'key' AND (is_new OR (m.code_digest IS NOT NULL AND o.code_digest IS NULL AND o.enrolled
    AND m.driver_id NOT IN (SELECT driver_id FROM main.log WHERE action IN ('enrol', 'rekey')
        AND driver_id AND NOT EXISTS (SELECT 1 FROM log_map WHERE ours = log_id))));
UPDATE new_keys AS n SET key = NULL WHERE EXISTS (SELECT 1 FROM main.drivers
    WHERE key = n.key AND NOT EXISTS (SELECT 1 FROM drivers_map WHERE ours = driver_id));
UPDATE main.drivers AS m SET key = NULL FROM new_keys n
WHERE m.key = n.key AND m.driver_id <> n.driver_id;
UPDATE main.drivers AS m SET (key, code_digest, enrolled) = (n.key, n.code_digest, n.enrolled)
FROM new_keys n WHERE m.driver_id = n.driver_id;

UPDATE OR IGNORE main.drivers AS m SET (name, folded) = (o.name, o.folded)
FROM lap_sharers JOIN drivers_map USING (theirs, ours) JOIN other.drivers o ON o.driver_id = theirs
WHERE m.driver_id = ours AND ours IN (SELECT about FROM last_words WHERE topic = 'name' AND is_new);

INSERT INTO main.trusted SELECT * FROM other.trusted WHERE lower(hex(origin)) NOT IN (
    SELECT about FROM last_words WHERE action = 'distrust') ON CONFLICT DO NOTHING;
DELETE FROM main.trusted WHERE lower(hex(origin)) IN (
    SELECT about FROM last_words WHERE action = 'distrust' AND is_new);

INSERT INTO main.mutes SELECT * FROM other.mutes WHERE true ON CONFLICT DO UPDATE
SET (label, until_at) = (excluded.label, excluded.until_at)
WHERE excluded.label IN (SELECT about FROM last_words WHERE topic = 'mute' AND is_new);

-- A side that has a ban's line in its log, and lacks the ban, has lifted it.
CREATE TEMP TABLE shared_bans AS
SELECT subject, at FROM log_map JOIN main.log ON log_id = ours WHERE action = 'ban' AND ours NOT IN new_log;
CREATE INDEX temp.shared_bans_by_label ON shared_bans (subject, at);
CREATE TEMP TABLE unbans AS
SELECT subject, at, key, log_id IN new_log AS is_new FROM main.log
LEFT JOIN main.drivers USING (driver_id) WHERE action = 'unban';
DELETE FROM main.bans AS b
WHERE EXISTS (SELECT 1 FROM shared_bans WHERE subject = label AND at >= since_at)
    AND EXISTS (SELECT 1 FROM unbans WHERE is_new AND at >= since_at)
    AND (by_address, target, prefix_bits) NOT IN (SELECT by_address, target, prefix_bits FROM other.bans);
INSERT INTO main.bans SELECT * FROM other.bans
WHERE NOT EXISTS (SELECT 1 FROM shared_bans WHERE subject = label AND at >= since_at)
    AND NOT EXISTS (SELECT 1 FROM unbans WHERE NOT is_new AND at >= since_at
        AND iif(by_address OR key IS NULL, subject = label, key = target))
ON CONFLICT DO UPDATE SET (label, reason, since_at, until_at) =
    (excluded.label, excluded.reason, excluded.since_at, excluded.until_at)
WHERE excluded.since_at > since_at;

-- Laps. One that was imported here gives way to the lap as it was driven, and leaves it its number.
CREATE TEMP TABLE replaced_imports AS
SELECT m.lap_id, m.driver_id, m.board_id FROM main.imports CROSS JOIN main.laps m USING (lap_id)
CROSS JOIN laps_map ON ours = m.lap_id CROSS JOIN other.laps o ON o.lap_id = theirs WHERE o.room_id;
DELETE FROM main.imports WHERE lap_id IN (SELECT lap_id FROM replaced_imports);
DELETE FROM main.laps WHERE lap_id IN (SELECT lap_id FROM replaced_imports);
UPDATE main.careers AS c SET (laps, last_lap_at) = (
    SELECT count(*), max(set_at) FROM main.laps WHERE driver_id = c.driver_id AND +room_id IS NULL)
WHERE room_id = 0 AND driver_id IN (SELECT driver_id FROM replaced_imports);
DELETE FROM main.careers WHERE room_id = 0 AND laps = 0;
INSERT INTO new_laps SELECT lap_id FROM replaced_imports;

INSERT INTO main.laps SELECT * FROM their_laps WHERE lap_id IN new_laps;
-- The number of the lap that was copied follows the 31 characters of the sentence.
UPDATE main.laps SET unranked_reason = coalesce((SELECT substr(unranked_reason, 1, 31) || ours
    FROM laps_map WHERE theirs = CAST(substr(unranked_reason, 32) AS INTEGER)), unranked_reason)
WHERE lap_id IN new_laps AND unranked_reason GLOB 'its controls are a copy of lap *';
INSERT INTO main.imports SELECT * FROM their_imports WHERE lap_id IN new_laps;
INSERT INTO main.proofs SELECT * FROM their_proofs o
WHERE NOT EXISTS (SELECT 1 FROM main.proofs WHERE lap_id = o.lap_id);
UPDATE main.proofs SET pinned = 1
WHERE NOT pinned AND lap_id IN (SELECT lap_id FROM their_proofs WHERE pinned);

CREATE TEMP TABLE overruled_laps AS
SELECT lap_id FROM last_words CROSS JOIN main.laps ON lap_id = about
WHERE topic = 'lap' AND (is_new OR lap_id IN new_laps) AND voided <> (action = 'void');
UPDATE main.laps SET voided = NOT voided WHERE lap_id IN overruled_laps;

CREATE TEMP TABLE stale_bests AS
SELECT driver_id, board_id, event_board_id FROM main.laps WHERE lap_id IN overruled_laps
UNION SELECT driver_id, board_id, event_board_id FROM main.laps WHERE room_id IN hidden_rooms
UNION SELECT driver_id, board_id, NULL FROM replaced_imports;

-- Rounds. A slot takes the other side's session if that has the result, or else is the later.
INSERT INTO main.rounds SELECT * FROM their_rounds WHERE true ON CONFLICT DO UPDATE
SET spent = spent OR excluded.spent, due_at = iif(excluded.due_at > coalesce(due_at, 0), excluded.due_at, due_at)
WHERE excluded.spent > spent OR excluded.due_at > coalesce(due_at, 0);
CREATE TEMP TABLE replaced_sessions AS
SELECT m.round_id, m.slot FROM rounds_map CROSS JOIN other.sessions o ON o.round_id = theirs
CROSS JOIN main.sessions m ON (m.round_id, m.slot) = (ours, o.slot)
WHERE m.started_at <> o.started_at
    AND NOT EXISTS (SELECT 1 FROM main.qualifiers WHERE round_id = ours AND slot >= m.slot)
    AND NOT EXISTS (SELECT 1 FROM main.races a LEFT JOIN revised_races n USING (race_id)
        WHERE round_id = ours AND slot >= m.slot AND coalesce(n.state, a.state) <> 'abandoned')
    AND (o.started_at > m.started_at
        OR EXISTS (SELECT 1 FROM other.qualifiers WHERE round_id = theirs AND slot = o.slot));
DELETE FROM main.qualifying_laps WHERE (round_id, slot) IN replaced_sessions;
DELETE FROM main.sessions WHERE (round_id, slot) IN replaced_sessions;
INSERT INTO main.sessions SELECT * FROM their_sessions WHERE true ON CONFLICT DO NOTHING;

CREATE TEMP TABLE open_qualifying (round_id INTEGER, slot INTEGER, PRIMARY KEY (round_id, slot));
INSERT INTO open_qualifying
SELECT round_id, slot FROM their_sessions JOIN main.sessions m USING (round_id, slot, started_at)
WHERE NOT EXISTS (SELECT 1 FROM main.qualifiers WHERE round_id = m.round_id AND slot = m.slot);
INSERT INTO main.qualifying_laps SELECT * FROM their_qualifying_laps
WHERE (round_id, slot) IN open_qualifying ON CONFLICT DO NOTHING;
CREATE TEMP TABLE stale_qualifying AS
SELECT round_id, slot FROM their_qualifiers
WHERE round_id NOT IN new_rounds AND (round_id, slot) IN open_qualifying
UNION SELECT round_id, slot FROM main.qualifying_laps WHERE lap_id IN overruled_laps;
INSERT INTO main.qualifiers SELECT * FROM their_qualifiers WHERE (round_id, slot) IN open_qualifying;

-- Races. The triggers that keep careers and ratings act as a race begins or ceases to count, so each
-- is marked abandoned while its entries change.
UPDATE main.races SET state = 'abandoned' WHERE race_id IN (SELECT race_id FROM revised_races);
INSERT INTO main.races SELECT * FROM their_races WHERE race_id IN new_races;
INSERT INTO revised_races SELECT race_id, state FROM main.races WHERE race_id IN new_races;
UPDATE main.races SET state = 'abandoned' WHERE race_id IN new_races;
UPDATE main.races AS m SET (ending, ended_at, as_it_stood, cut_off) =
    (o.ending, o.ended_at, o.as_it_stood, o.cut_off)
FROM shared_races s JOIN other.races o ON o.race_id = theirs
WHERE m.race_id = s.race_id AND takes_ending AND NOT is_locked;
UPDATE main.races AS m
SET planned_laps = max(m.planned_laps, o.planned_laps), planned_s = max(m.planned_s, o.planned_s)
FROM shared_races s JOIN other.races o ON o.race_id = theirs
WHERE m.race_id = s.race_id AND is_unfinished AND NOT is_locked
    AND (o.planned_laps > m.planned_laps OR o.planned_s > m.planned_s);

INSERT INTO main.entries SELECT * FROM their_entries
WHERE race_id IN new_races OR (race_id, grid) IN (SELECT race_id, grid FROM advanced_entries)
ON CONFLICT DO UPDATE SET laps = excluded.laps, raced_us = excluded.raced_us,
    raced_best_ms = excluded.raced_best_ms, raced_penalty_ms = excluded.raced_penalty_ms,
    raced_status = excluded.raced_status, road_laps = excluded.road_laps, road_us = excluded.road_us,
    autopilot = excluded.autopilot, set_aside = excluded.set_aside;
-- A final race is provisional until it has its points.
UPDATE OR IGNORE main.races AS m SET state = iif(n.state = 'final', 'provisional', n.state)
FROM revised_races n WHERE m.race_id = n.race_id;

INSERT INTO main.crossings SELECT * FROM their_crossings WHERE true ON CONFLICT DO NOTHING;
INSERT INTO main.stops SELECT * FROM their_stops WHERE true ON CONFLICT DO NOTHING;
INSERT INTO main.replays (race_id, part, bytes) SELECT race_id, part, bytes FROM their_replays o
WHERE NOT EXISTS (SELECT 1 FROM main.replays WHERE race_id = o.race_id AND part = o.part);

CREATE TEMP TABLE new_incidents AS
SELECT incident_id FROM their_race_incidents
WHERE race_id NOT IN (SELECT race_id FROM shared_races WHERE is_locked)
EXCEPT SELECT incident_id FROM main.race_incidents;
INSERT INTO main.race_incidents SELECT * FROM their_race_incidents WHERE incident_id IN new_incidents;
CREATE TEMP TABLE their_reviews AS
SELECT * FROM their_race_incidents WHERE reviewed AND race_id IN (SELECT race_id FROM rulings);
CREATE INDEX temp.their_reviews_by_id ON their_reviews (incident_id);
UPDATE main.race_incidents AS m SET (fault_grid, reviewed, public_reason) =
    (o.fault_grid, o.reviewed, o.public_reason)
FROM their_reviews o WHERE m.incident_id = o.incident_id
    AND o.incident_id IN (SELECT about FROM last_words WHERE topic = 'incident' AND is_new);
UPDATE main.race_incidents SET penalty_ms = 0, black_flag = 0
WHERE incident_id IN (SELECT incident_id FROM their_reviews WHERE NOT (penalty_ms OR black_flag));
INSERT INTO main.protests SELECT * FROM their_protests WHERE incident_id IS NOT NULL
ON CONFLICT DO UPDATE SET (at, text) = (excluded.at, excluded.text) WHERE excluded.at > at;
UPDATE main.stale_ratings SET from_race_id = min(coalesce(from_race_id, first), first)
FROM (SELECT min(incident_id) / 10000 AS first FROM new_incidents) WHERE first;

INSERT INTO main.decisions (race_id, grid, penalty_ms, disqualified, log_id)
SELECT race_id, grid, penalty_ms, disqualified, log_id FROM their_decisions
WHERE race_id IN new_races OR log_id IN new_log ORDER BY decision_id;
-- Release 1.0 kept only each car's total, so its lines say what is new.
INSERT INTO main.decisions (race_id, grid, penalty_ms, disqualified, log_id)
SELECT g.race_id, grid, iif(g.action = 'penalty', round(CAST(g.detail AS REAL) * 1000), 0),
    iif(g.action = 'penalty', NULL, g.action = 'disqualify'), log_id
FROM rulings JOIN log_map USING (theirs) CROSS JOIN main.log g ON log_id = ours
CROSS JOIN main.entries e ON e.race_id = g.race_id
    AND coalesce(e.driver_id = g.driver_id, e.bot_name = g.subject)
WHERE g.action IN ('penalty', 'disqualify', 'reinstate') AND g.actor <> 'server'
    AND theirs NOT IN (SELECT log_id FROM other.decisions WHERE log_id);
-- Where both sides have ruled on a race, the later ruling must come last.
UPDATE main.decisions AS d SET decision_id = n.id FROM (
    SELECT decision_id, (SELECT max(decision_id) FROM main.decisions) +
        row_number() OVER (ORDER BY at, decision_id) AS id
    FROM main.decisions e LEFT JOIN main.log USING (log_id)
    WHERE e.race_id IN (SELECT race_id FROM rulings)) n
WHERE d.decision_id = n.decision_id;

INSERT INTO main.sanctions SELECT * FROM their_sanctions WHERE log_id IN new_log;

-- Sign-ups. Those accepted by the other side queue for the places here.
CREATE TEMP TABLE withdrawals AS
SELECT h.championship_id, driver_id, at, log_id IN new_log AS is_new
FROM main.log CROSS JOIN main.championships h WHERE action = 'withdraw' AND same_name(detail, name);
DELETE FROM main.sign_ups AS s WHERE state <> 'declined' AND EXISTS (SELECT 1 FROM withdrawals w
    WHERE (w.championship_id, w.driver_id) = (s.championship_id, s.driver_id) AND is_new AND at >= asked_at);
INSERT INTO main.sign_ups (championship_id, driver_id, state, asked_at, log_id)
SELECT championship_id, driver_id,
    iif(state = 'entered' AND championship_id NOT IN adopted_championships, 'reserve', state),
    asked_at, log_id
FROM their_sign_ups s WHERE state = 'declined' OR NOT EXISTS (SELECT 1 FROM withdrawals w
    WHERE (w.championship_id, w.driver_id) = (s.championship_id, s.driver_id) AND at > asked_at)
ON CONFLICT DO UPDATE SET (state, log_id) = (excluded.state, excluded.log_id)
WHERE excluded.log_id IN new_log AND (sign_ups.state, excluded.state) <> ('entered', 'reserve')
    AND (SELECT at FROM main.log WHERE log_id = excluded.log_id) >=
        coalesce((SELECT at FROM main.log WHERE log_id = sign_ups.log_id), 0);
