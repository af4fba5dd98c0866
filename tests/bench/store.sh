#!/bin/bash
# A million laps by 50,000 drivers, through each interface. Times are medians of elapsed time, and
# include starting the program. An argument names a folder to fill once and keep.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

state=${1:-$state}
[[ -f $state/chicane.db ]] || time-store fill "$state"
time-store time "$state"

# measure_lines WHAT LINES COMMAND...
measure_lines() {
    expect_equal "lines from $1" "$("${@:3}" | wc -l)" "$2"
    measure "$1" "${@:3}"
}

measure_http() {
    for _ in {1..21}; do
        curl -fsS -o /dev/null -w '%{time_total}\n' "$web$2" | awk '{ print $1 * 1e6 }'
    done | report "$1"
}

measure_lines "chicanectl --version" 1 chicanectl --version
measure_lines "chicanectl: top 100" 104 chicanectl --state-dir "$state" leaderboard club
measure_lines "chicanectl: top 100 as JSON" 102 chicanectl --state-dir "$state" --json leaderboard club --limit 100
measure_lines "chicanectl: one driver's rank" 2 chicanectl --state-dir "$state" --csv leaderboard club --driver 'car 31337' --limit 1
measure_lines "sqlite3: top 100 of the view" 100 sqlite3 -readonly "$state/chicane.db" \
    "select * from leaderboard where track = 'club' order by lap_ms limit 100"

began=${EPOCHREALTIME/./}
start_daemon --track club --http 127.0.0.1:0
echo $((${EPOCHREALTIME/./} - began)) | report "chicaned: start to ready (polled every 50 ms)"
time-board "$server" "SDK: top 100 and own rank, alone"
measure_http "HTTP: top 100" '/api/leaderboard?track=club&limit=100'
measure_http "HTTP: one driver's rank" '/api/leaderboard?track=club&driver=car%2031337'
chicane-bot "$server" --cars 20 --seconds 6 --quiet &
sleep 2
time-board "$server" "SDK: the same among 20 cars"
wait $!
daemon_resident_kb | awk '{ printf "%-52s %8.1f MB\n", "chicaned: resident", $1 / 1024 }'
stop_daemon
du -m "$state/chicane.db" | awk '{ printf "%-52s %8d MB\n", "chicane.db", $1 }'
