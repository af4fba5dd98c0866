-- Schema version 1. Users query the views at the end; the tables may change with a migration.
-- A column named *_at is Unix time in milliseconds in a table, and UTC text in a view.

CREATE TABLE courses (
    course_id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    name TEXT NOT NULL,
    length_m INTEGER NOT NULL,
    wire BLOB NOT NULL
);
CREATE TABLE fits (
    source BLOB PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses
) WITHOUT ROWID;
CREATE TABLE rooms (
    room_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    private INTEGER NOT NULL
);
CREATE TABLE boards (
    board_id INTEGER PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    model INTEGER NOT NULL,
    event TEXT NOT NULL COLLATE NOCASE,
    room_id INTEGER REFERENCES rooms,
    opens_at INTEGER,
    closes_at INTEGER,
    has_private INTEGER NOT NULL DEFAULT 0,
    UNIQUE (course_id, model, event)
);
CREATE TABLE tracks (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    board_id INTEGER NOT NULL REFERENCES boards
) WITHOUT ROWID;

-- A guest stands for a key that is known only from another server's laps.
CREATE TABLE drivers (
    driver_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    folded TEXT NOT NULL UNIQUE,
    key BLOB UNIQUE,
    enrolled INTEGER NOT NULL DEFAULT 0,
    code_digest BLOB,
    guest_of BLOB,
    guest_key BLOB
);
CREATE UNIQUE INDEX guests ON drivers (guest_of, guest_key) WHERE guest_of IS NOT NULL;
CREATE INDEX drivers_by_name ON drivers (name);

CREATE TABLE laps (
    lap_id INTEGER PRIMARY KEY,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    board_id INTEGER NOT NULL REFERENCES boards,
    event_board_id INTEGER REFERENCES boards,
    room_id INTEGER REFERENCES rooms,
    session INTEGER NOT NULL,
    race_id INTEGER,
    race_lap INTEGER,
    set_at INTEGER NOT NULL,
    lap_ms INTEGER NOT NULL,
    sector1_ms INTEGER NOT NULL,
    sector2_ms INTEGER NOT NULL,
    sector3_ms INTEGER NOT NULL,
    front_wing INTEGER NOT NULL,
    rear_wing INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    valid INTEGER NOT NULL,
    eligible INTEGER NOT NULL,
    voided INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX laps_by_driver ON laps (driver_id, set_at);
CREATE INDEX laps_by_time ON laps (board_id, autopilot, lap_ms, sector1_ms) WHERE eligible;
CREATE INDEX laps_by_race ON laps (race_id) WHERE race_id IS NOT NULL;

-- Pinned: it is, or once was, a personal best, or it was imported.
CREATE TABLE proofs (
    lap_id INTEGER PRIMARY KEY REFERENCES laps,
    pinned INTEGER NOT NULL,
    bytes BLOB NOT NULL
);
CREATE INDEX loose_proofs ON proofs (lap_id) WHERE NOT pinned;
CREATE TABLE imports (
    lap_id INTEGER PRIMARY KEY REFERENCES laps,
    origin BLOB NOT NULL,
    signature BLOB NOT NULL,
    driver_key BLOB NOT NULL,
    driver_name TEXT NOT NULL,
    eligible INTEGER NOT NULL,
    own INTEGER NOT NULL
);
CREATE INDEX imports_by_key ON imports (driver_key);
CREATE TABLE trusted (origin BLOB PRIMARY KEY, label TEXT NOT NULL) WITHOUT ROWID;

-- The boards' rows, in rank order. A board that has laps from a private room is kept a second time
-- without them, under its id negated.
CREATE TABLE bests (
    board_id INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    lap_ms INTEGER NOT NULL,
    set_at INTEGER NOT NULL,
    lap_id INTEGER NOT NULL REFERENCES laps,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    PRIMARY KEY (board_id, autopilot, lap_ms, set_at, lap_id)
) WITHOUT ROWID;
CREATE UNIQUE INDEX bests_by_driver ON bests (driver_id, board_id, autopilot);
CREATE INDEX bests_by_time ON bests (board_id, lap_ms);

-- How many rows fall in each 128 ms, so that a rank is a short sum and a short count.
CREATE TABLE bands (
    board_id INTEGER NOT NULL,
    band INTEGER NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (board_id, band)
) WITHOUT ROWID;
CREATE TRIGGER best_added AFTER INSERT ON bests BEGIN
    INSERT INTO bands VALUES (new.board_id, (new.autopilot << 32) + (new.lap_ms >> 7), 1)
    ON CONFLICT DO UPDATE SET size = size + 1;
END;
CREATE TRIGGER best_removed AFTER DELETE ON bests BEGIN
    UPDATE bands SET size = size - 1
    WHERE board_id = old.board_id AND band = (old.autopilot << 32) + (old.lap_ms >> 7);
END;
CREATE VIEW ranked_bests AS
SELECT b.*,
    (SELECT coalesce(sum(size), 0) + 1 FROM bands
     WHERE board_id = b.board_id AND band < (b.autopilot << 32) + (b.lap_ms >> 7)) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND autopilot = b.autopilot
        AND lap_ms >= b.lap_ms & ~127 AND lap_ms < b.lap_ms) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND autopilot = b.autopilot AND lap_ms = b.lap_ms
        AND (set_at, lap_id) < (b.set_at, b.lap_id)) AS rank
