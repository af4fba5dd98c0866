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
