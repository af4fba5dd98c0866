#!/bin/bash
# The console's speed by mednafen's cycle counts. See console/tape.c for how a session gets there.
# With PROFILE=1 it also lists the functions in which the time went.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

run_program mednafen "$built/gte-speed.ps-exe"
console_log | awk '$2 == "gte" { gte = $3 }
    $2 == "c" { printf "%-22s %4.0f cycles, portable C %4.0f: %.2fx\n", $1, gte / 100, $3 / 100, $3 / gte }'

track=$CHICANE_DATA/tracks-csv/Spa.csv
[[ -f $track ]] || track=highlands
track=${TRACK:-$track}

# record SETTING...    Joins a room with these settings, 150 ms from the server.
record() {
    start_recording "tracks = $track" "$@"
    console 'delay 90'
    await '^link' 3
}

# summarise TITLE    Times the recorded frames against the time between two vertical blanks.
summarise() {
    replay_recording
    echo "$(reported track | sed 's/ after_ms / arrives in /') ms, and is built in $(reported build_ms) ms"
    console_log | awk -v title="$1" -v budget=566204 -f "$CHICANE_SOURCE/tests/ps1/frames.awk"
    [[ ! ${PROFILE:-} ]] || console_log | sed -n 's/^samples //p' | xargs printf '%x\n' |
        "${cross}addr2line" -f -e "$built/tape.elf" | sed -n '1~2p' | sort | uniq -c | sort -rn |
        sed -n 1,30p
}

# record_start [COMMAND]    From last place, so that every car is in sight. Twice a second the cable
# drops out for long enough to make controls late, which forces a rollback.
record_start() {
    record 'sessions = race 3laps' 'cars = 20' 'bots = 19' 'contact = on'
    start_from_the_back taped
    await '^lights 1'
    console "$@"
    await '^lights 3'
    console 'press r3'
    for _ in {1..24}; do console 'wait 22' unplug 'wait 8' plug; done
}

record_start
summarise "20-car start"

# What a frame has to catch up on after one that was late.
record_start 'press l3'
summarise "20-car start, with two ticks in every frame"

record 'sessions = practice' 'contact = off'
console 'wait 300' 'press r3' 'wait 900'
summarise "alone"
