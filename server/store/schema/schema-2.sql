-- Version 2: takes a database of release 1.0 to release 1.1.

-- An audience is those who may see something: 0 the admins, -1 the public, and otherwise those in a
-- private room, by the first room_id of its name. A name has a second row if its past is private
-- and its present is not. In a fleet each `server` has rows of its own; otherwise that is ''.
CREATE TABLE old_rooms AS SELECT * FROM rooms;
DROP TABLE rooms;
CREATE TABLE rooms (
    room_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL COLLATE NOCASE,
    audience INTEGER NOT NULL,
    private INTEGER NOT NULL CHECK (private = (audience > 0)),
    server TEXT NOT NULL DEFAULT ''
);
CREATE INDEX rooms_by_name ON rooms (name);
INSERT INTO rooms (room_id, name, audience, private)
SELECT room_id, name, iif(private, room_id, -1), private FROM old_rooms;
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

-- Each car has its own boards. The Revs' also stands for the course, in tracks and in races.
CREATE TABLE old_boards AS SELECT * FROM boards;
DROP TABLE boards;
CREATE TABLE boards (
    board_id INTEGER PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    model INTEGER NOT NULL,
    event TEXT NOT NULL COLLATE NOCASE,
    room_id INTEGER REFERENCES rooms,
    opens_at INTEGER,
    closes_at INTEGER,
    car TEXT NOT NULL DEFAULT 'revs',
    UNIQUE (course_id, model, event, car)
);
INSERT INTO boards (board_id, course_id, model, event, room_id, opens_at, closes_at)
SELECT board_id, course_id, model, event, room_id, opens_at, closes_at FROM old_boards;
DROP TABLE old_boards;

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
ALTER TABLE laps ADD COLUMN unranked_reason TEXT;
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
    car TEXT NOT NULL DEFAULT 'revs',
    class_position INTEGER,
    PRIMARY KEY (round_id, slot, arrival)
) WITHOUT ROWID;
CREATE INDEX qualifiers_by_driver ON qualifiers (driver_id) WHERE driver_id IS NOT NULL;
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
-- When each car, the server's own too, ended each lap of a race.
CREATE TABLE crossings (
    race_id INTEGER NOT NULL REFERENCES races,
    race_lap INTEGER NOT NULL,
    raced_us INTEGER NOT NULL,
    grid INTEGER NOT NULL,
    PRIMARY KEY (race_id, race_lap, raced_us, grid)
) WITHOUT ROWID;
CREATE INDEX races_by_room ON races (room_id);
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

-- In a race that has classes, each kind of car scores apart.
ALTER TABLE races ADD COLUMN has_classes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN car TEXT NOT NULL DEFAULT 'revs';
ALTER TABLE entries ADD COLUMN class_position INTEGER;
UPDATE entries SET class_position = position;
CREATE TABLE stops (
    race_id INTEGER NOT NULL,
    grid INTEGER NOT NULL,
    number INTEGER NOT NULL,
    race_lap INTEGER NOT NULL,
    stopped_ms INTEGER NOT NULL,
    lane_ms INTEGER NOT NULL,
    tyres TEXT,
    old_tyres TEXT,
    PRIMARY KEY (race_id, grid, number),
    FOREIGN KEY (race_id, grid) REFERENCES entries
) WITHOUT ROWID;

CREATE VIEW pit_stops AS
SELECT s.race_id, coalesce(d.name, e.bot_name) AS driver, s.race_lap, s.stopped_ms, s.lane_ms,
    s.tyres, s.old_tyres, s.number AS stop, e.car, e.grid, e.driver_id IS NULL AS bot
FROM stops s
CROSS JOIN entries e USING (race_id, grid)
LEFT JOIN drivers d ON d.driver_id = e.driver_id
ORDER BY s.race_id, s.race_lap, s.grid;

DROP VIEW all_boards;
CREATE VIEW all_boards AS
SELECT o.board_id, c.name AS track, nullif(o.event, '') AS event, o.model,
    lower(hex(c.digest)) AS course, b.rank, d.name AS driver, b.lap_ms, b.lap_id,
    strftime('%Y-%m-%dT%H:%M:%SZ', b.set_at / 1000, 'unixepoch') AS set_at, b.autopilot, o.car
FROM boards o
CROSS JOIN courses c USING (course_id)
CROSS JOIN ranked_bests b ON b.board_id = o.board_id
JOIN drivers d USING (driver_id)
ORDER BY o.board_id, b.autopilot, b.lap_ms, b.set_at, b.lap_id;

