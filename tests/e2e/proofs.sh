#!/bin/bash
# A real race's laps and replay are verified, exported, tampered with and carried to another server.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "$0")/lib.sh"

other() {
    chicanectl --state-dir "$work/other" "$@"
}

write_ring ring.csv
cat >league.ini <<INI
[room sprint]
tracks = ring.csv
sessions = race 1laps
bots = 3
INI
start_daemon --config league.ini
timeout 100 chicane-bot "$server" --cars 1 --name red --races 1 >bot.log 2>&1 || fail "$(cat bot.log)"
stop_daemon

expect_equal "verified laps and races" \
    "$(ctl --csv verify --all | tail -n 1 | cut -d, -f1,2,4,5)" 1,0,1,0
lap_ms=$(sql 'select lap_ms from lap_times where lap_id = 1')
driver=$(sql 'select driver from lap_times where lap_id = 1')

ctl lap export 1 >/dev/null
ctl race export 1 race.chicane >/dev/null
expect_equal "the file's lap" "$(other --csv verify lap-1.chicane | tail -n 1 | cut -d, -f1-4)" \
    "1,ring,$driver,$lap_ms"
other verify race.chicane >/dev/null
[[ ! -e other ]] || fail "verifying a file made a state folder"
expect_equal "telemetry of a file" "$(other lap telemetry lap-1.chicane | cksum)" \
    "$(ctl lap telemetry 1 | cksum)"
ctl lap telemetry 1 | awk -F, -v ms="$lap_ms" 'END { exit !($1 * 1000 >= ms && $1 * 1000 < ms + 18) }' ||
    fail "the telemetry does not end with the lap"

head -c 200 lap-1.chicane >short.chicane
sed 's/ring/rung/' lap-1.chicane >renamed.chicane
expect_refusal 'short.chicane: it is cut short' chicanectl verify short.chicane
expect_refusal 'signature does not match' chicanectl --state-dir other lap import renamed.chicane
expect_refusal 'not a lap or a race' chicanectl verify ring.csv
expect_refusal 'a race, not a lap' chicanectl --state-dir other lap import race.chicane
expect_refusal 'there is no lap 99' chicanectl --state-dir "$state" verify 99
expect_refusal 'choose another name' chicanectl --state-dir "$state" lap export 1 ring.csv

[[ $(other lap import lap-1.chicane) == *"is now lap 1, a ghost only"* ]] || fail "first import"
[[ $(other lap import lap-1.chicane) == *"already as lap 1"* ]] || fail "second import"
[[ $(ctl lap import lap-1.chicane) == *"already as lap 1"* ]] || fail "import at home"
expect_equal "ranked untrusted" "$(sqlite3 other/chicane.db 'select count(*) from all_boards')" 0
other trust "$(ctl --csv identity | tail -n 1 | cut -d, -f2)" >/dev/null
expect_equal "ranked when trusted" "$(sqlite3 other/chicane.db 'select lap_ms from all_boards')" \
    "$(sql 'select lap_ms from all_boards')"
other lap export 1 passed-on.chicane >/dev/null
cmp lap-1.chicane passed-on.chicane || fail "an imported lap was not passed on as it came"

sql 'update laps set lap_ms = lap_ms - 1; update entries set raced_us = raced_us - 1'
expect_refusal "claims $((lap_ms - 1)) ms, but its controls drive $lap_ms" \
    chicanectl --state-dir "$state" verify 1
expect_refusal 'but the race gives' chicanectl --state-dir "$state" verify --race 1
if ctl verify --all >/dev/null 2>&1; then fail "verify --all passed altered times"; fi
