-- What a fleet keeps in PostgreSQL. The first member runs this, as one transaction.
SELECT pg_advisory_xact_lock(hashtext('chicane'));

-- Its one row is also the lock that gives the log its order. A sequence would not do: its numbers
-- are not taken in the order of their commits, so a reader would miss rows.
-- Until the fleet is founded, its id and generation are 0.
CREATE TABLE IF NOT EXISTS chicane_fleet (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    format bigint NOT NULL,
    fleet_id bigint NOT NULL DEFAULT 0,
    generation bigint NOT NULL DEFAULT 0,
    head bigint NOT NULL DEFAULT 0,
    stamp bigint NOT NULL DEFAULT 0,
    end_bytes bigint NOT NULL DEFAULT 0,
    snapshot_id bigint NOT NULL DEFAULT 0,
    snapshot_bytes bigint NOT NULL DEFAULT 0,
    snapshot_position bigint NOT NULL DEFAULT 0,
    snapshot_stamp bigint NOT NULL DEFAULT 0,
    snapshot_end_bytes bigint NOT NULL DEFAULT 0
);
INSERT INTO chicane_fleet (format) VALUES (1) ON CONFLICT DO NOTHING;

-- `previous` is the stamp of the row before. `end_bytes` is the size of this row and of all before.
CREATE TABLE IF NOT EXISTS chicane_log (
    position bigint PRIMARY KEY,
    previous bigint NOT NULL,
    stamp bigint NOT NULL,
    end_bytes bigint NOT NULL,
    origin bigint NOT NULL,
    serial bigint NOT NULL,
    server text NOT NULL,
    bytes bytea NOT NULL
);
-- The last serial of each origin that the snapshot or the log has.
CREATE TABLE IF NOT EXISTS chicane_origins (origin bigint PRIMARY KEY, serial bigint NOT NULL);
CREATE TABLE IF NOT EXISTS chicane_snapshots (
    snapshot_id bigint,
    part bigint,
    bytes bytea NOT NULL,
    PRIMARY KEY (snapshot_id, part)
);
-- Proofs and replays are packed already.
ALTER TABLE chicane_log ALTER bytes SET STORAGE EXTERNAL;
ALTER TABLE chicane_snapshots ALTER bytes SET STORAGE EXTERNAL;

-- `run` tells one start of a daemon from another, and is 0 after a clean stop.
CREATE TABLE IF NOT EXISTS chicane_members (
    name text PRIMARY KEY,
    number bigint NOT NULL UNIQUE,
    run bigint NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now(),
    position bigint NOT NULL DEFAULT 0,
    notice text
);

-- Null if the log does not reach that position, or no longer goes back to it.
CREATE OR REPLACE FUNCTION chicane_stamp_at(wanted bigint) RETURNS bigint STABLE LANGUAGE sql AS $$
    SELECT CASE WHEN head = wanted THEN stamp
        ELSE (SELECT previous FROM chicane_log WHERE position = wanted + 1) END
    FROM chicane_fleet
$$;

-- It is one statement, so that a member who is cut off cannot keep the lock. `batches` says where
-- each is in `bodies`.
CREATE OR REPLACE FUNCTION chicane_append(batches json, bodies bytea) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    fleet chicane_fleet;
    batch record;
    logged bigint;
    previous_stamp bigint;
BEGIN
    SELECT * INTO fleet FROM chicane_fleet FOR UPDATE;
    FOR batch IN SELECT * FROM json_to_recordset(batches)
        AS listed (origin bigint, serial bigint, server text, start integer, length integer)
    LOOP
        SELECT coalesce(max(serial), 0) INTO logged FROM chicane_origins WHERE origin = batch.origin;
        CONTINUE WHEN batch.serial <= logged;
        IF batch.serial > logged + 1 THEN
            RAISE 'the log lacks earlier records from %', batch.server;
        END IF;
        INSERT INTO chicane_origins VALUES (batch.origin, batch.serial)
        ON CONFLICT (origin) DO UPDATE SET serial = excluded.serial;
        previous_stamp := fleet.stamp;
        fleet.stamp := random() * 9e18;
        fleet.head := fleet.head + 1;
        fleet.end_bytes := fleet.end_bytes + batch.length;
        INSERT INTO chicane_log VALUES (fleet.head, previous_stamp, fleet.stamp, fleet.end_bytes,
            batch.origin, batch.serial, batch.server,
            substring(bodies FROM batch.start + 1 FOR batch.length));
    END LOOP;
    UPDATE chicane_fleet SET (head, stamp, end_bytes) = (fleet.head, fleet.stamp, fleet.end_bytes);
    PERFORM pg_notify('chicane', fleet.head::text);
END $$;

-- Makes an uploaded snapshot the fleet's. The caller holds the lock on snapshots.
CREATE OR REPLACE FUNCTION chicane_publish(new_id bigint, new_fleet_id bigint,
    new_generation bigint, at_position bigint, at_stamp bigint, serials json) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
    new_bytes bigint := (SELECT sum(length(bytes)) FROM chicane_snapshots WHERE snapshot_id = new_id);
BEGIN
    PERFORM FROM chicane_fleet FOR UPDATE;
    IF chicane_stamp_at(at_position) IS DISTINCT FROM at_stamp THEN
        RAISE 'the log has changed since the snapshot was made';
    END IF;
    INSERT INTO chicane_origins SELECT key::bigint, value::bigint FROM json_each_text(serials)
    ON CONFLICT (origin) DO UPDATE SET serial = excluded.serial
    WHERE chicane_origins.serial < excluded.serial;
    UPDATE chicane_fleet SET fleet_id = new_fleet_id, generation = new_generation,
        snapshot_id = new_id, snapshot_bytes = new_bytes, snapshot_position = at_position,
        snapshot_stamp = at_stamp, snapshot_end_bytes = coalesce(
            (SELECT end_bytes FROM chicane_log WHERE position = at_position), snapshot_end_bytes);
    PERFORM pg_notify('chicane', '');
END $$;

-- Returns the member's number: the one that its name has, or else `wanted`, or else a free one.
CREATE OR REPLACE FUNCTION chicane_enlist(new_name text, wanted bigint, new_run bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    given bigint;
BEGIN
    PERFORM FROM chicane_fleet FOR UPDATE;
    DELETE FROM chicane_members WHERE seen_at < now() - interval '30 days';
    UPDATE chicane_members SET run = new_run, seen_at = now() WHERE name = new_name
    RETURNING number INTO given;
    IF NOT FOUND THEN
        INSERT INTO chicane_members (name, number, run)
        SELECT new_name, free, new_run FROM generate_series(1, 999) free
        WHERE free NOT IN (SELECT number FROM chicane_members) ORDER BY free <> wanted, free LIMIT 1
        RETURNING number INTO given;
    END IF;
    IF given IS NULL THEN
        RAISE 'a fleet has at most 999 members';
    END IF;
    RETURN given;
END $$;