DROP VIEW lap_times;
CREATE VIEW lap_times AS
SELECT l.lap_id, c.name AS track, d.name AS driver, l.lap_ms, l.sector1_ms, l.sector2_ms,
    l.sector3_ms, l.valid AND NOT l.voided AS valid,
    strftime('%Y-%m-%dT%H:%M:%SZ', l.set_at / 1000, 'unixepoch') AS set_at,
    l.eligible AND NOT l.voided AS on_board, l.voided, l.autopilot, r.name AS room,
    CASE WHEN l.room_id IS NULL THEN 'imported' WHEN l.session = 0 THEN 'practice'
        WHEN l.session = 1 THEN 'qualifying' ELSE 'race' END AS session,
    l.race_id, l.race_lap, e.event, l.front_wing, l.rear_wing, l.board_id,
    EXISTS (SELECT 1 FROM proofs p WHERE p.lap_id = l.lap_id) AS has_proof, o.car,
    l.unranked_reason
FROM laps l
JOIN drivers d USING (driver_id)
CROSS JOIN boards o ON o.board_id = l.board_id
CROSS JOIN courses c ON c.course_id = o.course_id
LEFT JOIN rooms r ON r.room_id = l.room_id
LEFT JOIN boards e ON e.board_id = l.event_board_id;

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
CREATE TABLE stale_ratings (only_row INTEGER PRIMARY KEY, from_race_id INTEGER);
INSERT INTO stale_ratings (from_race_id) SELECT min(race_id) FROM races;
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
-- Each driver's last step, in the order of the table of ratings.
CREATE TABLE latest_ratings (
    audience INTEGER NOT NULL,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    race_id INTEGER NOT NULL,
    skill INTEGER NOT NULL,
    PRIMARY KEY (audience, driver_id)
) WITHOUT ROWID;
CREATE INDEX ratings_by_skill ON latest_ratings (audience, skill DESC, race_id);
CREATE TRIGGER step_added AFTER INSERT ON rating_steps BEGIN
    INSERT INTO latest_ratings (audience, driver_id, race_id, skill)
    VALUES (new.audience, new.driver_id, new.race_id, (new.skill_millionths + 500000) / 1000000)
    ON CONFLICT DO UPDATE SET race_id = excluded.race_id, skill = excluded.skill
    WHERE excluded.race_id >= race_id;
END;
CREATE TRIGGER step_removed AFTER DELETE ON rating_steps WHEN old.race_id = (
    SELECT race_id FROM latest_ratings WHERE audience = old.audience AND driver_id = old.driver_id)
BEGIN
    DELETE FROM latest_ratings WHERE audience = old.audience AND driver_id = old.driver_id;
    INSERT INTO latest_ratings (audience, driver_id, race_id, skill)
    SELECT audience, driver_id, race_id, (skill_millionths + 500000) / 1000000 FROM rating_steps
    WHERE audience = old.audience AND driver_id = old.driver_id ORDER BY race_id DESC LIMIT 1;
END;
CREATE VIEW audience_ratings AS
SELECT audience, driver_id, name AS driver, skill, s.safety, races,
    distance_m / 1000 AS distance_km, blames
FROM latest_ratings CROSS JOIN rating_steps s USING (audience, driver_id, race_id)
CROSS JOIN drivers USING (driver_id);
CREATE VIEW ratings AS
SELECT driver, skill, safety, races, distance_km, blames FROM audience_ratings WHERE audience = 0
ORDER BY skill DESC, driver;

-- What each driver has done in each room, so that a long career is no slower to list than a short
-- one. Imported laps have room 0.
CREATE TABLE careers (
    driver_id INTEGER NOT NULL REFERENCES drivers,
    room_id INTEGER NOT NULL,
    laps INTEGER NOT NULL DEFAULT 0,
    last_lap_at INTEGER,
    races INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    podiums INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (driver_id, room_id)
) WITHOUT ROWID;
INSERT INTO careers (driver_id, room_id, laps, last_lap_at)
SELECT driver_id, coalesce(room_id, 0), count(*), max(set_at) FROM laps NOT INDEXED GROUP BY 1, 2;
INSERT INTO careers (driver_id, room_id, races, wins, podiums)
SELECT driver_id, room_id, count(*), total(classified AND position = 1),
    total(classified AND position <= 3)
FROM races JOIN entries USING (race_id) WHERE +driver_id AND state IN ('provisional', 'final')
GROUP BY 1, 2 ON CONFLICT DO UPDATE
SET (races, wins, podiums) = (excluded.races, excluded.wins, excluded.podiums);
CREATE TRIGGER lap_added AFTER INSERT ON laps BEGIN
    INSERT INTO careers (driver_id, room_id, laps, last_lap_at)
    VALUES (new.driver_id, coalesce(new.room_id, 0), 1, new.set_at) ON CONFLICT DO UPDATE
    SET laps = laps + 1, last_lap_at = max(coalesce(last_lap_at, new.set_at), new.set_at);
