#!/bin/bash
# 500 listeners, a tenth of them stalled, and a receiver that hangs, fails and answers 429, while
# forty cars drive. It measures time, so it needs the machine to itself.
# shellcheck source=tests/push/lib.sh
source "$(dirname "$0")/lib.sh"
command -v nginx >/dev/null || skip "nginx is not installed"

start_receiver
write_ring ring.csv
cat >chicane.ini <<END
[server]
max_per_address = 64
[room sprint]
tracks = ring.csv
sessions = race 1laps
wait = 1s
results = 1s
grace = 5s
[room laps]
tracks = ring.csv
cars = 32
contact = off
[webhook results]
url = $receiver/results/
events = result
END
echo hang >mood-results
# The kernel shares the processor among sessions, and a service has one to itself.
DAEMON_PREFIX=setsid start_daemon --config chicane.ini --http 127.0.0.1:0
proxy_port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
start_nginx "127.0.0.1:$proxy_port" "s/127.0.0.1:7450/${web#http://}/"
alone_kb=$(daemon_resident_kb)
python3 "$here/crowd.py" "${web##*:}" "$proxy_port" 500 50 &
crowd_pid=$!
wait_until 60 test -e listening
listening_kb=$(daemon_resident_kb)

chicane-bot "$server" --room laps --name lapper --cars 32 --seconds 70 --quiet &
lappers_pid=$!
chicane-bot "$server" --room sprint --name racer --cars 8 --races 3 --quiet &
racers_pid=$!
wait_until 120 has_posted results hang 1
driving_kb=$(daemon_resident_kb)
for mood in 500 429; do
    echo $mood >mood-results
    until has_posted results $mood 2; do
        ((SECONDS < 300)) || fail "the webhook gave up"
        sleep 1
    done
done
wait "$lappers_pid" "$racers_pid"
rm mood-results
races=$(sql 'SELECT DISTINCT race_id FROM race_results')
wait_until 60 has_posted results 204 "$(wc -l <<<"$races")"
final_kb=$(daemon_resident_kb)
echo "resident kB: $alone_kb alone, $listening_kb with the crowd, $driving_kb with cars too," \
    "$final_kb at the end"
echo "missed ticks: $(figure missed_ticks); results: $(wc -l <<<"$races"); load: $(</proc/loadavg)"
touch enough
expect_equal "the results received" "$(posted results 204 .body.race_id)" "$races"
wait "$crowd_pid" || fail "the crowd was let down"
((final_kb - driving_kb < 4096)) || fail "memory grew"
expect_equal "missed ticks" "$(figure missed_ticks)" 0
stop_daemon
