#!/bin/bash
# Real bots keep their cars through a lossy relay that changes their port and address, and stalls.
# shellcheck source=tests/e2e/relay-lib.sh
source "$(dirname "$0")/relay-lib.sh"

write_ring ring.csv
start_daemon --track ring.csv
start_relay 75 30 50
chicane-bot "$relay" --cars 4 --laps 1 --seconds 120 --json >bots.json &
bots=$!
all_joined() { (($(grep -c joined daemon.log) == 4)); }
wait_until 30 all_joined

sleep 2
kill -USR1 "$relay_pid"
sleep 2
kill -USR2 "$relay_pid"
for seconds in 0.1 1; do
    sleep 1.5
    pause "$relay_pid" $seconds
    sleep 1.5
    pause "$bots" $seconds
done
wait "$bots" || fail "the bots failed"

expect_equal disconnections "$(jq .disconnects bots.json)" 0
expect_equal joins "$(grep -c joined daemon.log)" 4
(($(jq .late_inputs bots.json) > 0)) || fail "the stalls made no control late"
expect_equal "laps that the bots and the database agree on" "$(sql "
    select count(*) from json_each(cast(readfile('bots.json') as text), '\$.laps') told
    join lap_times kept on kept.lap_id = told.value ->> 'lap_id'
        and kept.lap_ms = told.value ->> 'lap_ms' and kept.driver = told.value ->> 'driver'")" 4
expect_laps_verify 4
stop_relay
stop_daemon
