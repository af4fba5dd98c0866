#!/bin/bash
# Twenty real bots race through a relay: over two bad links, then through upsets. Needs faketime.
# shellcheck source=tests/e2e/relay-lib.sh
source "$(dirname "$0")/relay-lib.sh"

cat >race.ini <<END
[room race]
tracks = club
sessions = race 2laps
cars = 20
bots = 0
wait = 20s
END

begin() {
    state=$work/state-$1
    start_daemon --config race.ini
    shift
    start_relay "$@"
}

# drive NAME CARS [WRAPPER...]
drive() {
    exec "${@:3}" chicane-bot "$relay" --name "$1" --cars "$2" --races 1 --seconds 600 --json >"$1.json"
}

has_laps() {
    (($(sql "select count(*) from lap_times") >= $1))
}

expect_all_finish() {
    expect_equal "cars that finished" "$(sql "select count(*) from race_results where status = 'finished'")" 20
    expect_laps_verify 20
    stop_relay
    stop_daemon
}

# report NAME TITLE    Sets late_per_100000.
report() {
    expect_equal disconnections "$(jq .disconnects "$1.json")" 0
    late_per_100000=$((100000 * $(jq .late_inputs "$1.json") / $(jq .ticks "$1.json")))
    printf '%s: %d.%03d%% of controls late\n' "$2" $((late_per_100000 / 1000)) $((late_per_100000 % 1000))
}

begin poor 75 30 50
(drive car 20)
report car "150 ms round trip, 30 ms jitter, 5% loss"
((late_per_100000 < 500)) || fail "too many controls were late"
expect_all_finish

begin dreadful 200 30 200
(drive car 20)
report car "400 ms round trip, 30 ms jitter, 20% loss"
expect_all_finish

# The longest names, clocks 1% off, and a client that is killed and started again.
long_name=$(printf 'é%.0s' {1..14})
begin upsets 75 30 50
drive "$long_name" 17 &
pack=$!
drive fast 1 faketime -f '+0 x1.01' &
fast=$!
drive slow 1 faketime -f '+0 x0.99' &
slow=$!
drive restarted 1 &
restarted=$!
wait_until 200 has_laps 1
sleep 8
{ kill -KILL "$restarted" && wait "$restarted"; } 2>/dev/null || true
drive restarted 1 &
restarted=$!
for signal in USR1 USR2; do
    sleep 3
    kill -$signal "$relay_pid"
done
sleep 3
pause "$pack" 5
sleep 3
pause "$relay_pid" 5
for pid in "$pack" "$fast" "$slow" "$restarted"; do wait "$pid" || fail "a bot failed"; done
for name in "$long_name" fast slow restarted; do report "$name" "$name, with upsets"; done
expect_all_finish

# A client sleeps through its server's crash. What waits in its socket must not pass for a live link.
state=$work/state-sleeper
start_daemon --track club
chicane-bot "$server" --name sleeper --seconds 120 --quiet &
sleeper=$!
wait_until 30 grep -q "sleeper joined" daemon.log
sleep 1
pause "$sleeper" 18 &
sleep 2
{ kill -KILL "$daemon_pid" && wait "$daemon_pid"; } 2>/dev/null || true
start_daemon --track club --listen "$server"
wait_until 25 grep -q "sleeper joined" daemon.log # Not 15 s after it wakes.
stop_daemon
