#!/bin/bash
# An admin of release 1.0 changes the configuration, and runs and stewards three rounds.
set -eEuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND"; journalctl -u chicaned -n 30 --no-pager' ERR
export HOME=/root
chicaned --version | grep -F 1.0.0
cp /usr/bin/chicane-bot /root/old-bot

awk 'BEGIN { for (i = 0; i < 72; i++)
    printf "%.3f,%.3f,7,7\n", 35 * cos(i / 11.459), 35 * sin(i / 11.459) }' >/etc/chicane/ring.csv
chicanectl track add /etc/chicane/ring.csv --name loop --direction reverse
cat >/etc/chicane/chicane.ini <<'INI'
[server]
name = Friday league
http = 0.0.0.0:7450

[room hotlap]
tracks = ring.csv
contact = off
event = Week 1

[room league]
tracks = ring.csv, loop
sessions = race 2laps
bots = 5
cars = 5
wait = 2s
results = 2s
championship = Winter

[room private]
tracks = loop
password = sesame

[event Week 1]

[championship Winter]
points = 10, 6, 4, 3, 2
fastest_lap = 1
drop = 1
INI
systemctl restart chicaned

chicane-bot 127.0.0.1 --name red --room hotlap --laps 2 --seconds 200 --quiet &
red=$!
chicane-bot 127.0.0.1 --name shy --room private --password sesame --laps 1 --seconds 200 --quiet &
shy=$!
chicane-bot 127.0.0.1 --name car --room league --cars 3 --races 3 --seconds 300 --quiet
wait $red
wait $shy
chicanectl penalty 1 car-1 5 contact
chicanectl disqualify 2 car-2 underweight
chicanectl void "$(chicanectl --csv laps red | sed -n '2s/,.*//p')" short cut
chicanectl final 1
chicanectl enrol blue >/dev/null
chicanectl ban 192.0.2.0/24 flooding
chicanectl standings Winter
[[ $(sqlite3 -readonly /var/lib/chicane/chicane.db 'select max(round) from race_points') == 3 ]]
systemctl stop chicaned
echo passed
