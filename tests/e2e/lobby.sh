#!/bin/bash
# Three members that share one file: their list, a drain, a full server, and the password.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/postgres-lib.sh
source "$CHICANE_SOURCE/tests/e2e/postgres-lib.sh"

start_postgres
write_ring ring.csv
cat >chicane.ini <<END
[server]
name = <Oslo>
fleet = $connection password=hunter2
max_clients = 2
state_dir = $work/member
[room hotlap]
tracks = ring.csv
sessions = practice
contact = off
[room secret]
tracks = ring.csv
password = x
END
addresses=('') sites=('') pids=('')
for number in 1 2 3; do
    chicaned --config chicane.ini --member $number --listen 127.0.0.1:0 --http 127.0.0.1:0 \
        2>$number.log &
    pids+=($!)
    wait_until 60 grep -q ' ready ' $number.log
    addresses+=("$(sed -n 's/.*ready.* UDP \([^ ,]*\).*/\1/p' $number.log)")
    sites+=("$(sed -n 's/.*ready.* \(http:[^ ,]*\)\/.*/\1/p' $number.log)")
done
on() { STATE_DIRECTORY=$work/member chicanectl --member "$@"; }
states_are() { [[ $(on "$1" --json fleet | jq -r 'map(.state) | join(" ")') == "$2" ]]; }
nearest_to_1() { chicane-bot "${addresses[1]}" --nearest --name "$1" --seconds 0.5 | head -n 1; }

wait_until 60 states_are 1 'open open open'
expect_equal "the list" "$(on 1 --csv fleet | cut -d, -f1,2 | tail -n 1)" "<Oslo> 3,${addresses[3]}"
expect_equal "the sites" "$(curl -fsS "${sites[1]}/api/fleet" | jq -r '.[1].site')" "${sites[2]}/"

echo "-- a full member says where to go, and is not offered"
chicane-bot "${addresses[2]}" --name pair --cars 2 --quiet &
wait_until 60 states_are 1 'open full open'
wait_until 60 states_are 2 'open full open'
expect_refusal 'the server is full; try <Oslo> [13] at 127' chicane-bot "${addresses[2]}" --laps 1
shows_pair() { curl -fsS "${sites[1]}/" | grep -F "${sites[2]}/live?room=hotlap"; }
wait_until 60 shows_pair

echo "-- a drain"
chicane-bot "${addresses[1]}" --name stayer 2>stayer.log >/dev/null &
stayer_pid=$!
wait_until 60 grep -q 'stayer joined' 1.log
on 1 drain --wait | tail -n 1 | grep -x 'drained: the server can be stopped'
wait "$stayer_pid" && fail "the driver was not sent away"
grep -F "closing for maintenance; try <Oslo> 3 at ${addresses[3]}" stayer.log
expect_refusal 'closing for maintenance' chicane-bot "${addresses[1]}" --laps 1
expect_equal "the nearest" "$(nearest_to_1 seeker)" \
    "The nearest server with room is at ${addresses[3]}."
kill -TERM "${pids[3]}"
wait_until 60 states_are 1 'draining full stopped'
expect_refusal 'no server has room' chicane-bot "${addresses[1]}" --nearest
on 1 drain off
expect_equal "the nearest" "$(nearest_to_1 seeker)" \
    "The nearest server with room is at ${addresses[1]}."

echo "-- another member's page may call, and no other site's"
admits() { curl -fsS -H "Origin: $1" -H 'Host: race.example' "${sites[1]}/api/ping" | jq .admits; }
expect_equal "a member's page" "$(admits "${sites[2]}")" true
expect_equal "a stranger's page" "$(admits http://stranger.example)" false

echo "-- a reload keeps the membership"
sed -i 's/<Oslo>/Bergen/; s/hunter2/hunter2b/' chicane.ini
on 1 reload | grep "fleet and a member's name change only at a restart"
expect_equal "the name" "$(on 1 --json status | jq -r .server)" '<Oslo> 1'

echo "-- PostgreSQL goes"
kill -INT "$postgres_pid"
wait "$postgres_pid"
is_lagging() { on 1 --json status | jq -e '.fleet_connected == 0 and .fleet_lag_ms > 0'; }
wait_until 60 is_lagging
on 1 status | tee status.txt | grep '^fleet .*lag'
# The pages show a copy of the figures, which may be a moment older.
metrics_show_lag() { curl -fsS "${sites[1]}/metrics" | grep '^chicane_fleet_lag_ms [1-9]'; }
wait_until 60 metrics_show_lag
for path in '' servers live api/fleet api/status metrics; do curl -fsS "${sites[1]}/$path"; done >pages
if grep -e secret -e '<Oslo> 2</' -e "$work" pages; then fail "the pages show too much"; fi
chicaned --config chicane.ini --check >check.txt
printf '[server]\nfleet = user=chicanepassword=hunter2' >joined.ini
expect_refusal 'user or database that cannot be right' chicaned --config joined.ini --check
if grep hunter2 pages status.txt check.txt [123].log; then fail "the password was shown"; fi
