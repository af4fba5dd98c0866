-- Version 2: takes a database of release 1.0 to release 1.1.

-- An audience is those who may see something: 0 the admins, -1 the public, and otherwise those in a
-- private room, by the first room_id of its name. A name has a second row if its past is private
-- and its present is not.
CREATE TABLE old_rooms AS SELECT * FROM rooms;
DROP TABLE rooms;
CREATE TABLE rooms (
    room_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE,
    audience INTEGER NOT NULL,
    private INTEGER AS (audience > 0)
);
CREATE INDEX rooms_by_name ON rooms (name);
INSERT INTO rooms (room_id, name, audience)
SELECT room_id, name, iif(private, room_id, -1) FROM old_rooms;
DROP TABLE old_rooms;

-- The boards' rows, in rank order. Every board has the admins' rows. One with private laps also has
-- rows for the public and for each of those rooms, which are its board_audiences.
CREATE TABLE board_audiences (
    board_id INTEGER NOT NULL REFERENCES boards,
    audience INTEGER NOT NULL,
    PRIMARY KEY (board_id, audience)
) WITHOUT ROWID;
CREATE TABLE old_bests AS SELECT * FROM bests;
DROP VIEW ranked_bests;
DROP TABLE bests;
DROP TABLE bands;
CREATE TABLE bests (
    board_id INTEGER NOT NULL REFERENCES boards,
    audience INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    lap_ms INTEGER NOT NULL,
    set_at INTEGER NOT NULL,
    lap_id INTEGER NOT NULL REFERENCES laps,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    PRIMARY KEY (board_id, audience, autopilot, lap_ms, set_at, lap_id)
) WITHOUT ROWID;
CREATE UNIQUE INDEX bests_by_driver ON bests (driver_id, board_id, audience, autopilot);
CREATE INDEX bests_by_time ON bests (board_id, audience, lap_ms);

-- How many rows fall in each 128 ms, so that a rank is a short sum and a short count.
CREATE TABLE bands (
    board_id INTEGER NOT NULL REFERENCES boards,
    audience INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    band INTEGER NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (board_id, audience, autopilot, band)
) WITHOUT ROWID;
CREATE TRIGGER best_added AFTER INSERT ON bests BEGIN
    INSERT INTO bands (board_id, audience, autopilot, band, size)
    VALUES (new.board_id, new.audience, new.autopilot, new.lap_ms / 128, 1)
    ON CONFLICT DO UPDATE SET size = size + 1;
END;
CREATE TRIGGER best_removed AFTER DELETE ON bests BEGIN
    UPDATE bands SET size = size - 1 WHERE (board_id, audience, autopilot, band) =
        (old.board_id, old.audience, old.autopilot, old.lap_ms / 128);
END;
CREATE VIEW ranked_rows AS
SELECT b.*,
    (SELECT coalesce(sum(size), 0) + 1 FROM bands
     WHERE board_id = b.board_id AND audience = b.audience
        AND (autopilot, band) < (b.autopilot, b.lap_ms / 128)) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND audience = b.audience AND autopilot = b.autopilot
        AND lap_ms >= b.lap_ms / 128 * 128 AND lap_ms < b.lap_ms) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND audience = b.audience AND autopilot = b.autopilot
        AND lap_ms = b.lap_ms AND (set_at, lap_id) < (b.set_at, b.lap_id)) AS rank
FROM bests b;
CREATE VIEW ranked_bests AS SELECT * FROM ranked_rows WHERE audience = 0;

-- Version 1 kept the public rows under the board's id negated.
INSERT INTO bests (board_id, audience, autopilot, lap_ms, set_at, lap_id, driver_id)
SELECT abs(board_id), -(board_id < 0), autopilot, lap_ms, set_at, lap_id, driver_id FROM old_bests;
DROP TABLE old_bests;
INSERT INTO board_audiences (board_id, audience) SELECT board_id, -1 FROM boards WHERE has_private;
ALTER TABLE boards DROP COLUMN has_private;

