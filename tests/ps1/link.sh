#!/bin/bash
# The console gets back into its room whichever part restarts, and says why when it cannot. Also the
# longest course, a higher speed and a TCP serial adapter.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"
need_program socat

expect_refusal 'cannot open /dev/null: it is not a serial device' chicane-bridge /dev/null localhost:1
expect_refusal 'cannot open .*No such file' chicane-bridge "$work/none" localhost:1
expect_refusal 'not of the form tcp:HOST:PORT' chicane-bridge tcp:localhost localhost:1
expect_refusal 'baud must be' chicane-bridge "$work/none" localhost:1 --baud 9600

write_longest_track
printf '%s\n' '[room locked]' 'tracks = club' 'sessions = practice' 'password = ab' \
    '[room longest]' 'tracks = longest.csv' 'sessions = practice' 'cars = 32' 'bots = 31' >chicane.ini

# Snapshots flow again after the command, with no button pressed.
expect_rejoin() {
    await_next '^joined' "$@"
    local before
    await_next '^link' true
    before=$(link_figure snapshots)
    await_next '^link' sleep 1
    (($(link_figure snapshots) > before)) || console_fail "no snapshots after: $*"
}

restart_bridge() {
    stop_bridge
    start_bridge "$@"
}

restart_daemon() {
    stop_daemon
    start_daemon --config chicane.ini --listen "$server"
}

start_daemon --config chicane.ini
plug_cable
start_pcsxr "$built/chicane.ps-exe"
await '^screen Home$'
go 'No cable' cross
await_next '^screen Rooms$' start_bridge
expect_refusal 'another program is using it' chicane-bridge "$CHICANE_CABLE" "$server"

go Garage cross
go Refused cross
await '^refused .*password'
go Password cross
go Driving cross right cross start

expect_rejoin restart_daemon
expect_rejoin restart_bridge --baud 460800

await_next '^screen Disconnected$' ctl kick red >/dev/null
sleep 2
expect_equal "joins after a kick" "$(console_log | grep -c '^joined')" 3

# A new console on the same bridge.
stop_emulator
start_pcsxr "$built/chicane.ps-exe"
await '^screen Home$'
go Rooms cross
go Garage down cross
go Driving cross
await '^link cars 32'

use_adapter() {
    stop_bridge
    socat -d -d TCP-LISTEN:0,bind=127.0.0.1,nodelay "$CHICANE_CABLE,rawer,b115200" 2>socat.log &
    wait_until 30 grep -q 'listening on' socat.log
    DEVICE=tcp:$(sed -n 's/.*listening on.* \(127[0-9.:]*\)/\1/p' socat.log) start_bridge
}
expect_rejoin use_adapter