END;
CREATE TRIGGER import_moved AFTER UPDATE OF driver_id ON laps
WHEN new.driver_id <> old.driver_id BEGIN
    DELETE FROM careers WHERE driver_id IN (old.driver_id, new.driver_id) AND room_id = 0;
    INSERT INTO careers (driver_id, room_id, laps, last_lap_at)
    SELECT driver_id, 0, count(*), max(set_at) FROM laps
    WHERE driver_id IN (old.driver_id, new.driver_id) AND +room_id IS NULL GROUP BY driver_id;
END;
CREATE TRIGGER race_counted AFTER UPDATE OF state ON races
WHEN (new.state IN ('provisional', 'final')) <> (old.state IN ('provisional', 'final')) BEGIN
    INSERT INTO careers (driver_id, room_id, races, wins, podiums)
    SELECT driver_id, new.room_id, step, step * (classified AND position = 1),
        step * (classified AND position <= 3)
    FROM entries, (SELECT iif(new.state = 'abandoned', -1, 1) AS step)
    WHERE race_id = new.race_id AND +driver_id ON CONFLICT DO UPDATE
    SET races = races + excluded.races, wins = wins + excluded.wins,
        podiums = podiums + excluded.podiums;
END;
CREATE TRIGGER podium_changed AFTER UPDATE OF position, classified ON entries
WHEN (new.classified AND new.position <= 3) OR (old.classified AND old.position <= 3) BEGIN
    UPDATE careers
    SET wins = wins + (new.classified AND new.position IS 1) - (old.classified AND old.position IS 1),
        podiums = podiums + ((new.classified AND new.position <= 3) IS 1) -
            ((old.classified AND old.position <= 3) IS 1)
    WHERE driver_id = new.driver_id AND room_id = (
        SELECT room_id FROM races WHERE race_id = new.race_id AND state IN ('provisional', 'final'));
END;
CREATE INDEX laps_by_room ON laps (room_id);
CREATE INDEX laps_by_board ON laps (board_id);
CREATE INDEX laps_by_event ON laps (event_board_id) WHERE event_board_id IS NOT NULL;

-- Seasons. A score is worked out when a result changes, and standings are kept from running totals
-- (server/store/season/), so reading them costs the same however many races there have been.
ALTER TABLE rounds ADD COLUMN name TEXT NOT NULL DEFAULT '' COLLATE NOCASE;
CREATE INDEX rounds_by_name ON rounds (name) WHERE name <> '';
CREATE INDEX rounds_by_start ON rounds (scheduled_at) WHERE scheduled_at IS NOT NULL;
CREATE INDEX rounds_by_championship ON rounds (championship_id) WHERE championship_id IS NOT NULL;
ALTER TABLE races ADD COLUMN session TEXT NOT NULL DEFAULT '' COLLATE NOCASE;
CREATE INDEX provisional_races ON races (championship_id)
WHERE state = 'provisional' AND championship_id IS NOT NULL;
ALTER TABLE entries ADD COLUMN team_id INTEGER REFERENCES teams;
ALTER TABLE entries ADD COLUMN grid_drop INTEGER NOT NULL DEFAULT 0; -- Places that it served.
CREATE INDEX served_drops ON entries (driver_id, grid_drop) WHERE grid_drop > 0;
ALTER TABLE championships ADD COLUMN places INTEGER NOT NULL DEFAULT 0; -- 0: no sign-ups.
ALTER TABLE championships ADD COLUMN unsettled INTEGER NOT NULL DEFAULT 0;

-- What a race pays: those of a named session, or with '' the rest. `points` is a JSON array.
CREATE TABLE scales (
    championship_id INTEGER NOT NULL REFERENCES championships,
    session TEXT NOT NULL COLLATE NOCASE,
    points TEXT NOT NULL,
    fastest_lap_points INTEGER NOT NULL,
    pole_points INTEGER NOT NULL,
    PRIMARY KEY (championship_id, session)
) WITHOUT ROWID;
INSERT INTO scales (championship_id, session, points, fastest_lap_points, pole_points)
SELECT championship_id, '', (SELECT json_group_array(points) FROM (SELECT points FROM points p
    WHERE p.championship_id = h.championship_id ORDER BY position)), fastest_lap_points, 0
FROM championships h;
DROP TABLE points;
ALTER TABLE championships DROP COLUMN fastest_lap_points;

-- Where a championship is configured to be held, and where it has been.
CREATE TABLE hosts (
    championship_id INTEGER NOT NULL REFERENCES championships,
    room_id INTEGER NOT NULL REFERENCES rooms,
    last_race_id INTEGER REFERENCES races,
    PRIMARY KEY (championship_id, room_id)
) WITHOUT ROWID;
INSERT INTO hosts (championship_id, room_id, last_race_id)
SELECT championship_id, room_id, max(race_id) FROM races WHERE championship_id IS NOT NULL
GROUP BY championship_id, room_id;

-- The configured calendar. A round that is postponed has no times.
CREATE TABLE fixtures (
    fixture_id INTEGER PRIMARY KEY,
    room_id INTEGER NOT NULL REFERENCES rooms,
    championship_id INTEGER REFERENCES championships,
    name TEXT NOT NULL COLLATE NOCASE,
    board_id INTEGER NOT NULL REFERENCES boards,
    starts_at INTEGER,
    lapses_at INTEGER
);

CREATE TABLE teams (
    team_id INTEGER PRIMARY KEY,
    championship_id INTEGER NOT NULL REFERENCES championships,
    name TEXT NOT NULL COLLATE NOCASE,
    colour TEXT,
    is_configured INTEGER NOT NULL
);
CREATE INDEX teams_by_championship ON teams (championship_id);
-- The names in a championship's teams and entry lists, which need not be anyone's yet.
CREATE TABLE lineups (
    championship_id INTEGER NOT NULL REFERENCES championships,
    folded TEXT NOT NULL,
    name TEXT NOT NULL,
    team_id INTEGER REFERENCES teams,
    is_entered INTEGER NOT NULL,
    PRIMARY KEY (championship_id, folded)
) WITHOUT ROWID;
CREATE TABLE sign_ups (
    championship_id INTEGER NOT NULL REFERENCES championships,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    state TEXT NOT NULL CHECK (state IN ('pending', 'entered', 'reserve', 'declined')),
    asked_at INTEGER NOT NULL,
    log_id INTEGER REFERENCES log, -- Of the answer. Reserves move up in this order.
    PRIMARY KEY (championship_id, driver_id)
) WITHOUT ROWID;

-- `what` and `reason` are the parts of a decision that anyone may read.
ALTER TABLE log ADD COLUMN what TEXT;
ALTER TABLE log ADD COLUMN reason TEXT;
ALTER TABLE log ADD COLUMN championship_id INTEGER REFERENCES championships;
UPDATE log SET championship_id = (SELECT championship_id FROM races WHERE race_id = log.race_id),
    what = iif(action = 'penalty', substr(detail, 1, instr(detail || ':', ':') - 1), '')
WHERE action IN ('penalty', 'disqualify', 'reinstate', 'void', 'unvoid', 'abandon');
CREATE INDEX log_by_race ON log (race_id) WHERE race_id IS NOT NULL;
CREATE INDEX log_by_championship ON log (championship_id) WHERE championship_id IS NOT NULL;
CREATE INDEX decisions_by_driver ON log (driver_id) WHERE what IS NOT NULL;
CREATE INDEX decisions_by_lap ON log (lap_id) WHERE lap_id IS NOT NULL;
-- Points, grid drops and warnings, for a driver or else a team. Points count in `class` or, while
-- their holder has no standing in that, in the first class where they have one.
CREATE TABLE sanctions (
    log_id INTEGER PRIMARY KEY REFERENCES log,
    championship_id INTEGER NOT NULL REFERENCES championships,
    is_team INTEGER NOT NULL,
    holder_id INTEGER NOT NULL,
    points INTEGER NOT NULL,
    grid_drop INTEGER NOT NULL,
    warnings INTEGER NOT NULL,
    class TEXT NOT NULL DEFAULT ''
);
CREATE INDEX sanctions_by_holder ON sanctions (championship_id, is_team, holder_id);

-- A championship's rounds that have a result, numbered in the order in which they were first raced.
CREATE TABLE held_rounds (
    championship_id INTEGER NOT NULL REFERENCES championships,
    round_id INTEGER NOT NULL REFERENCES rounds,
    first_race_id INTEGER NOT NULL REFERENCES races,
    round INTEGER NOT NULL,
    score_count INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (round_id, championship_id)
) WITHOUT ROWID;
CREATE INDEX held_rounds_by_number ON held_rounds (championship_id, round, score_count);
CREATE UNIQUE INDEX held_rounds_by_race ON held_rounds (championship_id, first_race_id);

