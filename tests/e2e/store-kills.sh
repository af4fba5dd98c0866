#!/bin/bash
# Kills the daemon again and again while laps pour in. About 25 minutes.
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"

kills=${1:-100}
RANDOM=1
for ((round = 1; round <= kills; round++)); do
    start_daemon --track ring.csv
    chicane-bot "$server" --cars 60 --skill 40-100 --json >"round-$round.json" 2>/dev/null &
    bots=$!
    wait_until 60 figure_at_least laps_saved 1
    sleep "0.$((RANDOM % 900 + 100))"
    kill -KILL "$daemon_pid"
    wait "$daemon_pid" 2>/dev/null || true
    kill -INT "$bots"
    wait "$bots" || true
done
start_daemon --track ring.csv
expect_laps_stored round-*.json
ctl verify --all
stop_daemon
