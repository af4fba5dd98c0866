#!/bin/bash
# The real executable races 19 bots under every rule of strategy, and makes its required stop.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

write_track ring.csv 110 3 14
printf '%s\n' '[room ring]' 'tracks = ring.csv' 'sessions = race 3laps' 'cars = 20' 'bots = 19' \
    'car = revs, touring' 'slipstream = on' 'tyre_wear = 10x' 'fuel = 10x' 'damage = on' \
    'pit_stops = 1' >chicane.ini
start_daemon --config chicane.ini
plug_cable
start_pcsxr "$built/chicane.ps-exe"
start_bridge --baud 115200
engage_autopilot
go Rooms cross
join_first_room
start_from_the_back ring
await '^track ring'

has_result() {
    [ -n "$(sql "select 1 from race_results where driver = 'red'")" ] || { sleep 1 && false; }
}
wait_until 400 has_result
expect_equal "the console's race" \
    "$(sql "select status, stops from race_results where driver = 'red'")" "finished|1"
expect_equal "cars" "$(sql "select count(*) from race_results")" 20
ctl verify >verify.log || fail "the race does not verify: $(<verify.log)"
cat verify.log
sql "select * from pit_stops where driver = 'red'"
console_log | grep '^link' | tail -n 1