FROM bests b;

CREATE TABLE championships (
    championship_id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    fastest_lap_points INTEGER NOT NULL DEFAULT 0,
    dropped_scores INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE points (
    championship_id INTEGER NOT NULL REFERENCES championships,
    position INTEGER NOT NULL,
    points INTEGER NOT NULL,
    PRIMARY KEY (championship_id, position)
) WITHOUT ROWID;

-- Ending: 0 running, 1 completed, 2 interrupted, 3 abandoned as it ran.
CREATE TABLE races (
    race_id INTEGER PRIMARY KEY,
    room_id INTEGER NOT NULL REFERENCES rooms,
    board_id INTEGER NOT NULL REFERENCES boards,
    championship_id INTEGER REFERENCES championships,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    planned_laps INTEGER NOT NULL,
    planned_s INTEGER NOT NULL,
    ending INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT 'running'
        CHECK (state IN ('running', 'provisional', 'final', 'abandoned'))
);
CREATE INDEX running_races ON races (race_id) WHERE ending = 0;
CREATE INDEX races_by_championship ON races (championship_id) WHERE championship_id IS NOT NULL;

-- raced_*: what the server saw. steward_*: what was decided since. The last three follow from both.
CREATE TABLE entries (
    race_id INTEGER NOT NULL REFERENCES races,
    grid INTEGER NOT NULL,
    driver_id INTEGER REFERENCES drivers,
    bot_name TEXT,
    laps INTEGER NOT NULL DEFAULT 0,
    raced_us INTEGER NOT NULL DEFAULT 0,
    raced_best_ms INTEGER,
    raced_penalty_ms INTEGER NOT NULL DEFAULT 0,
    raced_status INTEGER NOT NULL DEFAULT 0,
    steward_penalty_ms INTEGER NOT NULL DEFAULT 0,
    steward_disqualified INTEGER,
    position INTEGER,
    status TEXT,
    best_lap_ms INTEGER,
    PRIMARY KEY (race_id, grid)
) WITHOUT ROWID;
CREATE INDEX entries_by_driver ON entries (driver_id) WHERE driver_id IS NOT NULL;
CREATE TABLE replays (
    race_id INTEGER NOT NULL REFERENCES races,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (race_id, part)
);

CREATE TABLE usage (proof_bytes INTEGER NOT NULL, replay_bytes INTEGER NOT NULL);
INSERT INTO usage VALUES (0, 0);
CREATE TRIGGER proof_added AFTER INSERT ON proofs WHEN NOT new.pinned BEGIN
    UPDATE usage SET proof_bytes = proof_bytes + length(new.bytes);
END;
CREATE TRIGGER proof_pinned AFTER UPDATE OF pinned ON proofs WHEN NOT old.pinned BEGIN
    UPDATE usage SET proof_bytes = proof_bytes - length(old.bytes);
END;
CREATE TRIGGER proof_removed AFTER DELETE ON proofs WHEN NOT old.pinned BEGIN
    UPDATE usage SET proof_bytes = proof_bytes - length(old.bytes);
END;
CREATE TRIGGER replay_added AFTER INSERT ON replays BEGIN
    UPDATE usage SET replay_bytes = replay_bytes + length(new.bytes);
END;
CREATE TRIGGER replay_removed AFTER DELETE ON replays BEGIN
    UPDATE usage SET replay_bytes = replay_bytes - length(old.bytes);
END;

CREATE TABLE bans (
    by_address INTEGER NOT NULL,
    target BLOB NOT NULL,
    prefix_bits INTEGER NOT NULL,
    label TEXT NOT NULL,
    reason TEXT NOT NULL,
    since_at INTEGER NOT NULL,
    until_at INTEGER,
    PRIMARY KEY (by_address, target, prefix_bits)
) WITHOUT ROWID;
CREATE TABLE marks (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE log (
    log_id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    detail TEXT NOT NULL,
    race_id INTEGER,
    lap_id INTEGER,
    driver_id INTEGER REFERENCES drivers -- Who had the subject's name then, if anyone.
);
CREATE INDEX log_by_time ON log (at);

-- The documented views. CROSS JOIN fixes the order of the loops.

CREATE VIEW leaderboard AS
SELECT t.name AS track, b.rank, d.name AS driver, b.lap_ms, b.lap_id,
    strftime('%Y-%m-%dT%H:%M:%SZ', b.set_at / 1000, 'unixepoch') AS set_at, b.autopilot
FROM tracks t
CROSS JOIN ranked_bests b ON b.board_id = t.board_id
JOIN drivers d USING (driver_id)
ORDER BY t.name, b.autopilot, b.lap_ms, b.set_at, b.lap_id;

CREATE VIEW all_boards AS
SELECT o.board_id, c.name AS track, nullif(o.event, '') AS event, o.model,
    lower(hex(c.digest)) AS course, b.rank, d.name AS driver, b.lap_ms, b.lap_id,
    strftime('%Y-%m-%dT%H:%M:%SZ', b.set_at / 1000, 'unixepoch') AS set_at, b.autopilot
FROM boards o
CROSS JOIN courses c USING (course_id)
CROSS JOIN ranked_bests b ON b.board_id = o.board_id
JOIN drivers d USING (driver_id)
ORDER BY o.board_id, b.autopilot, b.lap_ms, b.set_at, b.lap_id;

CREATE VIEW lap_times AS
SELECT l.lap_id, c.name AS track, d.name AS driver, l.lap_ms, l.sector1_ms, l.sector2_ms,
    l.sector3_ms, l.valid AND NOT l.voided AS valid,
    strftime('%Y-%m-%dT%H:%M:%SZ', l.set_at / 1000, 'unixepoch') AS set_at,
    l.eligible AND NOT l.voided AS on_board, l.voided, l.autopilot, r.name AS room,
    CASE WHEN l.room_id IS NULL THEN 'imported' WHEN l.session = 0 THEN 'practice'
        WHEN l.session = 1 THEN 'qualifying' ELSE 'race' END AS session,
    l.race_id, l.race_lap, e.event, l.front_wing, l.rear_wing, l.board_id,
    EXISTS (SELECT 1 FROM proofs p WHERE p.lap_id = l.lap_id) AS has_proof
FROM laps l
JOIN drivers d USING (driver_id)
CROSS JOIN boards o ON o.board_id = l.board_id
CROSS JOIN courses c ON c.course_id = o.course_id
LEFT JOIN rooms r ON r.room_id = l.room_id
LEFT JOIN boards e ON e.board_id = l.event_board_id;

CREATE VIEW race_results AS
SELECT a.race_id, r.name AS room, c.name AS track, e.position,
    coalesce(d.name, e.bot_name) AS driver, e.laps,
    CASE WHEN e.laps
        THEN (e.raced_us + 500) / 1000 + max(e.raced_penalty_ms + e.steward_penalty_ms, 0) END
        AS total_ms,
    e.best_lap_ms, max(e.raced_penalty_ms + e.steward_penalty_ms, 0) AS penalty_ms, e.status,
    e.grid, e.driver_id IS NULL AS bot, a.state = 'final' AS final, a.ending = 2 AS interrupted,
    h.name AS championship,
    strftime('%Y-%m-%dT%H:%M:%SZ', a.started_at / 1000, 'unixepoch') AS started_at
FROM races a
JOIN entries e USING (race_id)
JOIN rooms r ON r.room_id = a.room_id
JOIN boards o ON o.board_id = a.board_id
JOIN courses c ON c.course_id = o.course_id
LEFT JOIN drivers d ON d.driver_id = e.driver_id
LEFT JOIN championships h ON h.championship_id = a.championship_id
WHERE a.state IN ('provisional', 'final')
ORDER BY a.race_id, e.position;

-- A missed round is a score of nothing, and so the first to be dropped.
CREATE VIEW race_points AS
WITH rounds AS (
    SELECT race_id, championship_id, board_id, state,
        row_number() OVER (PARTITION BY championship_id ORDER BY race_id) AS round,
        count(*) OVER (PARTITION BY championship_id) AS held,
        (SELECT grid FROM entries e
         WHERE e.race_id = a.race_id AND best_lap_ms IS NOT NULL AND status <> 'disqualified'
         ORDER BY best_lap_ms, position LIMIT 1) AS fastest_grid
    FROM races a
    WHERE championship_id IS NOT NULL AND state IN ('provisional', 'final')
), scores AS (
    SELECT h.name AS championship, a.round, a.race_id, a.board_id, e.driver_id, e.position,
        e.status, a.state = 'final' AS final, max(a.held - h.dropped_scores, 1) AS counted,
        e.grid IS a.fastest_grid AS fastest_lap,
        CASE WHEN e.status IN ('finished', 'unfinished') AND e.laps
            THEN coalesce(p.points, 0) + (e.grid IS a.fastest_grid) * h.fastest_lap_points
            ELSE 0 END AS points
    FROM rounds a
    CROSS JOIN championships h USING (championship_id)
    CROSS JOIN entries e USING (race_id)
    LEFT JOIN points p ON p.championship_id = a.championship_id AND p.position = e.position
)
SELECT championship, round, race_id, c.name AS track, d.name AS driver, position, status,
    fastest_lap, points,
    row_number() OVER (PARTITION BY championship, driver_id ORDER BY points DESC, round) > counted
        AS dropped,
    final
FROM scores
CROSS JOIN drivers d USING (driver_id)
CROSS JOIN boards USING (board_id)
CROSS JOIN courses c USING (course_id)
ORDER BY championship, round, position;

-- Equal points go to more wins, then more second places, and so on: the order of `countback`.
CREATE VIEW standings AS
WITH places AS (
    SELECT *, CASE WHEN status IN ('finished', 'unfinished') THEN position ELSE 99 END AS place
    FROM race_points
), sorted AS (
    SELECT *, group_concat(CASE WHEN place < 99 THEN printf('%02d', place) ELSE '' END, '') OVER (
        PARTITION BY championship, driver ORDER BY place
        ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS countback,
        min(final) OVER (PARTITION BY championship) AS all_final
    FROM places
), totals AS (
    SELECT championship, driver, sum(points * (NOT dropped)) AS points,
        sum(points * dropped) AS dropped_points, count(*) AS races, sum(place = 1) AS wins,
        sum(place <= 3) AS podiums, coalesce(countback, '') || '99' AS countback, all_final
    FROM sorted GROUP BY championship, driver
)
SELECT championship,
    rank() OVER (PARTITION BY championship ORDER BY points DESC, countback) AS position,
    driver, points, dropped_points, races, wins, podiums, all_final AS final
FROM totals
ORDER BY championship, position, driver;

CREATE VIEW stewards_log AS
SELECT log_id, strftime('%Y-%m-%dT%H:%M:%SZ', at / 1000, 'unixepoch') AS at, actor, action,
    subject, detail, race_id, lap_id
FROM log;