-- It had no rows for private rooms. Each has its own laps and the public's.
CREATE TEMP TABLE private_laps AS
SELECT a.board_id, r.audience, autopilot, lap_ms, set_at, lap_id, driver_id
FROM rooms r JOIN laps l USING (room_id)
JOIN board_audiences a ON a.board_id IN (l.board_id, l.event_board_id)
WHERE private AND eligible AND NOT voided;
INSERT INTO board_audiences (board_id, audience) SELECT DISTINCT board_id, audience FROM private_laps;
INSERT INTO bests (board_id, audience, autopilot, lap_ms, set_at, lap_id, driver_id)
SELECT board_id, audience, autopilot, lap_ms, set_at, lap_id, driver_id FROM (
    SELECT *, row_number() OVER (PARTITION BY board_id, audience, driver_id, autopilot
        ORDER BY lap_ms, set_at, lap_id) AS place
    FROM (SELECT * FROM private_laps UNION ALL
        SELECT board_id, a.audience, autopilot, lap_ms, set_at, lap_id, driver_id
        FROM board_audiences a JOIN bests b USING (board_id)
        WHERE a.audience > 0 AND b.audience = -1))
WHERE place = 1;
DROP TABLE private_laps;
UPDATE proofs SET pinned = 1
WHERE NOT pinned AND lap_id IN (SELECT lap_id FROM bests WHERE audience > 0);

-- The target is a key in hex, or ADDRESS[/BITS].
CREATE TABLE mutes (target TEXT PRIMARY KEY, label TEXT NOT NULL, until_at INTEGER) WITHOUT ROWID;
INSERT INTO mutes (target, label, until_at)
SELECT substr(name, 9), substr(name, 9), nullif(value, 0) FROM marks WHERE name GLOB 'mute of *';
DELETE FROM marks WHERE name GLOB 'mute of *';

-- As scenery_id in common/track/scenery.h.
ALTER TABLE tracks ADD COLUMN scenery INTEGER NOT NULL DEFAULT 0;

-- How the car looked, for replays, as in common/race/livery.h.
ALTER TABLE laps ADD COLUMN colour INTEGER NOT NULL DEFAULT 0;
ALTER TABLE laps ADD COLUMN number INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN colour INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN number INTEGER NOT NULL DEFAULT 0;

-- All that the search for a copied lap reads.
DROP INDEX laps_by_time;
CREATE INDEX laps_by_time
ON laps (board_id, autopilot, lap_ms, sector1_ms, sector2_ms, sector3_ms, driver_id, eligible)
WHERE eligible;

-- A round is one weekend in a room. Its sessions are numbered by slot, and a slot has one result.
-- `turn` picks the track. A round is spent once it is not to be run again.
CREATE TABLE rounds (
    round_id INTEGER PRIMARY KEY,
    room_id INTEGER NOT NULL REFERENCES rooms,
    championship_id INTEGER REFERENCES championships,
    turn INTEGER,
    scheduled_at INTEGER,
    due_at INTEGER,
    spent INTEGER NOT NULL
);
CREATE INDEX rounds_by_room ON rounds (room_id);
CREATE TABLE sessions (
    round_id INTEGER NOT NULL REFERENCES rounds,
    slot INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    board_id INTEGER NOT NULL REFERENCES boards,
    started_at INTEGER NOT NULL,
    PRIMARY KEY (round_id, slot)
) WITHOUT ROWID;

-- raced_*: what the server saw. The last two follow from that, and from which laps are void.
CREATE TABLE qualifiers (
    round_id INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    arrival INTEGER NOT NULL,
    driver_id INTEGER REFERENCES drivers,
    bot_name TEXT,
    autopilot INTEGER NOT NULL,
    raced_best_ms INTEGER,
    raced_best_us INTEGER NOT NULL,
    position INTEGER,
    best_lap_ms INTEGER,
    PRIMARY KEY (round_id, slot, arrival)
) WITHOUT ROWID;
CREATE TABLE qualifying_laps (
    lap_id INTEGER PRIMARY KEY REFERENCES laps,
    round_id INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    arrival INTEGER NOT NULL,
    at_us INTEGER NOT NULL
);
CREATE INDEX qualifying_laps_by_car ON qualifying_laps (round_id, slot, arrival);

