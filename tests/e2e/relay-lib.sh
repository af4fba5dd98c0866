# shellcheck shell=bash
# What the tests of real clients share: the bad-network relay.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# start_relay DELAY_MS JITTER_MS LOSS_PERMILLE    Sets relay_pid, and relay (HOST:PORT).
start_relay() {
    : >relay.out
    test-relay "${server##*:}" "$@" >>relay.out &
    relay_pid=$!
    wait_until 10 test -s relay.out
    # shellcheck disable=SC2034 # For the test that sources this.
    relay=127.0.0.1:$(head -n 1 relay.out)
}

stop_relay() {
    kill -TERM "$relay_pid"
    wait "$relay_pid"
    (($(tail -n 1 relay.out) <= 1200)) || fail "a datagram had $(tail -n 1 relay.out) bytes"
}

# pause PID SECONDS
pause() {
    kill -STOP "$1"
    sleep "$2"
    kill -CONT "$1"
}

expect_laps_verify() {
    ctl --json verify --all >verified.json
    expect_equal "proofs that fail" "$(jq .failed verified.json)" 0
    (($(jq .verified verified.json) >= $1)) || fail "too few laps verify: $(<verified.json)"
}
