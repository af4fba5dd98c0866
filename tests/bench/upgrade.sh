#!/bin/bash
# usage: upgrade.sh [PERCENT]
# The first start on a database of release 1.0, grown to a million laps, 50,000 drivers and 30,000
# races of 20, or a percentage of those. Every second race is in a championship of 20.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
percent=${1:-100}
drivers=$((500 * percent)) laps=$((10000 * percent)) races=$((300 * percent))

mkdir "$state"
install -m 644 "$CHICANE_SOURCE/tests/fixtures/1.0/chicane.db" "$state"
sql <<END
BEGIN;
INSERT INTO drivers (driver_id, name, folded, key)
SELECT 100 + value, 'car ' || value, 'car ' || value, randomblob(32)
FROM generate_series(0, $drivers - 1);
INSERT INTO laps (driver_id, board_id, room_id, session, set_at, lap_ms, sector1_ms, sector2_ms,
    sector3_ms, front_wing, rear_wing, autopilot, valid, eligible)
SELECT 100 + value * 7919 % $drivers, 1, 2, 0, 1700000000000 + value * 1000,
    20000 + value * 104729 % 9973, 6000 + value * 104729 % 9973, 7000, 7000, 20, 20, 0, 1, 1
FROM generate_series(1, $laps);
INSERT INTO bests SELECT 1, 0, min(lap_ms), set_at, lap_id, driver_id FROM laps
WHERE driver_id >= 100 GROUP BY driver_id;
INSERT INTO championships SELECT 100 + value, 'season' || value, 1, 2
FROM generate_series(0, $races / 40);
INSERT INTO points SELECT championship_id, value, 11 - value
FROM championships, generate_series(1, 10) WHERE championship_id >= 100;
INSERT INTO races SELECT 100 + value, 1, 1, iif(value % 2, 100 + value / 40, NULL),
    1700000000000 + value * 3600000, 1700000200000 + value * 3600000, 5, 0, 1, 'final'
FROM generate_series(1, $races);
INSERT INTO entries (race_id, grid, driver_id, laps, raced_us, raced_best_ms, raced_status, position,
    status, best_lap_ms)
SELECT race_id, value, 100 + (coalesce(championship_id, race_id) * 20 + (value + race_id) % 20) % $drivers,
    5, 110000000 + value * 300000, 21000 + value, 1, value, 'finished', 21000 + value
FROM races, generate_series(1, 20) WHERE race_id >= 100;
COMMIT;
END
echo "$percent%: $races races in $(du -m "$state/chicane.db" | cut -f1) MB"

began_ns=$(date +%s%N)
chicaned --state-dir "$state" --listen 127.0.0.1:0 --http off --track club 2>daemon.log &
daemon_pid=$!
wait_until 600 daemon_has_started
echo "ready after $((($(date +%s%N) - began_ns) / 1000000)) ms and $(($(daemon_cpu_ns) / 1000000)) ms CPU," \
    "$(daemon_resident_kb) kB resident"
until [[ $(sql 'select from_race_id from stale_ratings') == '' ]]; do sleep 1; done
echo "every race rated after $((($(date +%s%N) - began_ns) / 1000000000)) s and" \
    "$(($(daemon_cpu_ns) / 1000000)) ms CPU"
stop_daemon
expect_equal "results" "$(sql 'select count(*) from race_results where race_id >= 100')" $((races * 20))
