#!/bin/bash
# Fills the state folder's disk during a race. The disk is a small tmpfs in a mount namespace.
if [[ ${1:-} != inside ]]; then exec unshare --mount bash "$0" inside; fi
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"

mkdir "$state"
mount -t tmpfs -o size=8m tmpfs "$state"
trap 'umount --lazy "$state"; end_test' EXIT

printf '[room league]\ntracks = ring.csv\nsessions = race 3laps\n' >league.ini
start_daemon --config league.ini
chicane-bot "$server" --cars 6 --laps 3 --json >bots.json &
bots=$!
wait_until 60 figure_at_least laps_saved 6
cat /dev/zero >"$state/filler" 2>/dev/null || true
wait_until 60 figure_at_least store_failing 1
ticks=$(figure ticks) missed=$(figure missed_ticks)
wait_until 60 figure_at_least store_queued_records 12
grep -q 'disk is full' daemon.log || fail "the log does not name the fault"
ctl leaderboard >/dev/null
echo "before: $ticks ticks, $missed missed"
echo "while full: $(($(figure ticks) - ticks)) ticks, $(($(figure missed_ticks) - missed)) missed"
rm "$state/filler"
wait "$bots"
stop_daemon
expect_laps_stored bots.json
expect_equal "results" "$(sql 'select count(*), sum(laps) from race_results')" '6|18'
ctl verify --all

# A stop on a full disk loses nothing, even if the disk is still full at the next start.
start_daemon --track ring.csv
chicane-bot "$server" --name late --cars 6 --seconds 200 --quiet &
sql 'pragma wal_checkpoint(truncate)' >/dev/null
cat /dev/zero >"$state/filler" 2>/dev/null || true
wait_until 60 figure_at_least store_queued_records 12
stop_daemon
waiting=$(sed -n 's/.* \([0-9]*\) records could not be saved yet.*next start$/\1/p' daemon.log)
((waiting >= 12)) || fail "the records were not spooled whole"
cat /dev/zero >>"$state/filler" 2>/dev/null || true
start_daemon --track ring.csv
expect_equal "laps after a stop on a full disk" \
    "$(sql "select sum(has_proof) from lap_times where driver like 'late%'")" "$waiting"
stop_daemon
