-- The first half of a merge: finds which rows of `other` are in `main` already, and changes neither.
-- Each pair goes into TABLE_map (theirs, ours), which takes a row of either side only once. So the
-- likeliest pairs are offered first, and the rest are ignored. See merge.c for the views their_TABLE.
--
-- Here and in merge_copy.sql, CROSS JOIN fixes the order of a join, and +column keeps SQLite from
-- using that column's index. An id that stands alone as a condition asks whether there is one.

INSERT INTO courses_map
SELECT o.course_id, m.course_id FROM other.courses o JOIN main.courses m USING (digest);

INSERT OR IGNORE INTO boards_map
SELECT o.board_id, m.board_id FROM other.boards o JOIN courses_map c ON c.theirs = o.course_id
JOIN main.boards m ON (m.course_id, m.model, m.car) = (c.ours, o.model, o.car)
WHERE m.event = o.event OR same_name(m.event, o.event) ORDER BY m.event <> o.event;

INSERT OR IGNORE INTO championships_map
SELECT o.championship_id, m.championship_id FROM other.championships o, main.championships m
WHERE same_name(m.name, o.name) ORDER BY m.name <> o.name;

INSERT OR IGNORE INTO teams_map
SELECT o.team_id, m.team_id FROM other.teams o
JOIN championships_map h ON h.theirs = o.championship_id
JOIN main.teams m ON m.championship_id = h.ours AND same_name(m.name, o.name);

-- Drivers. A key can change or pass to another name, so laps in common say more than it does. But
-- two pilots can drive one lap in one tick, so without the key there must be a sign of such a change.
CREATE TEMP TABLE first_laps AS
SELECT d.driver_id AS theirs, ours AS board_id, set_at, lap_ms, sector1_ms, sector2_ms
FROM other.drivers d CROSS JOIN other.laps l ON l.lap_id IN (
    (SELECT lap_id FROM other.laps WHERE driver_id = d.driver_id ORDER BY set_at),
    (SELECT lap_id FROM other.laps WHERE driver_id = d.driver_id AND +room_id ORDER BY set_at))
CROSS JOIN boards_map ON theirs = l.board_id;
CREATE INDEX temp.first_laps_by_time ON first_laps (set_at, lap_ms);
CREATE TEMP TABLE lap_sharers (theirs INTEGER, ours INTEGER, PRIMARY KEY (theirs, ours));
INSERT INTO lap_sharers
SELECT theirs, driver_id FROM main.laps NOT INDEXED
CROSS JOIN first_laps USING (set_at, lap_ms, board_id, sector1_ms, sector2_ms)
UNION SELECT o.driver_id, m.driver_id FROM other.laps o NOT INDEXED
CROSS JOIN main.laps m NOT INDEXED USING (lap_id, set_at, lap_ms, sector1_ms, sector2_ms);

INSERT OR IGNORE INTO drivers_map
SELECT theirs, ours FROM lap_sharers
CROSS JOIN other.drivers o ON o.driver_id = theirs CROSS JOIN main.drivers m ON m.driver_id = ours
WHERE o.guest_of IS NULL AND m.guest_of IS NULL AND (coalesce(o.key = m.key, 1)
    OR theirs IN (SELECT driver_id FROM other.log WHERE action IN ('enrol', 'rekey'))
    OR ours IN (SELECT driver_id FROM main.log WHERE action IN ('enrol', 'rekey')))