-- The stewards' decisions about a race's cars, in order. A void is a mark on its lap.
CREATE TABLE decisions (
    decision_id INTEGER PRIMARY KEY,
    race_id INTEGER NOT NULL,
    grid INTEGER NOT NULL,
    penalty_ms INTEGER NOT NULL,
    disqualified INTEGER, -- Null where the decision leaves that as it was.
    log_id INTEGER REFERENCES log,
    FOREIGN KEY (race_id, grid) REFERENCES entries
);
CREATE INDEX decisions_by_entry ON decisions (race_id, grid);

DROP VIEW standings;
DROP VIEW race_points;
DROP VIEW race_results;

-- A race keeps the edition of the rules that it ran under (common/timing/classify.h), and what each
-- offence cost. `cut_off`: the server crashed, so its replay may lack the last seconds.
ALTER TABLE races ADD COLUMN round_id INTEGER REFERENCES rounds;
ALTER TABLE races ADD COLUMN slot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN edition INTEGER NOT NULL DEFAULT 1;
ALTER TABLE races ADD COLUMN jump_start_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN cut_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN wrong_way_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN as_it_stood INTEGER NOT NULL DEFAULT 0;
ALTER TABLE races ADD COLUMN cut_off INTEGER NOT NULL DEFAULT 0;

-- In version 1 each race of a championship was a round, and marks held each room's place.
INSERT INTO rounds (round_id, room_id, championship_id, spent)
SELECT race_id, room_id, championship_id, 1 FROM races WHERE championship_id IS NOT NULL;
INSERT INTO sessions (round_id, slot, kind, board_id, started_at)
SELECT race_id, 0, 2, board_id, started_at FROM races WHERE championship_id IS NOT NULL;
UPDATE races SET round_id = iif(championship_id, race_id, NULL), cut_off = ending = 2;
INSERT INTO rounds (room_id, turn, scheduled_at, spent)
SELECT room_id, iif(m.name GLOB 'round of *', value - 1, NULL),
    iif(m.name GLOB 'start of *', value * 1000, NULL), 1
FROM marks m JOIN rooms r ON r.name = substr(m.name, 10)
WHERE m.name GLOB 'round of *' OR m.name GLOB 'start of *';
DROP TABLE marks;
CREATE INDEX races_by_round ON races (round_id) WHERE round_id IS NOT NULL;
CREATE UNIQUE INDEX one_result_for_each_slot ON races (round_id, slot) WHERE state <> 'abandoned';

-- An entry's laps, raced_*, road_*, autopilot and set_aside are what the server saw. The rest is its
-- place in the result, which follows from those and from the decisions.
ALTER TABLE entries ADD COLUMN road_laps INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN road_us INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN autopilot INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN penalty_ms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN classified INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN fastest_lap INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN laps_down INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN gap_ms INTEGER;
INSERT INTO decisions (race_id, grid, penalty_ms, disqualified)
SELECT race_id, grid, steward_penalty_ms, steward_disqualified FROM entries
WHERE steward_penalty_ms OR steward_disqualified IS NOT NULL;
UPDATE entries SET penalty_ms = max(raced_penalty_ms + steward_penalty_ms, 0),
    classified = coalesce(status IN ('finished', 'unfinished'), 0),
    fastest_lap = grid IS (
        SELECT grid FROM entries e
        WHERE e.race_id = entries.race_id AND best_lap_ms IS NOT NULL AND status <> 'disqualified'
        ORDER BY best_lap_ms, position LIMIT 1);
UPDATE entries SET autopilot = 1 WHERE (race_id, driver_id) IN (
    SELECT race_id, driver_id FROM laps WHERE race_id IS NOT NULL AND autopilot);
