#!/bin/bash
# Joining, and the commands that work on proofs, replays and whole databases, small and large. Times
# are medians of elapsed time, and a command's includes starting the program.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
repeats=3
ulimit -n "$(ulimit -Hn)"

make-race >long.csv
cat >chicane.ini <<'END'
[room race]
tracks = highlands
sessions = race 200laps
wait = 1s
[room club]
tracks = club
copies = 30
contact = off
[room long]
tracks = long.csv
END

# time_joins ROOM WHAT TRACK
time_joins() {
    for _ in {1..9}; do
        time-join "$server" "$1" 1 '' | awk '{ print $1 * 1000 }'
    done | report "$2 ($(ctl --json track check "$3" | jq .wire_bytes) bytes)"
}

start_daemon --config chicane.ini
time_joins club "join: club" club
time_joins long "join: a 29 km course" long.csv
chicane-bot "$server" --cars 20 --name racer --seconds 14 --json >racers.json &
racers=$!
wait_until 20 figure_at_least clients 20
sleep 8
time_joins club "join: club, beside a race" club
missed=$(figure missed_ticks) before_ns=$(daemon_cpu_ns)
time-join "$server" club 500 "join: 500 at once, beside a race"
echo $((($(daemon_cpu_ns) - before_ns) / 1000)) | report "  the daemon's CPU meanwhile"
wait "$racers"
echo "  missed ticks: $(($(figure missed_ticks) - missed)); the racers'" \
    "$(jq -r '"late controls: \(.late_inputs) of \(.ticks), disconnects: \(.disconnects)"' racers.json)"
stop_daemon

import_afresh() {
    rm -rf other
    chicanectl --state-dir other lap import "$@"
}

# time_folder TRACK CARS LAPS
time_folder() {
    local laps lap
    state=$work/$2-cars-$3-laps
    start_daemon # For a key to sign with.
    stop_daemon
    make-race "$state" "$@"
    laps=$(sql 'select count(*) from lap_times')
    echo "$1, a race of $2 cars and $3 laps: $laps laps in" \
        "$(sql 'select sum(lap_ms) / 60000 from lap_times') min of driving, $(du -k "$state/chicane.db" | cut -f1) kB"
    expect_equal "verified" "$(ctl --json verify --all | jq -c '[.verified, .races_verified]')" \
        "[$laps,1]"
    measure "  verify --all" ctl verify --all
    measure "  verify 1" ctl verify 1
    measure "  lap export" ctl lap export 1 lap.chicane
    measure "  lap import, into a new folder" import_afresh lap.chicane
    measure "  lap telemetry" ctl lap telemetry 1
    measure "  lap telemetry as JSON" ctl --json lap telemetry 1
    measure "  race export" ctl race export 1 race.chicane
    measure "  verify the race's file ($(du -k race.chicane | cut -f1) kB)" ctl verify race.chicane
    measure "  incidents in the race's file" ctl incidents race.chicane
    time-replay race.chicane
    measure "  backup" ctl backup "$state.backup"
    measure "  restore" chicanectl --state-dir "$(mktemp -dp .)" restore --force "$state.backup"
    measure "  laps as CSV" ctl --csv laps
    measure "  laps as JSON" ctl --json laps
    measure "  results as CSV" ctl --csv results
    start_daemon --http 127.0.0.1:0
    for path in 'lap?id=1' "api/compare?lap=1&vs=$laps" 'race?id=1'; do measure_path "/$path"; done
    stop_daemon
    ((laps > 200)) || return 0
    for lap in {1..200}; do ctl lap export "$lap" >/dev/null; done
    measure "  lap import of 200 files" import_afresh lap-*.chicane
}

time_folder club 5 4
time_folder long.csv 1 1
time_folder club 20 100
