#!/bin/bash
# A locked database, a backup during a race, a stop with laps waiting, and a move to another folder.
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"

start_daemon --track ring.csv
chicane-bot "$server" --name '=1+1' --seconds 200 --json >formula.json &
chicane-bot "$server" --name '車車' --seconds 200 --json >wide.json &

lock_database
wait_until 60 figure_at_least store_failing 1
grep -q 'database is locked' daemon.log || fail "the log does not name the fault"
[[ $(ctl status) == *'database is locked'* ]] || fail "status does not name the fault"
expect_refusal 'database is locked' chicanectl --state-dir "$state" enrol red
[[ $(ctl backup locked.backup 2>&1) == *'will lack'* ]] || fail "a backup hides that laps are waiting"
wait_until 5 figure_at_least ticks $(($(figure ticks) + 30))
expect_equal "laps saved under the lock" "$(figure laps_saved)" 0
unlock_database
wait_until 20 figure_at_least laps_saved 2
expect_equal "fault once unlocked" "$(figure store_failing)" 0
ctl backup racing.backup >/dev/null

lock_database
wait_until 60 figure_at_least store_queued_records 2
laps_driven=$(($(figure laps_saved) + 2))
began=${EPOCHREALTIME/./}
stop_daemon
(($((${EPOCHREALTIME/./} - began)) < 3000000)) || fail "the stop took more than 3 s"
unlock_database
for bot in $(jobs -p); do kill -INT "$bot" 2>/dev/null || true; done
wait
start_daemon --track ring.csv
expect_equal "laps after the restart" "$(sql 'select count(*) from lap_times')" "$laps_driven"
expect_laps_stored formula.json wide.json
identity=$(ctl identity)
stop_daemon

ctl --csv leaderboard | grep -q "^ring,[12],'=1+1," || fail "=1+1 is not text in CSV"
ctl leaderboard | python3 -c '
import sys, unicodedata
rows = sys.stdin.buffer.read().decode().splitlines()[2:]
widths = {sum(1 + (unicodedata.east_asian_width(c) == "W") for c in row) for row in rows}
assert len(rows) == 2 and len(widths) == 1, rows' || fail "the table does not line up"

state=$work/elsewhere
ctl restore racing.backup >/dev/null
start_daemon --track ring.csv
expect_equal "keys after the restore" "$(ctl identity)" "$identity"
expect_equal "board after the restore" "$(sql 'select count(*) from leaderboard')" 2
chicane-bot "$server" --name '車車' --seconds 1 --quiet || fail "a driver cannot get back in"
HOME=$work/stranger expect_refusal 'name' chicane-bot "$server" --name '車車' --seconds 1 --quiet
stop_daemon

# With the server stopped: the manual's queries, stewarding, hostile text and wrong calls.
# shellcheck disable=SC2016 # The fences are Markdown's.
sed -n '/^```sql/,/^```$/{/^```/d;s/club/ring/;p}' "$CHICANE_SOURCE/docs/database.md" |
    sql -bail >queries.txt || fail "the manual's queries do not run"
grep -q '^1|.*|0:0' queries.txt || fail "the manual's first query gives no top ten"
ctl void 1 $'cut\e[2J' >/dev/null
sql "update drivers set name = 'a' || char(27) || '[2J' || char(10) where name = '車車'"
for format in --json --csv --limit=9; do
    [[ $(ctl log "$format" && ctl laps "$format") != *$'\e'* ]] || fail "$format passes an escape"
done
expect_equal "void laps" "$(sql 'select lap_id from lap_times where not valid')" 1
expect_refusal 'no track named' chicanectl --state-dir "$state" leaderboard nowhere
expect_refusal 'no chicaned is running' chicanectl --state-dir "$state" status
expect_refusal 'no database' chicanectl --state-dir missing laps
expect_equal "status of a wrong call" "$(ctl laps --limit x 2>/dev/null || echo $?)" 2
