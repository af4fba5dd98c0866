#!/bin/bash
# usage: play.sh VISIT...
# Makes those of the visits in laps.py and features.py, to a server on which two native bots are lapping. With
# PICTURES set to a folder, what the browser shows is photographed into it.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/lib.sh"

write_ring ring.csv
cat >chicane.ini <<'END'
[room hotlap]
tracks = ring.csv
sessions = practice
contact = off

[room sprint]
tracks = ring.csv
sessions = race 1laps
bots = 3
wait = 1s
results = 2s

[room private]
tracks = ring.csv
sessions = practice
password = Sésame
END
start_daemon --config chicane.ini --listen $own_address:7450 --http :7450
chicane-bot "$server" --room hotlap --cars 2 --quiet &
if [[ " $* " == *" nginx "* ]]; then start_nginx $own_address:8080; fi

python3 "$CHICANE_SOURCE/tests/browser/main.py" $own_address "$work" "$@" ||
    fail "a visit went wrong"
expect_equal "laps that do not verify" "$(ctl --json verify --all | jq .failed)" 0
stop_daemon
