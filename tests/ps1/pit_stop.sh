#!/bin/bash
# With every rule on and 19 bots, the pad orders a stop, and the race is then driven again.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

write_track ring.csv 130 3 8
printf '%s\n' '[room ring]' 'tracks = ring.csv' 'sessions = race 3laps' 'cars = 20' 'bots = 19' \
    'car = revs, touring, prototype' 'slipstream = on' 'tyre_wear = on' 'fuel = on' 'damage = on' \
    'pit_stops = 1' >chicane.ini
start_daemon --config chicane.ini --http 127.0.0.1:0
plug_cable
start_pcsxr "$built/chicane.ps-exe"
start_bridge --baud 115200
engage_autopilot
go Rooms cross
go Garage cross
# The prototype.
go Driving down down down down down left up up up up up cross
await '^lights 0'

# The crew would never choose hards for so short a race.
console 'wait 120' 'press r2' 'press down' 'press up' 'press up' "shot $work/menu.ppm" 'press r2'
await '^stop ms'
read -r _ stopped_ms _ tyres <<<"$(reported stop)"
expect_equal "the tyres fitted" "$tyres" hard
expect_equal "live timing" \
    "$(curl -fsS "$web/api/live?room=ring" |
        jq -r '.timing[] | select(.driver == "red") | "\(.car) \(.tyres) \(.stops) \(.in_pit)"')" \
    "prototype hard 1 false"
expect_equal "cars" "$(link_figure cars)" 20

has_result() {
    [[ $(sql "select status from race_results where driver = 'red'") == finished ]] || { sleep 1 && false; }
}
wait_until 300 has_result
expect_equal "results" "$(sql "select count(*) from race_results")" 20
expect_equal "the stored stop" \
    "$(sql "select stopped_ms, tyres, car from pit_stops where driver = 'red'")" \
    "$stopped_ms|hard|prototype"
race_id=$(sql "select race_id from race_results where driver = 'red'")
ctl verify --race "$race_id" >verify.log || fail "race $race_id does not verify: $(<verify.log)"
echo "a stop of $stopped_ms ms in race $race_id, verified; $(console_log | grep '^link' | tail -n 1)"