ORDER BY o.key IS NOT m.key, o.folded <> m.folded, theirs <> ours;
INSERT OR IGNORE INTO drivers_map
SELECT o.driver_id, m.driver_id FROM other.drivers o JOIN main.drivers m USING (key);
INSERT OR IGNORE INTO drivers_map
SELECT o.driver_id, m.driver_id FROM other.drivers o JOIN main.drivers m USING (guest_of, guest_key);
INSERT OR IGNORE INTO drivers_map
SELECT o.driver_id, m.driver_id FROM other.log o CROSS JOIN main.log m USING (at, actor, action, subject)
WHERE action IN ('enrol', 'rekey', 'rename', 'sign-up') AND o.driver_id AND m.driver_id;
-- One who has no key, code or lap is known only by name, which an earlier merge may have tagged.
INSERT OR IGNORE INTO drivers_map
WITH o AS MATERIALIZED (SELECT * FROM other.drivers d WHERE coalesce(key, code_digest, guest_of) IS NULL
        AND NOT EXISTS (SELECT 1 FROM other.laps WHERE driver_id = d.driver_id)),
    m AS MATERIALIZED (SELECT * FROM main.drivers d WHERE coalesce(key, code_digest, guest_of) IS NULL
        AND NOT EXISTS (SELECT 1 FROM main.laps WHERE driver_id = d.driver_id))
SELECT o.driver_id, m.driver_id FROM o, m WHERE m.folded = o.folded OR (m.name LIKE '%#______'
    AND instr(o.name, substr(m.name, 1, length(m.name) - 7)) = 1);

-- Laps. One that was imported may be a guest's, so it also goes by the key or the proof in its file.
INSERT OR IGNORE INTO laps_map
SELECT o.lap_id, m.lap_id FROM drivers_map d
CROSS JOIN other.laps o INDEXED BY laps_by_driver ON o.driver_id = d.theirs
CROSS JOIN main.laps m INDEXED BY laps_by_driver
    ON (m.driver_id, m.set_at, m.lap_ms) = (d.ours, o.set_at, o.lap_ms)
ORDER BY (o.room_id IS NULL) <> (m.room_id IS NULL), o.lap_id, m.lap_id;

CREATE TEMP TABLE import_times (set_at INTEGER PRIMARY KEY);
INSERT INTO import_times SELECT set_at FROM other.imports CROSS JOIN other.laps USING (lap_id)
UNION SELECT set_at FROM main.imports CROSS JOIN main.laps USING (lap_id);
CREATE TEMP TABLE loose_laps AS
SELECT lap_id, set_at, lap_ms, board_id, origin, coalesce(driver_key, key) AS key
FROM main.laps NOT INDEXED CROSS JOIN main.drivers USING (driver_id) LEFT JOIN main.imports USING (lap_id)
WHERE set_at IN import_times AND lap_id NOT IN (SELECT ours FROM laps_map);
CREATE INDEX temp.loose_laps_by_time ON loose_laps (set_at, lap_ms);
INSERT OR IGNORE INTO laps_map
SELECT o.lap_id, m.lap_id FROM other.laps o NOT INDEXED CROSS JOIN loose_laps m USING (set_at, lap_ms)
CROSS JOIN boards_map b ON (b.theirs, b.ours) = (o.board_id, m.board_id)
CROSS JOIN other.drivers d ON d.driver_id = o.driver_id LEFT JOIN other.imports i ON i.lap_id = o.lap_id
WHERE coalesce(i.origin, m.origin) IS NOT NULL AND (m.key = coalesce(driver_key, d.key) OR
    (SELECT bytes FROM other.proofs WHERE lap_id = o.lap_id) =
    (SELECT bytes FROM main.proofs WHERE lap_id = m.lap_id))
ORDER BY m.key IS NOT coalesce(driver_key, d.key), m.origin IS NOT i.origin;

-- Races. Copies of a room, and rooms of one name on two servers, can start in the same millisecond,
-- so the grids must agree too: on one of the people, if there are any.
CREATE TEMP TABLE our_starts AS
SELECT race_id, started_at, course_id, name FROM main.races a
JOIN main.rooms r ON r.room_id = a.room_id JOIN main.boards USING (board_id);
CREATE INDEX temp.our_starts_by_time ON our_starts (started_at);
INSERT OR IGNORE INTO races_map
SELECT theirs, ours FROM (
    SELECT o.race_id AS theirs, m.race_id AS ours, (
        SELECT avg(d.ours IS f.driver_id) FROM other.entries e
        CROSS JOIN main.entries f ON (f.race_id, f.grid) = (m.race_id, e.grid)
        LEFT JOIN drivers_map d ON d.theirs = e.driver_id
        WHERE e.race_id = o.race_id AND +f.driver_id) AS agreement
    FROM other.races o CROSS JOIN our_starts m USING (started_at)
    CROSS JOIN other.rooms r ON r.room_id = o.room_id CROSS JOIN other.boards b USING (board_id)
    CROSS JOIN courses_map c ON (c.theirs, c.ours) = (b.course_id, m.course_id)
    WHERE same_name(r.name, m.name))
WHERE agreement IS NOT 0.0 ORDER BY agreement DESC, theirs <> ours, theirs, ours;

-- Rooms. What either side has made private is so afterwards.
CREATE TEMP TABLE room_pairs AS
SELECT o.room_id AS theirs, m.room_id AS ours FROM laps_map p
CROSS JOIN other.laps o ON o.lap_id = p.theirs CROSS JOIN main.laps m ON m.lap_id = p.ours
WHERE o.room_id AND m.room_id
UNION SELECT o.room_id, m.room_id FROM races_map p
CROSS JOIN other.races o ON o.race_id = p.theirs CROSS JOIN main.races m ON m.race_id = p.ours;
CREATE TEMP TABLE hidden_rooms AS
SELECT DISTINCT ours FROM room_pairs
JOIN other.rooms o ON o.room_id = theirs JOIN main.rooms m ON m.room_id = ours
WHERE o.private AND NOT m.private;

-- A member that leaves takes every public room as its own. On its return, those that it has not
-- used are their servers' again, and several of its rows may be one row here.
CREATE TEMP TABLE unused_rooms AS
SELECT room_id FROM other.rooms WHERE server = '' AND EXISTS (SELECT 1 FROM room_pairs)
EXCEPT SELECT room_id FROM other.laps WHERE lap_id NOT IN (SELECT theirs FROM laps_map)
EXCEPT SELECT room_id FROM other.races WHERE race_id NOT IN (SELECT theirs FROM races_map)
EXCEPT SELECT room_id FROM other.rounds o WHERE NOT EXISTS (
    SELECT 1 FROM main.rounds WHERE (round_id, room_id) = (o.round_id, o.room_id) AND turn IS o.turn);
DROP TABLE rooms_map;
CREATE TEMP TABLE rooms_map (theirs INTEGER PRIMARY KEY, ours INTEGER);
INSERT OR IGNORE INTO rooms_map
SELECT theirs, ours FROM (
    SELECT o.room_id AS theirs, m.room_id AS ours, m.name = o.name AS is_spelt_alike,
        (o.room_id, m.room_id) IN room_pairs AS is_pair,
        o.private = (m.private OR m.room_id IN hidden_rooms) AS is_as_private,
        m.server = iif(o.server = '', (SELECT server FROM joiner), o.server) AS is_same_server
    FROM other.rooms o, main.rooms m WHERE same_name(m.name, o.name))
WHERE (is_pair OR is_as_private)
    AND (is_same_server OR (theirs IN unused_rooms AND (is_pair OR theirs = ours)))
ORDER BY is_pair DESC, theirs <> ours, is_spelt_alike DESC, ours DESC;

-- The log. An incident's number in a line's text changes with that of its race.
INSERT OR IGNORE INTO log_map
SELECT o.log_id, m.log_id FROM other.log o CROSS JOIN main.log m INDEXED BY log_by_time
    USING (at, actor, action, subject)
WHERE m.race_id IS (SELECT ours FROM races_map WHERE theirs = o.race_id)
    AND m.lap_id IS (SELECT ours FROM laps_map WHERE theirs = o.lap_id)
    AND (m.detail = o.detail OR (m.race_id <> o.race_id AND instr(o.detail, 'incident ')))
