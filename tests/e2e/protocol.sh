#!/bin/bash
# A client in another language races against the daemon, and chicanectl pings it.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

start_daemon --track highlands
chicane-bot "$server" --cars 3 --seconds 60 >/dev/null &

three_are_driving() {
    [[ $(chicanectl --csv ping "$server") == *,hotlap,highlands,practice,3,* ]]
}
wait_until 20 three_are_driving
[[ $(chicanectl ping "$server") =~ 3\ of\ [0-9]+\ clients.*round\ trip.*hotlap ]] || fail "ping"
[[ $(chicanectl --json ping "$server" --all) == *round_trip_ms* ]] || fail "ping --all"

if ! /usr/bin/python3 -c 'import dissononce, google.protobuf' || ! command -v protoc; then
    [[ ${CI:-} != true ]] || fail "Python's packages are missing"
    skip "needs python3-dissononce, python3-protobuf and protobuf-compiler"
fi
protoc -I"$CHICANE_SOURCE" --python_out=. "$CHICANE_SOURCE"/proto/{wire,race}.proto
PYTHONPATH=. /usr/bin/python3 "$CHICANE_SOURCE/tests/e2e/protocol_client.py" "$server" 3

stop_daemon
expect_refusal 'did not answer' chicanectl ping "$server"

printf '[room team]\npassword = sesame\n' >private.ini
start_daemon --config private.ini
chicane-bot "$server" --password sesame --seconds 60 --quiet &
wait_until 60 grep -q 'joined team' daemon.log
expect_equal "a private room in a ping" \
    "$(chicanectl --json ping "$server" | jq -c '[.clients, (.rooms[] | .room, .track, .drivers)]')" \
    '[0,"team","",0]'
