#!/bin/bash
# usage: crowded.sh [CARS [SECONDS]]
# The daemon with 2,000 cars and stock-sized socket buffers, against the bare loop before and after
# it. Clients on steady links send 20 datagrams a second. OLD_BOT names a chicane-bot of release 1.0,
# which sends 30, for a second run.
here=$(realpath "$(dirname "$0")")
# shellcheck source=tests/bench/lib.sh
source "$here/lib.sh"
export CHICANE_SOURCE CHICANE_BUILD RECEIVE_BUFFER=212992
cars=${1:-2000} seconds=${2:-40}

run_bare_loops() {
    for rate in 20 30; do run_case "bare-$rate" bare-loop "$cars" "$rate" 60 $((seconds / 4 + 1)); done
}

run_bare_loops
run_case daemon-20 bash "$here/load.sh" "$cars" "$seconds" club
if [[ ${OLD_BOT:-} ]]; then
    run_case daemon-30 env BOT="$OLD_BOT" bash "$here/load.sh" "$cars" "$seconds" club
fi
run_bare_loops
for case in *.case; do
    name=${case%.case}
    awk -v hz="$(median_of "$name" in_hz)" -v got="$(median_of "$name" cars)" -v cars="$cars" \
        -v rate="${name#*-}" 'BEGIN { exit got != cars || hz < 0.9 * rate }' ||
        fail "$name did not reach its load: the machine is too busy"
done
echo "20 inputs a second: $(cpu_ratio daemon-20 bare-20) times the bare loop," \
    "and $(cpu_ratio daemon-20 bare-30) times the bare loop at 30"
if [[ ${OLD_BOT:-} ]]; then echo "30 inputs a second: $(cpu_ratio daemon-30 bare-30) times the bare loop"; fi
