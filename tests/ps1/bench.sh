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

# summarise TITLE VBLANKS    Times the recorded frames against a budget of that many vertical blanks.
summarise() {
    replay_recording
    echo "$(reported track | sed 's/ after_ms / arrives in /') ms, and is built in $(reported build_ms) ms"
    console_log | awk -v title="$1" -v budget=$(($2 * 566204)) -f "$CHICANE_SOURCE/tests/ps1/frames.awk"
    [[ ! ${PROFILE:-} ]] || console_log | sed -n 's/^samples //p' | xargs printf '%x\n' |
        "${cross}addr2line" -f -e "$built/tape.elf" | sed -n '1~2p' | sort | uniq -c | sort -rn |
        sed -n 1,30p
}

# From last place, so that every car is in sight. Twice a second the cable drops out for long enough
# to make controls late, which forces a rollback.
record 'sessions = race 3laps' 'cars = 20' 'bots = 19' 'contact = on'
start_from_the_back taped
await '^lights 1'
console 'press l3'
await '^lights 3'
console 'press r3'
for _ in {1..24}; do console 'wait 22' unplug 'wait 8' plug; done
summarise "20-car start" 2

record 'sessions = practice' 'contact = off'
console 'wait 300' 'press r3' 'wait 900'
summarise "alone" 1
