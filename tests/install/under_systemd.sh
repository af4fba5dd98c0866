#!/bin/bash
# An admin's session with the installed service. It runs as root inside the test's own system.
set -eEuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND"; journalctl -u chicaned -n 30 --no-pager' ERR
export HOME=/root
property() { systemctl show chicaned -P "$1"; }
refused() { ! "$@"; }

systemctl start chicaned
unit=$(property FragmentPath)
config=$(grep -o '/[^ ]*chicane.ini' "$unit")
complaints=$(systemd-analyze verify "$unit" 2>&1 || echo failed)
echo -n "$complaints"
[[ -z $complaints ]]
systemd-analyze security --offline=true --threshold=15 "$unit" | tail -n 1
[[ $(property ActiveState) == active && $(stat -c %U "/proc/$(property MainPID)") == chicane ]]

echo "-- a lap"
chicane-bot 127.0.0.1 --name red --laps 1 --seconds 90
chicanectl leaderboard | grep red
chicanectl verify --all
curl -fsS http://127.0.0.1:7450/api/leaderboard | grep red
for file in play/game.wasm download/chicane-setup.exe; do
    curl -fsS -o /dev/null "http://127.0.0.1:7450/$file"
done

echo "-- reload"
first_pid=$(property MainPID)
sed -i 's/^name = .*/name = Reloaded/' "$config"
systemctl reload chicaned
chicanectl ping 127.0.0.1 | grep Reloaded
cp "$config" /good.ini
echo 'colour = red' >>"$config"
refused systemctl reload chicaned
cp /good.ini "$config"
[[ $(property MainPID) == "$first_pid" ]]

echo "-- a browser, whose data channel needs a name to be looked up"
echo '127.0.0.1 race.test' >>/etc/hosts
sed -i 's/^\[server\]/&\npublic_address = race.test/' "$config"
systemctl reload chicaned
coproc test-browsers 7450 -c -f 127.0.74.50 -x 203.0.113.7
read -r port <&"${COPROC[0]}"
chicane-bot "127.0.0.1:$port" --name blue --seconds 5 --quiet
curl -fsS http://127.0.0.1:7450/metrics | grep -x 'chicane_data_channels 1'
kill "$!"

echo "-- rights"
useradd -G chicane reader
useradd stranger
as() { setpriv --reuid="$1" --regid="$1" --init-groups "${@:2}"; }
as reader chicanectl leaderboard | grep red
refused as reader chicanectl say hello
refused as reader cat /var/lib/chicane/server.key
refused as stranger chicanectl leaderboard
refused as stranger cat "$config"
groupadd stewards
useradd -G chicane,stewards steward
sed -i 's/^\[server\]/&\nadmin_group = stewards/' "$config"
systemctl reload chicaned
as steward chicanectl say hello
refused as reader chicanectl say hello

echo "-- the watchdog"
kill -STOP "$first_pid"
for _ in {1..60}; do
    [[ $(property NRestarts) == 1 && $(property ActiveState) == active ]] && break
    sleep 1
done
journalctl -u chicaned | grep 'Watchdog timeout'
[[ $(property ActiveState) == active && $(property MainPID) != "$first_pid" ]]

echo "-- backup, stop and restore"
chicanectl backup /root/league.backup
systemctl stop chicaned
[[ $(property Result) == success ]]
as reader sqlite3 /var/lib/chicane/chicane.db 'select driver from leaderboard' | grep red
rm -r /var/lib/chicane/*
chicanectl restore /root/league.backup
systemctl start chicaned
chicane-bot 127.0.0.1 --name red --laps 1 --seconds 90
[[ $(sqlite3 /var/lib/chicane/chicane.db 'select count(*) from lap_times') == 2 ]]
systemctl stop chicaned
journalctl -u chicaned --no-pager -n 12
echo passed
