#!/bin/bash
# The real executable, bridge and daemon, in real time at 115,200 baud.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

write_track ring.csv 110 3 14
printf '%s\n' '[room ring]' 'tracks = ring.csv' 'sessions = race 40laps' 'cars = 20' 'bots = 19' \
    'contact = off' >chicane.ini
start_daemon --config chicane.ini
plug_cable
start_pcsxr "$built/chicane.ps-exe"
start_bridge --baud 115200
engage_autopilot
go Rooms cross
join_first_room
start_from_the_back ring
await '^track ring'

# Sets a lap, which this machine then drives again from its proof.
expect_verified_lap() {
    await_next '^saved .* valid 1' true
    local lap_id lap_ms
    read -r lap_id _ lap_ms _ <<<"$(reported saved)"
    expect_equal "the stored lap" "$(sql "select driver, lap_ms from lap_times where lap_id = $lap_id")" \
        "red|$lap_ms"
    ctl verify "$lap_id" >verify.log || fail "lap $lap_id does not verify: $(<verify.log)"
    echo "lap $lap_id, $lap_ms ms, verified; $(console_log | grep '^link' | tail -n 1)"
}

expect_verified_lap
expect_equal "cars" "$(link_figure cars)" 20

# A busy machine may make controls late. Every second away from those must need no correction.
has_ten_punctual_seconds() {
    read -r clean_seconds corrections <<<"$(console_log | awk '
        /^lights 0/ { racing = 1 }
        /^link/ && racing { late[++n] = $9; corrected[n] = $11 }
        END {
            for (i = 3; i < n; i++)
                if (late[i + 1] == late[i - 2]) { clean++; wrong += corrected[i] - corrected[i - 1] }
            print clean + 0, wrong + 0
        }')"
    ((clean_seconds >= 10)) || { sleep 1 && false; }
}
wait_until 240 has_ten_punctual_seconds
expect_equal "corrections in $clean_seconds s with no late control" "$corrections" 0
echo "no correction in $clean_seconds s with no late control"

# One byte in 2,000 is damaged from here on. The cable falls silent for a second; so does the bridge.
console 'damage 2000' 'wait 120' unplug 'wait 60' plug 'wait 120' 'say replugged'
await '^replugged'
kill -STOP "$bridge_pid"
sleep 1
kill -CONT "$bridge_pid"
expect_verified_lap
(($(link_figure damaged) > 0)) || console_fail "no frame was damaged"
expect_equal "joins" "$(console_log | grep -c '^joined')" 1
expect_equal "disconnections" "$(console_log | grep -c '^disconnected')" 0
console report
await '^cable:'
expect_equal "overruns of the FIFO" "$(reported 'cable:.* overruns')" 0
reported cable:
