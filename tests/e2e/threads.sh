#!/bin/bash
# Keeps the daemon's threads busy together, for ThreadSanitizer to watch: `make check-threads`.
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"
# shellcheck source=tests/gateway/lib.sh
. "$CHICANE_SOURCE/tests/gateway/lib.sh"

write_config() {
    printf '[server]\nname = %s\npublic_address = 127.0.0.1\n[room hotlap]\ntracks = ring.csv\n' \
        "$1" >chicane.ini
}

browse() {
    local path
    for path in / /live /api/live /api/leaderboard /api/status /metrics; do
        curl -fsS --noproxy '*' --max-time 30 -o /dev/null "$web$path" || fail "no answer to $path"
    done
}

write_config first
start_daemon --config chicane.ini --http 127.0.0.1:0
chicane-bot "$server" --cars 6 --laps 1 --seconds 120 --json >bots.json &
bots=$!
disguise "${web##*:}" -c
chicane-bot "$disguised" --name browser --cars 2 --quiet 2>/dev/null &
round=0
while kill -0 "$bots" 2>/dev/null; do
    browse &
    browser=$!
    write_config "round $((++round))"
    ctl reload
    ctl say "round $round"
    ctl ban 192.0.2.1 1h
    ctl enrol "driver $round"
    ctl status
    wait "$browser"
    sleep 0.2
done >/dev/null
wait "$bots" || fail "the bots failed"
wait_until 60 figure_is data_channels 2
ctl backup "$work/backup.db" >/dev/null
stop_daemon
expect_laps_stored bots.json
