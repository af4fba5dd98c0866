#!/bin/bash
# The console's speed by mednafen's cycle counts. See console/tape.c for how a session gets there.
# With PROFILE=1 it also lists the functions in which the time went.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"
cross=${PS1_CROSS:-mipsel-linux-gnu-}

run_program mednafen "$built/gte-speed.ps-exe"
console_log | awk '$2 == "gte" { gte = $3 }
    $2 == "c" { printf "%-22s %4.0f cycles, portable C %4.0f: %.2fx\n", $1, gte / 100, $3 / 100, $3 / gte }'

track=${TRACK:-$CHICANE_DATA/tracks-csv/Spa.csv}
[[ -f $track ]] || track=highlands

# record SETTING...    Joins a room with these settings, 150 ms from the server.
record() {
    printf '%s\n' '[room bench]' "tracks = $track" "$@" >chicane.ini
    start_daemon --config chicane.ini
    plug_cable
    start_pcsxr "$built/tape.ps-exe"
    start_bridge
    engage_autopilot
    go Rooms cross
    join_first_room
    console 'delay 90'
    await '^link' 3
}

# replay TITLE VBLANKS    Times the recorded frames against a budget of that many vertical blanks.
replay() {
    console 'press r2'
    await '^end$'
    stop_bridge
    stop_emulator
    stop_daemon
    local address
    address=$("${cross}nm" "$built/tape.elf" | sed -n 's/.*\(......\) D tape$/\1/p')
    cp "$built/tape.ps-exe" replay.ps-exe
    { echo 01 && console_log | sed -n 's/^tape //p'; } | basenc -d --base16 |
        dd of=replay.ps-exe bs=4096 oflag=seek_bytes seek=$((0x$address - 0xf800)) conv=notrunc status=none
    run_program mednafen replay.ps-exe
    echo "$(reported track | sed 's/ after_ms / arrives in /') ms, and is built in $(reported build_ms) ms"
    console_log | awk -v title="$1" -v budget=$(($2 * 566204)) -f "$CHICANE_SOURCE/tests/ps1/frames.awk"
    [[ ! ${PROFILE:-} ]] || console_log | sed -n 's/^samples //p' | xargs printf '%x\n' |
        "${cross}addr2line" -f -e "$built/tape.elf" | sed -n '1~2p' | sort | uniq -c | sort -rn |
        sed -n 1,45p
}

# Each second the cable drops out for long enough to make controls late, which forces a rollback.
record 'sessions = race 3laps' 'cars = 20' 'bots = 19' 'contact = on'
await '^lights 1'
console 'press l3'
await '^lights 3'
console 'press r3'
for _ in {1..12}; do console 'wait 52' unplug 'wait 8' plug; done
replay "20-car start" 2

record 'sessions = practice' 'contact = off'
console 'wait 300' 'press r3' 'wait 900'
replay "alone" 1