ORDER BY m.detail <> o.detail, o.log_id, m.log_id;

-- The other side's new decisions about races that both have.
CREATE TEMP TABLE rulings AS
SELECT * FROM (
    SELECT log_id AS theirs, at, actor, action, detail, action IN ('final', 'abandon', 'reopen') AS is_state,
        coalesce((SELECT ours FROM races_map WHERE theirs = g.race_id), (SELECT l.race_id
            FROM laps_map JOIN main.laps l ON l.lap_id = ours WHERE theirs = g.lap_id)) AS race_id
    FROM other.log g WHERE log_id NOT IN (SELECT theirs FROM log_map) AND (what IS NOT NULL
        OR action IN ('final', 'reopen', 'abandon')))
WHERE race_id;
CREATE INDEX temp.rulings_by_race ON rulings (race_id);

-- A member that leaves empties `applied` and closes everyone's running races. That is no news of how
-- they ended, unless they were its own. A race that is final here is left alone, unless the other
-- side has reopened it.
CREATE TEMP TABLE shared_races AS
SELECT *, our_state = 'final' AND NOT EXISTS (SELECT 1 FROM rulings g WHERE g.race_id = s.race_id
        AND action = 'reopen' AND at >= coalesce(decided_at, 0)) AS is_locked
FROM (
    SELECT m.race_id, theirs, m.state AS our_state, o.state AS their_state,
        NOT m.ending OR m.cut_off AS is_unfinished,
        o.ending AND iif(o.cut_off, NOT m.ending AND (EXISTS (SELECT 1 FROM other.applied)
            OR r.server = (SELECT server FROM joiner)), NOT m.ending OR m.cut_off) AS takes_ending,
        o.cut_off AND NOT m.cut_off AS is_theirs_cut_off,
        (SELECT max(at) FROM main.log WHERE race_id = m.race_id
         AND action IN ('final', 'abandon', 'reopen')) AS decided_at
    FROM races_map CROSS JOIN other.races o ON o.race_id = theirs
    CROSS JOIN main.races m ON m.race_id = ours CROSS JOIN main.rooms r ON r.room_id = m.room_id) s;
CREATE UNIQUE INDEX temp.shared_races_by_id ON shared_races (race_id);

-- Lines that cannot take effect stay behind. Nor is an incident's penalty lifted a second time.
INSERT INTO log_map
SELECT g.theirs, NULL FROM rulings g JOIN shared_races s USING (race_id)
WHERE is_locked OR (is_state AND is_theirs_cut_off AND NOT takes_ending)
    OR (actor = 'server' AND detail GLOB '*: overturned by the stewards (incident *' AND EXISTS (
        SELECT 1 FROM main.log m WHERE (m.race_id, m.actor, m.action) = (g.race_id, g.actor, g.action)
        AND m.detail GLOB '*: overturned by the stewards (incident *' || substr(g.detail, -5)));
DELETE FROM rulings WHERE theirs IN (SELECT theirs FROM log_map);

CREATE TEMP TABLE advanced_entries AS
SELECT s.race_id, o.grid, s.theirs, o.laps FROM shared_races s
CROSS JOIN other.entries o ON o.race_id = s.theirs
LEFT JOIN main.entries m ON (m.race_id, m.grid) = (s.race_id, o.grid)
WHERE is_unfinished AND NOT is_locked AND (m.grid IS NULL OR (takes_ending AND o.laps >= m.laps) OR
    (o.laps, o.raced_status <> 0, o.raced_penalty_ms) > (m.laps, m.raced_status <> 0, m.raced_penalty_ms));

