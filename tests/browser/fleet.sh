#!/bin/bash
# A browser on one member's site races on another, under the same key. With PICTURES set to a
# folder, each page is photographed into it.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/postgres-lib.sh
source "$CHICANE_SOURCE/tests/e2e/postgres-lib.sh"

start_postgres
write_ring ring.csv
names=('' Europe 'America <b>' Asia)
for number in 1 2 3; do
    host=10.74.50.$number
    ((number == 1)) || ip address add $host/24 dev near
    printf '%s\n' '[server]' "name = ${names[number]}" "fleet = $connection" "listen = $host" \
        "http = $host" '[room hotlap]' 'tracks = ring.csv' 'sessions = practice' 'contact = off' \
        '[room race]' 'tracks = airfield' 'sessions = race 3laps' >$number.ini
    chicaned --config $number.ini --state-dir "$work/$number" 2>$number.log &
    wait_until 60 grep -q ' ready ' $number.log
done
chicane-bot 10.74.50.2 --cars 2 --quiet &
python3 "$CHICANE_SOURCE/tests/browser/fleet.py" "$work" || fail "$(tail ./?.log)"