-- Each `class` has standings of its own, and is '' where all the cars race together. `place` is the
-- position of a classified car, 99 for another, and 100 for pole won by a driver who did not start.
CREATE TABLE scores (
    race_id INTEGER NOT NULL REFERENCES races,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    class TEXT NOT NULL,
    team_id INTEGER REFERENCES teams,
    grid INTEGER,
    place INTEGER NOT NULL,
    pole INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (race_id, driver_id)
) WITHOUT ROWID;
CREATE INDEX scores_by_team ON scores (team_id) WHERE team_id IS NOT NULL;
CREATE TABLE round_scores (
    championship_id INTEGER NOT NULL,
    driver_id INTEGER NOT NULL,
    class TEXT NOT NULL,
    round_id INTEGER NOT NULL,
    races INTEGER NOT NULL,
    points INTEGER NOT NULL,
    dropped INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (championship_id, driver_id, class, round_id)
) WITHOUT ROWID;
CREATE INDEX worst_rounds ON round_scores (championship_id, driver_id, class, points, round_id DESC);
CREATE INDEX dropped_rounds ON round_scores (championship_id, dropped) WHERE dropped;
-- How often a driver or a team has taken each place.
CREATE TABLE tallies (
    championship_id INTEGER NOT NULL,
    is_team INTEGER NOT NULL,
    holder_id INTEGER NOT NULL,
    class TEXT NOT NULL,
    place INTEGER NOT NULL,
    races INTEGER NOT NULL,
    autopilot_races INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (championship_id, is_team, holder_id, class, place)
) WITHOUT ROWID;
-- Equal points go to more wins, then more second places, and so on: the order of `countback`.
CREATE TABLE ranks (
    championship_id INTEGER NOT NULL,
    is_team INTEGER NOT NULL,
    holder_id INTEGER NOT NULL,
    class TEXT NOT NULL,
    is_stale INTEGER NOT NULL DEFAULT 1,
    rounds INTEGER NOT NULL DEFAULT 0,
    races INTEGER NOT NULL DEFAULT 0,
    wins INTEGER NOT NULL DEFAULT 0,
    podiums INTEGER NOT NULL DEFAULT 0,
    autopilot INTEGER NOT NULL DEFAULT 0,
    countback TEXT NOT NULL DEFAULT '',
    scored_points INTEGER NOT NULL DEFAULT 0,
    dropped_points INTEGER NOT NULL DEFAULT 0,
    stewards_points INTEGER NOT NULL DEFAULT 0,
    points INTEGER NOT NULL DEFAULT 0,
    position INTEGER,
    PRIMARY KEY (championship_id, is_team, holder_id, class)
) WITHOUT ROWID;
CREATE INDEX ranks_by_position ON ranks (championship_id, is_team, class, position);

CREATE VIEW race_results AS
SELECT a.race_id, r.name AS room, c.name AS track, e.position,
    coalesce(d.name, e.bot_name) AS driver, e.laps,
    CASE WHEN e.laps THEN (e.raced_us + 500) / 1000 + e.penalty_ms END AS total_ms,
    e.best_lap_ms, e.penalty_ms, e.status,
    e.grid, e.driver_id IS NULL AS bot, a.state = 'final' AS final, a.ending = 2 AS interrupted,
    h.name AS championship,
    strftime('%Y-%m-%dT%H:%M:%SZ', a.started_at / 1000, 'unixepoch') AS started_at,
    e.laps_down, e.gap_ms, e.classified, e.fastest_lap, e.autopilot, a.round_id,
    nullif(a.session, '') AS session, m.name AS team, e.grid_drop, e.car,
    e.class_position,
    (SELECT count(*) FROM stops WHERE race_id = e.race_id AND grid = e.grid) AS stops
FROM races a
JOIN entries e USING (race_id)
JOIN rooms r ON r.room_id = a.room_id
JOIN boards o ON o.board_id = a.board_id
JOIN courses c ON c.course_id = o.course_id
LEFT JOIN drivers d ON d.driver_id = e.driver_id
LEFT JOIN championships h ON h.championship_id = a.championship_id
LEFT JOIN teams m ON m.team_id = e.team_id
WHERE a.state IN ('provisional', 'final')
ORDER BY a.race_id, e.position;

-- A round that has no result yet takes the next number, and one that never will has none.
CREATE VIEW qualifying_results AS
SELECT r.name AS room, c.name AS track, h.name AS championship,
    coalesce(k.round, CASE WHEN u.championship_id AND (NOT u.spent OR EXISTS (
        SELECT 1 FROM races a WHERE a.round_id = u.round_id AND +a.state = 'running')) THEN (
        SELECT coalesce(max(round), 0) + 1 FROM held_rounds
        WHERE championship_id = u.championship_id) END)
        AS round,
    q.position, coalesce(d.name, q.bot_name) AS driver, q.best_lap_ms, q.driver_id IS NULL AS bot,
    q.autopilot, strftime('%Y-%m-%dT%H:%M:%SZ', s.started_at / 1000, 'unixepoch') AS started_at,
    u.round_id, s.slot, q.car, q.class_position
