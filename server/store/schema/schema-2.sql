-- Version 2: takes a database of release 1.0 to release 1.1.

-- The boards' rows, in rank order. A board that has laps from a private room (has_private) is kept
-- a second time without them, as the rows that are public_only.
CREATE TABLE old_bests AS SELECT * FROM bests;
DROP VIEW ranked_bests;
DROP TABLE bests;
DROP TABLE bands;
CREATE TABLE bests (
    board_id INTEGER NOT NULL REFERENCES boards,
    public_only INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    lap_ms INTEGER NOT NULL,
    set_at INTEGER NOT NULL,
    lap_id INTEGER NOT NULL REFERENCES laps,
    driver_id INTEGER NOT NULL REFERENCES drivers,
    PRIMARY KEY (board_id, public_only, autopilot, lap_ms, set_at, lap_id)
) WITHOUT ROWID;
CREATE UNIQUE INDEX bests_by_driver ON bests (driver_id, board_id, public_only, autopilot);
CREATE INDEX bests_by_time ON bests (board_id, public_only, lap_ms);

-- How many rows fall in each 128 ms, so that a rank is a short sum and a short count.
CREATE TABLE bands (
    board_id INTEGER NOT NULL REFERENCES boards,
    public_only INTEGER NOT NULL,
    autopilot INTEGER NOT NULL,
    band INTEGER NOT NULL,
    size INTEGER NOT NULL,
    PRIMARY KEY (board_id, public_only, autopilot, band)
) WITHOUT ROWID;
CREATE TRIGGER best_added AFTER INSERT ON bests BEGIN
    INSERT INTO bands (board_id, public_only, autopilot, band, size)
    VALUES (new.board_id, new.public_only, new.autopilot, new.lap_ms / 128, 1)
    ON CONFLICT DO UPDATE SET size = size + 1;
END;
CREATE TRIGGER best_removed AFTER DELETE ON bests BEGIN
    UPDATE bands SET size = size - 1 WHERE (board_id, public_only, autopilot, band) =
        (old.board_id, old.public_only, old.autopilot, old.lap_ms / 128);
END;
CREATE VIEW ranked_rows AS
SELECT b.*,
    (SELECT coalesce(sum(size), 0) + 1 FROM bands
     WHERE board_id = b.board_id AND public_only = b.public_only
        AND (autopilot, band) < (b.autopilot, b.lap_ms / 128)) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND public_only = b.public_only AND autopilot = b.autopilot
        AND lap_ms >= b.lap_ms / 128 * 128 AND lap_ms < b.lap_ms) +
    (SELECT count(*) FROM bests
     WHERE board_id = b.board_id AND public_only = b.public_only AND autopilot = b.autopilot
        AND lap_ms = b.lap_ms AND (set_at, lap_id) < (b.set_at, b.lap_id)) AS rank
FROM bests b;
CREATE VIEW ranked_bests AS SELECT * FROM ranked_rows WHERE public_only = 0;

-- Version 1 kept the public rows under the board's id negated.
INSERT INTO bests (board_id, public_only, autopilot, lap_ms, set_at, lap_id, driver_id)
SELECT abs(board_id), board_id < 0, autopilot, lap_ms, set_at, lap_id, driver_id FROM old_bests;
DROP TABLE old_bests;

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
