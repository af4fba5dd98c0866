#!/bin/bash
# A database that is emptied under a running daemon, and a start that has to wait for a lock.
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"

start_daemon --track ring.csv --http 127.0.0.1:0
ctl backup good.backup >/dev/null
chicane-bot "$server" --name red --seconds 200 --json >red.json &
bot=$!
sql 'pragma wal_checkpoint(truncate)' >/dev/null
: >"$state/chicane.db"
wait_until 60 figure_at_least store_damaged 1
[[ $(ctl status) == *'NOT SAVING: the database is damaged'* ]] || fail "status hides the damage"
wait_until 20 grep -q 'database is damaged' daemon.log
metrics_show_damage() { curl -s "$web/metrics" | grep -x 'chicane_store_damaged 1'; }
wait_until 20 metrics_show_damage
wait_until 120 figure_at_least store_queued_records 1
expect_equal "laps saved" "$(figure laps_saved)" 0
stop_daemon
expect_refusal 'is empty' chicanectl --state-dir "$state" backup good.backup
kill -INT "$bot" 2>/dev/null || true
wait "$bot" || true
expect_equal "laps called saved" "$(jq '.laps | length' red.json)" 0
cp "$state/unsaved.spool" .
expect_refusal 'restore a backup' chicaned --state-dir "$state" --listen 127.0.0.1:0 --http off
laps=$(ctl --json restore good.backup --force | jq .laps)
((laps >= 1)) || fail "the lap that waited was not saved into the restored database"

state=$work/locked
ctl restore good.backup >/dev/null
cp unsaved.spool "$state"
lock_database
(wait_until 60 grep -q 'waiting to start: .*locked' daemon.log && unlock_database) &
start_daemon --track ring.csv
expect_equal "laps after the wait" "$(sql 'select count(*) from lap_times')" "$laps"
stop_daemon