FROM rounds u
LEFT JOIN championships h ON h.championship_id = u.championship_id
LEFT JOIN held_rounds k ON k.round_id = u.round_id AND k.championship_id = u.championship_id
CROSS JOIN rooms r ON r.room_id = u.room_id
CROSS JOIN sessions s ON s.round_id = u.round_id
CROSS JOIN boards o ON o.board_id = s.board_id
CROSS JOIN courses c ON c.course_id = o.course_id
CROSS JOIN qualifiers q ON q.round_id = s.round_id AND q.slot = s.slot
LEFT JOIN drivers d ON d.driver_id = q.driver_id
ORDER BY u.round_id, s.slot, q.position;

-- A row's `position` and `status` are null for pole won by a driver who did not start the race.
CREATE VIEW race_points AS
SELECT h.name AS championship, k.round, a.race_id, c.name AS track, d.name AS driver, e.position,
    e.status, coalesce(e.fastest_lap, 0) AS fastest_lap, s.points, t.dropped,
    a.state = 'final' AS final, s.place < 99 AS classified, s.autopilot, k.round_id,
    nullif(a.session, '') AS session, m.name AS team, s.pole, nullif(s.class, '') AS class
FROM championships h
CROSS JOIN held_rounds k ON k.championship_id = h.championship_id
CROSS JOIN races a ON a.round_id = k.round_id AND +a.championship_id = k.championship_id
CROSS JOIN boards o ON o.board_id = a.board_id
CROSS JOIN courses c ON c.course_id = o.course_id
CROSS JOIN scores s ON s.race_id = a.race_id
CROSS JOIN drivers d ON d.driver_id = s.driver_id
CROSS JOIN round_scores t ON (t.championship_id, t.driver_id, t.class, t.round_id) =
    (k.championship_id, s.driver_id, s.class, k.round_id)
LEFT JOIN entries e ON e.race_id = s.race_id AND e.grid = s.grid
LEFT JOIN teams m ON m.team_id = s.team_id
ORDER BY h.name, k.round, a.race_id, e.position NULLS LAST;

CREATE VIEW standings AS
SELECT h.name AS championship, n.position, d.name AS driver, n.points, n.dropped_points, n.races,
    n.wins, n.podiums, NOT EXISTS (SELECT 1 FROM races a WHERE a.state = 'provisional'
        AND a.championship_id = h.championship_id) AS final,
    n.autopilot, n.stewards_points,
    (SELECT m.name FROM lineups l JOIN teams m USING (team_id)
     WHERE l.championship_id = h.championship_id AND l.folded = d.folded) AS team,
    nullif(n.class, '') AS class
FROM championships h
CROSS JOIN ranks n ON n.championship_id = h.championship_id AND n.is_team = 0
CROSS JOIN drivers d ON d.driver_id = n.holder_id
ORDER BY h.name, n.class, n.position, d.name;

CREATE VIEW team_standings AS
SELECT h.name AS championship, n.position, m.name AS team, n.points, m.colour,
    (SELECT group_concat(name, ', ') FROM lineups l
     WHERE l.championship_id = h.championship_id AND l.team_id = m.team_id) AS drivers,
    n.wins, n.podiums, n.stewards_points,
    NOT EXISTS (SELECT 1 FROM races a WHERE a.state = 'provisional'
        AND a.championship_id = h.championship_id) AS final,
    nullif(n.class, '') AS class
FROM championships h
CROSS JOIN ranks n ON n.championship_id = h.championship_id AND n.is_team = 1
CROSS JOIN teams m ON m.team_id = n.holder_id
ORDER BY h.name, n.class, n.position, m.name;

-- The places that a driver has still to drop. A race that is abandoned serves none.
CREATE VIEW grid_drops AS
SELECT championship_id, holder_id AS driver_id, sum(grid_drop) - (
    SELECT coalesce(sum(e.grid_drop), 0) FROM entries e INDEXED BY served_drops
    CROSS JOIN races a USING (race_id)
    WHERE e.driver_id = s.holder_id AND e.grid_drop > 0 AND a.championship_id = s.championship_id
        AND a.state IN ('provisional', 'final')) AS places
FROM sanctions s WHERE is_team = 0 AND grid_drop GROUP BY championship_id, holder_id;

-- Who is entered by the configuration, and then who has been accepted.
CREATE VIEW entrants AS
SELECT l.championship_id, l.folded, coalesce(d.name, l.name) AS name, d.driver_id,
    'entered' AS state, 0 AS turn
FROM lineups l LEFT JOIN drivers d USING (folded) WHERE is_entered
UNION ALL
SELECT championship_id, folded, name, driver_id, state, log_id
FROM sign_ups s JOIN drivers d USING (driver_id)
WHERE state IN ('entered', 'reserve') AND NOT EXISTS (SELECT 1 FROM lineups l
    WHERE l.championship_id = s.championship_id AND l.folded = d.folded AND is_entered);

