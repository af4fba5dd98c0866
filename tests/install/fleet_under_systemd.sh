#!/bin/bash
# The server that under_systemd.sh left founds a fleet, and two instances of the template join it.
set -eEuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND"; journalctl -b -u "chicaned*" -u "postgresql*" -n 40 --no-pager' ERR
export HOME=/root
config=/etc/chicane/chicane.ini
eventually() {
    for _ in {1..120}; do
        if "$@" >/dev/null 2>&1; then return; fi
        sleep 0.5
    done
    "$@"
}
open_servers_are() { [[ $(chicanectl --csv fleet | grep -c ',open,') == "$1" ]]; }
is_on_board() { chicanectl "${@:2}" leaderboard | grep "$1"; }

echo "-- the template"
systemd-analyze verify chicaned@1.service
systemd-analyze security --offline=true --threshold=15 chicaned@1.service | tail -n 1

echo "-- founding a fleet by PostgreSQL's socket"
echo '127.0.0.1 localhost' >>/etc/hosts
pg_createcluster --start "$(ls /usr/lib/postgresql)" race >/dev/null
runuser -u postgres -- psql -q -d postgres -c "CREATE USER chicane PASSWORD 'hunter2'" \
    -c 'CREATE DATABASE race OWNER chicane' 2>/dev/null
sed -i 's/^public_address.*//; s/^\[server\]/&\nfleet = dbname=race/' "$config"
systemctl restart chicaned
systemctl start chicaned@1
eventually open_servers_are 2
eventually is_on_board red --member 1

echo "-- joining by TCP, while PostgreSQL is late"
sed -i 's|^fleet = .*|fleet = postgresql://chicane:hunter2@localhost/race|' "$config"
systemctl stop 'postgresql@*'
systemctl start --no-block chicaned@2
sleep 3
[[ $(systemctl show chicaned@2 -P ActiveState) == activating ]]
[[ $(systemctl show chicaned@2 -P TimeoutStartUSec) == infinity ]]
systemctl start "postgresql@$(ls /usr/lib/postgresql)-race"
eventually open_servers_are 3
chicanectl fleet
chicane-bot 127.0.0.1:7452 --name green --laps 1 --seconds 90
eventually is_on_board green
curl -fsS http://127.0.0.1:7451/api/leaderboard | grep green
[[ $(stat -c '%U %a' /var/lib/chicane-2) == 'chicane 750' ]]

echo "-- reload, drain and restart"
systemctl reload chicaned@1
chicanectl --member 1 drain --wait
eventually open_servers_are 2
systemctl restart chicaned@1
eventually open_servers_are 3
systemctl stop chicaned 'chicaned@*'
journalctl -u 'chicaned*' --no-pager -b >/journal
if grep hunter2 /journal; then exit 1; fi
tail -n 25 /journal
echo passed