UPDATE entries SET laps_down = max(w.laps - entries.laps, 0),
    gap_ms = iif(w.laps = entries.laps AND w.laps, (entries.raced_us + 500) / 1000 +
        entries.penalty_ms - (w.raced_us + 500) / 1000 - w.penalty_ms, NULL)
FROM entries w
WHERE w.race_id = entries.race_id AND w.position = 1 AND entries.status <> 'disqualified';
ALTER TABLE entries DROP COLUMN steward_penalty_ms;
ALTER TABLE entries DROP COLUMN steward_disqualified;

-- An incident's id is its race's, times 10,000, plus its number in the race. judged_grid is whom the
-- server blamed, and fault_grid whom the stewards leave blamed. Kinds are those of incident_kind.
CREATE TABLE race_incidents (
    incident_id INTEGER PRIMARY KEY,
    race_id INTEGER NOT NULL REFERENCES races,
    race_lap INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    at_m INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    grid INTEGER NOT NULL,
    other_grid INTEGER,
    judged_grid INTEGER,
    fault_grid INTEGER,
    reason TEXT NOT NULL,
    impact_mm_s INTEGER NOT NULL,
    lost_ms INTEGER NOT NULL,
    other_lost_ms INTEGER NOT NULL,
    penalty_ms INTEGER NOT NULL,
    black_flag INTEGER NOT NULL,
    reviewed INTEGER NOT NULL DEFAULT 0,
    public_reason TEXT
);
CREATE INDEX incidents_by_race ON race_incidents (race_id, fault_grid);
CREATE TABLE protests (
    incident_id INTEGER NOT NULL,
    grid INTEGER NOT NULL,
    at INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (incident_id, grid)
) WITHOUT ROWID;
CREATE VIEW entry_names AS
SELECT race_id, grid, driver_id, coalesce(name, bot_name) AS name
FROM entries LEFT JOIN drivers USING (driver_id);
CREATE VIEW incidents AS
SELECT incident_id, i.race_id, race_lap, at_ms,
    CASE kind WHEN 0 THEN 'contact' WHEN 1 THEN 'spin' ELSE 'rejoin' END AS kind,
    d.name AS driver, coalesce(n.name, o.bot_name) AS other,
    CASE fault_grid WHEN d.grid THEN d.name WHEN o.grid THEN coalesce(n.name, o.bot_name) END AS at_fault,
    iif(fault_grid IS judged_grid, reason, coalesce(public_reason, 'decided by the stewards'))
        AS reason,
    at_m, impact_mm_s, lost_ms, iif(other_grid, other_lost_ms, NULL) AS other_lost_ms,
    i.penalty_ms, black_flag,
    EXISTS (SELECT 1 FROM protests p WHERE p.incident_id = i.incident_id) AS protested,
    CASE WHEN reviewed THEN iif(fault_grid IS judged_grid, 'confirmed', 'overturned') END AS review,
    public_reason AS stewards_reason
FROM race_incidents i
CROSS JOIN entry_names d ON d.race_id = i.race_id AND d.grid = i.grid
LEFT JOIN entries o ON o.race_id = i.race_id AND o.grid = i.other_grid
LEFT JOIN drivers n ON n.driver_id = o.driver_id;

-- A driver's ratings after each race: for the admins from all races, and for the public from theirs.
CREATE TABLE rating_steps (
    audience INTEGER NOT NULL,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    race_id INTEGER NOT NULL,
    races INTEGER NOT NULL,
    distance_m INTEGER NOT NULL,
    blames INTEGER NOT NULL,
    skill_millionths INTEGER NOT NULL,
    variance_millionths INTEGER NOT NULL,
    safety INTEGER NOT NULL,
    PRIMARY KEY (audience, driver_id, race_id)
) WITHOUT ROWID;
CREATE INDEX rating_steps_by_race ON rating_steps (race_id);
ALTER TABLE drivers ADD COLUMN safety INTEGER NOT NULL DEFAULT 0;
CREATE TABLE stale_ratings (from_race_id INTEGER);
INSERT INTO stale_ratings SELECT min(race_id) FROM races;
CREATE TRIGGER place_changed AFTER UPDATE OF position ON entries
WHEN new.position IS NOT old.position BEGIN
    UPDATE stale_ratings SET from_race_id = min(coalesce(from_race_id, new.race_id), new.race_id);