CREATE VIEW entry_lists AS
SELECT h.name AS championship, e.name AS driver, m.name AS team, m.colour, e.state,
    coalesce(max(g.places, 0), 0) AS grid_drop,
    (SELECT coalesce(sum(warnings), 0) FROM sanctions s
     WHERE (s.championship_id, is_team, holder_id) = (e.championship_id, 0, e.driver_id)) AS warnings
FROM entrants e
JOIN championships h ON h.championship_id = e.championship_id
LEFT JOIN lineups l ON l.championship_id = e.championship_id AND l.folded = e.folded
LEFT JOIN teams m ON m.team_id = l.team_id
LEFT JOIN grid_drops g ON g.championship_id = e.championship_id AND g.driver_id = e.driver_id
ORDER BY h.name, e.state, iif(e.state = 'reserve', e.turn, 0), e.folded;

-- Scheduled rounds that have been raced, or are being. Of those with no name, only the latest.
CREATE VIEW raced_fixtures AS
SELECT * FROM rounds u
WHERE round_id IN (SELECT round_id FROM rounds WHERE name <> '' UNION ALL SELECT * FROM (
        SELECT round_id FROM rounds WHERE scheduled_at IS NOT NULL
        ORDER BY scheduled_at DESC LIMIT 500))
    AND EXISTS (SELECT 1 FROM races a WHERE a.round_id = u.round_id AND a.state <> 'abandoned');

-- Servers of a fleet that have the same room and dates have the same rounds.
CREATE VIEW distinct_fixtures AS
SELECT f.*, r.name AS room, private, min(fixture_id) FROM fixtures f JOIN rooms r USING (room_id)
GROUP BY r.name, private, championship_id, f.name, starts_at;

-- A round keeps the number that it was raced under, and those to come follow by date. Practice and
-- qualifying may outlast `late_start`, so a round that has begun is given six hours to reach a race.
CREATE VIEW calendar_rows AS
WITH listed AS (
    SELECT room_id, championship_id, name, scheduled_at, min(coalesce(due_at, scheduled_at),
            (SELECT min(started_at) FROM sessions s WHERE s.round_id = u.round_id)) AS due_at,
        round_id, (SELECT board_id FROM races a WHERE a.round_id = u.round_id) AS board_id,
        iif(EXISTS (SELECT 1 FROM races a WHERE a.round_id = u.round_id AND +a.state = 'running'),
            'running', 'raced') AS state
    FROM raced_fixtures u
    UNION ALL
    SELECT f.room_id, f.championship_id, f.name, f.starts_at, coalesce(u.due_at, f.starts_at),
        u.round_id, f.board_id,
        CASE WHEN f.starts_at IS NULL THEN 'postponed'
            WHEN coalesce(u.due_at - f.starts_at, 0) + f.lapses_at < unixepoch() * 1000
                AND NOT EXISTS (SELECT 1 FROM sessions s WHERE s.round_id = u.round_id
                    AND s.started_at > unixepoch('now', '-6 hours') * 1000)
            THEN 'missed' ELSE 'upcoming' END
    FROM distinct_fixtures f LEFT JOIN rounds u ON u.round_id = (SELECT max(round_id)
        FROM rounds WHERE scheduled_at = f.starts_at AND name = f.name
        AND +room_id IN (SELECT room_id FROM rooms WHERE name = f.room AND private = f.private))
    WHERE NOT (f.name = '' AND coalesce(u.spent, 0)) AND NOT EXISTS (
        SELECT 1 FROM races a WHERE a.state <> 'abandoned' AND a.round_id IN (
            SELECT u.round_id UNION ALL SELECT round_id FROM rounds
            WHERE name = f.name AND name <> '' AND +championship_id = f.championship_id))
)
SELECT r.name AS room, h.name AS championship,
    coalesce(k.round, CASE WHEN h.name IS NOT NULL AND state IN ('running', 'upcoming') THEN
        (SELECT coalesce(max(round), 0) FROM held_rounds WHERE championship_id = l.championship_id) +
        count(*) FILTER (WHERE k.round IS NULL AND state IN ('running', 'upcoming')) OVER (
            PARTITION BY l.championship_id ORDER BY state <> 'running', due_at, r.name) END) AS round,
    nullif(l.name, '') AS name, c.name AS track,
    strftime('%Y-%m-%dT%H:%M:%SZ', due_at / 1000, 'unixepoch') AS starts_at, state, l.round_id,
    lower(hex(c.digest)) AS course,
    lower(hex(r.name || '/' || coalesce(h.name, '') || '/' || iif(l.name = '', scheduled_at, l.name)))
        AS uid,
    l.room_id, l.championship_id
