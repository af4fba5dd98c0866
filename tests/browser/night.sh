#!/bin/bash
# usage: night.sh WIDTH [nginx]
# A league's night, run from the desk in a Chromium window of that width, and then its public pages.
# With PICTURES set to a folder, each page is photographed into it.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/lib.sh"

write_ring ring.csv 50
site=http://$own_address:7450
if [[ ${2:-} == nginx ]]; then site=http://$own_address:8080/racing; fi
cat >chicane.ini <<END
[server]
name = Tuesday League
site_url = $site
[room league]
sessions = qualifying 10min, feature
championship = Winter
race_control = advice
public = on
bots = 2
results = 10min
[session feature]
run = race 4laps
[round Opener]
track = ring.csv
start = 2099-01-24 20:00 Europe/London
[round <script>Two]
track = club
start = 2099-01-31 20:00 Europe/London
[round Finale]
track = eight
start = postponed
[championship Winter]
sign_ups = on
pole = 1
points = 25 18 15 12 10
[team <script>Arrows]
drivers = José, <script>
colour = orange
[team Bolts and a name of some length]
drivers = A rammer with a very long name
colour = blue
END
start_daemon --config chicane.ini --listen $own_address:7450 --http :7450
if [[ ${2:-} == nginx ]]; then start_nginx $own_address:8080; fi
python3 "$CHICANE_SOURCE/tests/browser/night.py" $own_address "$work" "$site" "$1" "$daemon_pid" ||
    fail "the night went wrong"
stop_daemon