-- Races whose results are to be worked out, and the state that each is to have.
CREATE TEMP TABLE revised_races (race_id INTEGER PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO revised_races
SELECT race_id, CASE
    WHEN EXISTS (SELECT 1 FROM rulings g WHERE g.race_id = s.race_id AND is_state
        AND at >= coalesce(decided_at, 0)) THEN their_state
    WHEN decided_at IS NOT NULL THEN our_state
    WHEN takes_ending THEN their_state
    WHEN our_state = 'abandoned' AND race_id IN (SELECT race_id FROM advanced_entries WHERE laps)
        THEN 'provisional'
    ELSE our_state END
FROM shared_races s WHERE NOT is_locked AND (takes_ending
    OR race_id IN (SELECT race_id FROM rulings) OR race_id IN (SELECT race_id FROM advanced_entries));

-- Rounds: by a race, by a session's start, or by their place in a room's calendar. Where the two
-- sides have different results for one slot, each keeps its round.
CREATE TEMP TABLE our_sessions AS SELECT round_id, slot, started_at, board_id FROM main.sessions;
CREATE INDEX temp.our_sessions_by_time ON our_sessions (started_at);
CREATE TEMP TABLE idle_rounds AS
SELECT round_id, ours AS room_id, turn, scheduled_at FROM other.rounds u
JOIN rooms_map ON theirs = u.room_id
WHERE NOT EXISTS (SELECT 1 FROM other.sessions WHERE round_id = u.round_id);
CREATE INDEX temp.idle_rounds_by_room ON idle_rounds (room_id, turn, scheduled_at);
INSERT OR IGNORE INTO rounds_map
WITH clues (theirs, ours, weight) AS (
    SELECT o.round_id, m.round_id, 1000 FROM races_map
    CROSS JOIN other.races o ON o.race_id = theirs CROSS JOIN main.races m ON m.race_id = ours
    UNION ALL
    SELECT o.round_id, m.round_id, 10 FROM other.sessions o
    CROSS JOIN our_sessions m USING (started_at, slot)
    CROSS JOIN boards_map b ON (b.theirs, b.ours) = (o.board_id, m.board_id)
    UNION ALL
    SELECT round_id, round_id, 2 FROM other.rounds o CROSS JOIN main.rounds m USING (round_id, name)
    WHERE (o.turn, o.scheduled_at) IS (m.turn, m.scheduled_at) AND (o.room_id, m.room_id) IN (
        SELECT * FROM room_pairs UNION SELECT * FROM rooms_map)
    UNION ALL
    SELECT o.round_id, m.round_id, 1 FROM main.rounds m CROSS JOIN idle_rounds o
    WHERE o.room_id = m.room_id AND o.turn IS m.turn AND o.scheduled_at IS m.scheduled_at),
pairs AS (SELECT theirs, ours, sum(weight) AS weight FROM clues GROUP BY theirs, ours)
SELECT p.theirs, p.ours FROM pairs p
CROSS JOIN other.rounds u ON u.round_id = p.theirs CROSS JOIN main.rounds v ON v.round_id = p.ours
CROSS JOIN other.rooms r ON r.room_id = u.room_id CROSS JOIN main.rooms s ON s.room_id = v.room_id
WHERE same_name(r.name, s.name) AND NOT EXISTS (
        SELECT 1 FROM other.races a CROSS JOIN main.races b ON b.round_id = p.ours AND b.slot = a.slot
        LEFT JOIN revised_races n ON n.race_id = b.race_id
        WHERE a.round_id = p.theirs AND a.race_id NOT IN (SELECT theirs FROM races_map)
        AND a.state <> 'abandoned' AND coalesce(n.state, b.state) <> 'abandoned')
    AND NOT EXISTS (
        SELECT 1 FROM other.qualifiers o CROSS JOIN main.qualifiers m
            ON (m.round_id, m.slot, m.arrival) = (p.ours, o.slot, o.arrival)
        WHERE o.round_id = p.theirs AND ((o.raced_best_ms, o.raced_best_us) IS NOT
            (m.raced_best_ms, m.raced_best_us)))
ORDER BY weight DESC, p.theirs DESC, p.ours DESC;
