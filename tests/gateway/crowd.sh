#!/bin/bash
# A race loses no tick while 200 browsers join and drive, half of them on data channels, and junk
# floods both of their entrances.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/gateway/lib.sh
source "$CHICANE_SOURCE/tests/gateway/lib.sh"

cat >chicane.ini <<'END'
[room race]
tracks = airfield
sessions = race 20laps
wait = 1s
[room crowd]
tracks = airfield
sessions = practice
contact = off
copies = 10
END
run_daemon_unprivileged
start_daemon --config chicane.ini --http 127.0.0.1:0
port=${web##*:}

# From the web thread, since on a busy machine `chicanectl status` can itself cost a tick.
figure() {
    curl -fsS --noproxy '*' --max-time 30 "$web/metrics" | sed -nE "s/^chicane_$1(_total)? //p"
}

is_racing() {
    [[ $(ctl --json status | jq -r '.rooms[0].phase') == running ]]
}

# Missed ticks; then, in milliseconds, the time of day, for how long the loop has run and has waited
# for a processor, and for how long all threads have run.
sample() {
    echo "$(figure missed_ticks) $(date +%s%3N)" \
        "$(awk '{ print int($1 / 1e6), int($2 / 1e6) }' "/proc/$daemon_pid/schedstat")" \
        "$(awk '{ ns += $1 } END { print int(ns / 1e6) }' /proc/"$daemon_pid"/task/*/schedstat)"
}

# measure WHAT COMMAND...
measure() {
    local before after
    read -ra before < <(sample)
    "${@:2}"
    read -ra after < <(sample)
    echo "$1: $((after[0] - before[0])) missed ticks in $((after[1] - before[1])) ms;" \
        "the loop ran $((after[2] - before[2])) ms and waited $((after[3] - before[3]));" \
        "all threads ran $((after[4] - before[4])); $(daemon_resident_kb) kB resident; $(say_load)"
}

let_crowd_in() {
    local route
    for route in -s -sc; do
        disguise "$port" "$route"
        nice chicane-bot "$disguised" --room crowd --name "crowd$route" --cars 100 --quiet \
            2>/dev/null &
    done
    wait_until 120 figure_is clients 220
    wait_until 120 figure_is data_channels 100
}

chicane-bot "$server" --room race --cars 20 --json >racers.json &
racers=$!
wait_until 60 is_racing
missed=$(figure missed_ticks)
measure "the race alone" sleep 5
measure "200 browsers joining" let_crowd_in
measure "200 browsers driving" sleep 10
measure "the same, with junk" test-junk "$port" "${server##*:}" 20000 10
sleep 0.2 # The figures may be this old.
missed=$(($(figure missed_ticks) - missed))

is_racing || fail "the race is over"
expect_equal "clients" "$(figure clients)" 220
expect_equal "channels" "$(figure data_channels)" 100
kill -TERM "$racers"
wait "$racers"
echo "racers: $(jq .late_inputs racers.json) late controls in $(jq .ticks racers.json)"
expect_equal "disconnections" "$(jq .disconnects racers.json)" 0
stop_daemon
expect_equal "missed ticks" "$missed" 0