END;
CREATE TRIGGER race_changed AFTER UPDATE OF state, room_id ON races
WHEN (new.state = 'abandoned') <> (old.state = 'abandoned') OR new.room_id <> old.room_id BEGIN
    UPDATE stale_ratings SET from_race_id = min(coalesce(from_race_id, new.race_id), new.race_id);
END;
CREATE TRIGGER blame_changed AFTER UPDATE OF fault_grid ON race_incidents
WHEN new.fault_grid IS NOT old.fault_grid BEGIN
    UPDATE stale_ratings SET from_race_id = min(coalesce(from_race_id, new.race_id), new.race_id);
END;
CREATE TRIGGER audience_changed AFTER UPDATE OF audience ON rooms
WHEN new.private <> old.private AND EXISTS (SELECT 1 FROM races WHERE room_id = new.room_id) BEGIN
    UPDATE stale_ratings SET from_race_id = 1;
END;
CREATE VIEW audience_ratings AS
SELECT a.audience, d.driver_id, name AS driver, (skill_millionths + 500000) / 1000000 AS skill,
    s.safety, races, distance_m / 1000 AS distance_km, blames
FROM (SELECT 0 AS audience UNION ALL SELECT -1) a CROSS JOIN drivers d
CROSS JOIN rating_steps s ON (s.audience, s.driver_id, s.race_id) = (a.audience, d.driver_id, (
    SELECT max(race_id) FROM rating_steps WHERE audience = a.audience AND driver_id = d.driver_id));
CREATE VIEW ratings AS
SELECT driver, skill, safety, races, distance_km, blames FROM audience_ratings WHERE audience = 0
ORDER BY skill DESC, driver;

-- A championship's rounds that have a result, numbered in the order in which they were first raced.
CREATE VIEW held_rounds AS
SELECT championship_id, round_id,
    row_number() OVER (PARTITION BY championship_id ORDER BY min(race_id)) AS round,
    count(*) OVER (PARTITION BY championship_id) AS held
FROM races WHERE championship_id IS NOT NULL
GROUP BY championship_id, round_id HAVING max(state IN ('provisional', 'final'));

CREATE VIEW race_results AS
SELECT a.race_id, r.name AS room, c.name AS track, e.position,
    coalesce(d.name, e.bot_name) AS driver, e.laps,
    CASE WHEN e.laps THEN (e.raced_us + 500) / 1000 + e.penalty_ms END AS total_ms,
    e.best_lap_ms, e.penalty_ms, e.status,
    e.grid, e.driver_id IS NULL AS bot, a.state = 'final' AS final, a.ending = 2 AS interrupted,
    h.name AS championship,
    strftime('%Y-%m-%dT%H:%M:%SZ', a.started_at / 1000, 'unixepoch') AS started_at,
    e.laps_down, e.gap_ms, e.classified, e.fastest_lap, e.autopilot
FROM races a
JOIN entries e USING (race_id)
JOIN rooms r ON r.room_id = a.room_id
JOIN boards o ON o.board_id = a.board_id
JOIN courses c ON c.course_id = o.course_id
LEFT JOIN drivers d ON d.driver_id = e.driver_id
LEFT JOIN championships h ON h.championship_id = a.championship_id
WHERE a.state IN ('provisional', 'final')
ORDER BY a.race_id, e.position;

