#!/bin/bash
# A race goes on, and a new driver joins, under 20,000 junk and handshake datagrams a second.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# The kernel doubles this, to the stock 212,992 bytes.
cat >chicane.ini <<'END'
[server]
receive_buffer = 106496
[room flood]
tracks = airfield
sessions = practice
contact = on
cars = 24
END
run_daemon_unprivileged
start_daemon --config chicane.ini

all_are_racing() {
    (($(figure clients) == 20 && $(figure controls) > 20 * 120))
}

chicane-bot "$server" --cars 20 --seconds 18 --json >racers.json &
racers=$!
wait_until 10 all_are_racing
missed=$(figure missed_ticks)
calm_kb=$(daemon_resident_kb)

read -r ran_ns waited_ns _ <"/proc/$daemon_pid/schedstat"
started_ms=$(date +%s%3N)
test-flood "${server##*:}" 20000 10 >flood.txt &
flood=$!
sleep 4
early_kb=$(daemon_resident_kb)
chicane-bot "$server" --name newcomer --seconds 3 --json >newcomer.json
kill -0 "$flood" || fail "the flood ended before the newcomer did"
wait "$flood"
flood_ms=$(($(date +%s%3N) - started_ms))
read -r ran_after_ns waited_after_ns _ <"/proc/$daemon_pid/schedstat"
late_kb=$(daemon_resident_kb)
missed=$(($(figure missed_ticks) - missed))

echo "flood: $(<flood.txt) in $flood_ms ms; $(figure overflowed) lost to the buffer"
echo "daemon: ran $(((ran_after_ns - ran_ns) / 1000000)) ms," \
    "waited $(((waited_after_ns - waited_ns) / 1000000)) ms for a processor"
echo "missed ticks: $missed; resident: $calm_kb kB before, $early_kb at 4 s, $late_kb at 10 s"
echo "newcomer: $(jq .snapshots newcomer.json) snapshots in its 3 s"
((flood_ms < 10500)) || fail "the flood was too slow"
expect_equal "missed ticks" "$missed" 0
expect_equal "newcomers" "$(jq .cars newcomer.json)" 1
# The handshake table, whose size is fixed, is first touched by the flood.
((late_kb - early_kb < 256 && late_kb - calm_kb < 1536)) || fail "memory grew"
wait "$racers"
echo "racers: $(jq .late_inputs racers.json) late controls in $(jq .ticks racers.json)"
expect_equal "cars" "$(jq .cars racers.json)" 20
expect_equal "disconnections" "$(jq .disconnects racers.json)" 0
stop_daemon