FROM listed l
CROSS JOIN rooms r ON r.room_id = l.room_id
CROSS JOIN boards o ON o.board_id = l.board_id
CROSS JOIN courses c ON c.course_id = o.course_id
LEFT JOIN championships h ON h.championship_id = l.championship_id
LEFT JOIN held_rounds k ON k.round_id = l.round_id AND k.championship_id = l.championship_id;

CREATE VIEW calendar AS
SELECT room, championship, round, name, track, starts_at, state, round_id FROM calendar_rows
ORDER BY starts_at NULLS LAST, room, name;

CREATE VIEW stewards_decisions AS
SELECT g.log_id, strftime('%Y-%m-%dT%H:%M:%SZ', g.at / 1000, 'unixepoch') AS decided_at, g.action,
    iif(s.is_team, NULL, coalesce(d.name, nullif(g.subject, ''))) AS driver, m.name AS team,
    h.name AS championship, g.race_id, g.lap_id, nullif(g.what, '') AS what,
    nullif(g.reason, '') AS reason
FROM log g
LEFT JOIN sanctions s ON s.log_id = g.log_id
LEFT JOIN teams m ON s.is_team AND m.team_id = s.holder_id
LEFT JOIN drivers d ON d.driver_id = g.driver_id
LEFT JOIN championships h ON h.championship_id = g.championship_id
WHERE g.what IS NOT NULL;

-- The latest events of public rooms, as they are pushed. `serial` counts those of one type.
-- `is_local` is 0 for what happened on another server of a fleet.
CREATE TABLE feed (
    event_id INTEGER PRIMARY KEY,
    type INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    room_id INTEGER NOT NULL REFERENCES rooms,
    data TEXT NOT NULL,
    is_local INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX feed_by_type ON feed (type, serial);

-- Fleets: see server/store/fleet/member.h. SQLite can take back changes only to a table that has a
-- primary key and no generated column, so every table must be like that.
DROP TRIGGER replay_added;
DROP TRIGGER replay_removed;
ALTER TABLE replays RENAME TO old_replays;
CREATE TABLE replays (
    replay_id INTEGER PRIMARY KEY,
    race_id INTEGER NOT NULL REFERENCES races,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (race_id, part)
);
INSERT INTO replays (race_id, part, bytes) SELECT race_id, part, bytes FROM old_replays;
DROP TABLE old_replays;
CREATE TABLE old_usage AS SELECT * FROM usage;
DROP TABLE usage;
CREATE TABLE usage (
    only_row INTEGER PRIMARY KEY,
    proof_bytes INTEGER NOT NULL,
    replay_bytes INTEGER NOT NULL
);
INSERT INTO usage (proof_bytes, replay_bytes) SELECT proof_bytes, replay_bytes FROM old_usage;
DROP TABLE old_usage;
CREATE TRIGGER replay_added AFTER INSERT ON replays BEGIN
    UPDATE usage SET replay_bytes = replay_bytes + length(new.bytes);
END;
CREATE TRIGGER replay_removed AFTER DELETE ON replays BEGIN
    UPDATE usage SET replay_bytes = replay_bytes - length(old.bytes);
END;

-- The last batch of each origin that the log has brought.
CREATE TABLE applied (origin INTEGER PRIMARY KEY, serial INTEGER NOT NULL);
-- Races and rounds whose number turned out to be taken.
CREATE TABLE renumbered (
    origin INTEGER NOT NULL,
    is_round INTEGER NOT NULL,
    given INTEGER NOT NULL,
    taken INTEGER NOT NULL,
    PRIMARY KEY (origin, is_round, given)
) WITHOUT ROWID;

-- The rest, like the feed, is each member's own. `member` has a row only while it is in a fleet.
CREATE TABLE member (
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    fleet_id INTEGER NOT NULL,
    generation INTEGER NOT NULL,
    position INTEGER NOT NULL,
    stamp INTEGER NOT NULL
);
CREATE TABLE member_outbox (
    outbox_id INTEGER PRIMARY KEY,
    origin INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (origin, serial)
);
CREATE TABLE member_undo (
    undo_id INTEGER PRIMARY KEY,
    outbox_id INTEGER NOT NULL,
    changes BLOB NOT NULL
);
CREATE INDEX undo_by_batch ON member_undo (outbox_id);
-- `end_bytes` is the size of this batch and of all before it.
CREATE TABLE member_tail (
    end_bytes INTEGER PRIMARY KEY,
    origin INTEGER NOT NULL,
    serial INTEGER NOT NULL,
    server TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (origin, serial)
);