-- A round that has no result yet takes the next number, and one that never will has none.
CREATE VIEW qualifying_results AS
SELECT r.name AS room, c.name AS track, h.name AS championship,
    coalesce(k.round, CASE WHEN u.championship_id AND (NOT u.spent OR EXISTS (
        SELECT 1 FROM races a WHERE a.round_id = u.round_id AND a.state = 'running')) THEN (
        SELECT count(*) + 1 FROM held_rounds WHERE championship_id = u.championship_id) END)
        AS round,
    q.position, coalesce(d.name, q.bot_name) AS driver, q.best_lap_ms, q.driver_id IS NULL AS bot,
    q.autopilot, strftime('%Y-%m-%dT%H:%M:%SZ', s.started_at / 1000, 'unixepoch') AS started_at,
    s.round_id, s.slot
FROM qualifiers q
JOIN sessions s USING (round_id, slot)
JOIN rounds u USING (round_id)
JOIN rooms r ON r.room_id = u.room_id
JOIN boards o ON o.board_id = s.board_id
JOIN courses c ON c.course_id = o.course_id
LEFT JOIN drivers d ON d.driver_id = q.driver_id
LEFT JOIN championships h ON h.championship_id = u.championship_id
LEFT JOIN held_rounds k ON k.round_id = u.round_id AND k.championship_id = u.championship_id
ORDER BY q.round_id, q.slot, q.position;

-- Whole rounds are dropped. A missed one is a score of nothing, and so the first to go.
CREATE VIEW race_points AS
WITH scores AS (
    SELECT h.name AS championship, k.round, a.race_id, a.board_id, e.driver_id, e.position,
        e.status, a.state = 'final' AS final, max(k.held - h.dropped_scores, 1) AS counted,
        e.fastest_lap, e.classified, e.autopilot,
        CASE WHEN e.classified AND e.laps
            THEN coalesce(p.points, 0) + e.fastest_lap * h.fastest_lap_points ELSE 0 END AS points
    FROM held_rounds k
    CROSS JOIN championships h ON h.championship_id = k.championship_id
    CROSS JOIN races a ON a.round_id = k.round_id AND +a.championship_id = k.championship_id
    CROSS JOIN entries e ON e.race_id = a.race_id
    LEFT JOIN points p ON p.championship_id = k.championship_id AND p.position = e.position
    WHERE a.state IN ('provisional', 'final') AND e.driver_id IS NOT NULL
), totals AS (
    SELECT *, sum(points) OVER (PARTITION BY championship, driver_id, round) AS round_points
    FROM scores
)
SELECT championship, round, race_id, c.name AS track, d.name AS driver, position, status,
    fastest_lap, points,
    dense_rank() OVER (PARTITION BY championship, driver_id ORDER BY round_points DESC, round)
        > counted AS dropped,
    final, classified, autopilot
FROM totals
CROSS JOIN drivers d USING (driver_id)
CROSS JOIN boards USING (board_id)
CROSS JOIN courses c USING (course_id)
ORDER BY championship, round, race_id, position;

-- Equal points go to more wins, then more second places, and so on: the order of `countback`.
CREATE VIEW standings AS
WITH places AS (
    SELECT *, CASE WHEN classified THEN position ELSE 99 END AS place FROM race_points
), sorted AS (
    SELECT *, group_concat(CASE WHEN place < 99 THEN printf('%02d', place) ELSE '' END, '') OVER (
        PARTITION BY championship, driver ORDER BY place
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS countback,
        min(final) OVER (PARTITION BY championship) AS all_final
    FROM places
), totals AS (
    SELECT championship, driver, sum(points * (NOT dropped)) AS points,
        sum(points * dropped) AS dropped_points, count(*) AS races, sum(place = 1) AS wins,
        sum(place <= 3) AS podiums, coalesce(countback, '') || '99' AS countback, all_final,
        max(autopilot) AS autopilot
    FROM sorted GROUP BY championship, driver
)
SELECT championship,
    rank() OVER (PARTITION BY championship ORDER BY points DESC, countback) AS position,
    driver, points, dropped_points, races, wins, podiums, all_final AS final, autopilot
FROM totals
ORDER BY championship, position, driver;
