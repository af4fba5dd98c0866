#!/bin/bash
# The web server in the real daemon: starting, live state, sleeping and stopping.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

get() {
    curl -sS --noproxy '*' --max-time 30 "${@:2}" "$web$1"
}

red_is_timed() {
    get '/api/live?room=hotlap' | jq -e '.timing[0] | .driver == "red" and .speed_m_s > 0'
}

thread_switches() {
    cat /proc/"$daemon_pid"/task/*/status | grep ctxt_switches
}

is_asleep() {
    local before
    before=$(thread_switches)
    sleep 1
    [[ $(thread_switches) == "$before" ]]
}

start_daemon --track club --http 127.0.0.1:0
page=$(get / --include)
[[ $page == *"200 OK"*"Content-Security-Policy: default-src 'none'"*"No times yet"* ]] ||
    fail "the front page is: $page"
expect_equal "an empty board" "$(get /api/leaderboard)" "[]"
expect_equal "connections for two requests" \
    "$(get /metrics -o /dev/null -w '%{num_connects}' "$web/" -o /dev/null)" 10
expect_refusal "cannot serve the web pages on .*in use" \
    chicaned --state-dir "$work/second" --track club --listen 127.0.0.1:0 --http "${web#http://}"

chicane-bot "$server" --name red --quiet &
bot_pid=$!
wait_until 30 red_is_timed
expect_equal "clients" "$(get /api/status | jq .clients)" 1
[[ $(get /live) == *'name=red">red</a>'* ]] || fail "the live page lacks the driver"
kill "$bot_pid"
wait_until 30 is_asleep

# A visitor who is half way through a request does not hold up the end.
exec 3<>"/dev/tcp/127.0.0.1/${web##*:}"
printf 'GET / HT' >&3
stop_daemon
exec 3>&-

# The default port can be tried only where nobody else has it.
unshare -rn true 2>/dev/null || skip "the last part needs network namespaces"
# shellcheck disable=SC2016 # For the inner shell.
unshare -rn bash -euc '
    ip link set lo up
    trap "kill \$(jobs -p); wait" EXIT
    for name in first second; do
        timeout 60 chicaned --state-dir $name --track club --listen 127.0.0.1:0 2>$name.log &
        timeout 30 sh -c "until grep -q ready $name.log; do sleep 0.05; done"
    done
    curl -fsS --noproxy "*" http://127.0.0.1:7450/api/status >/dev/null'
grep -q 'in use; going on without them' second.log || fail "the second daemon said: $(cat second.log)"
