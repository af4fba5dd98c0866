#!/bin/bash
# The admin of season_under_1.0.sh upgrades with apt, while the service runs and nobody can answer
# a question. upgrade.sh sends a browser once /upgraded exists.
set -eEuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND"; journalctl -u chicaned -n 30 --no-pager' ERR
export HOME=/root DEBIAN_FRONTEND=noninteractive
exec 2>&1
cd
config=/etc/chicane/chicane.ini
views=(leaderboard all_boards lap_times race_results race_points standings stewards_log)
main_pid() { systemctl show chicaned -P MainPID; }
sql() { sqlite3 -readonly -header -csv /var/lib/chicane/chicane.db "$1"; }
refused() { ! "$@"; }

# note FOLDER    What must not change. The views are read by the columns that they had in 1.0.
note() {
    local view listing
    mkdir "$1"
    for view in "${views[@]}"; do
        sql "select $(<"$view.columns") from $view" | sort >"$1/$view"
        (($(wc -l <"$1/$view") > 1))
    done
    for listing in identity keys bans; do chicanectl --csv $listing >"$1/$listing"; done
    chicanectl --csv lap telemetry 1 | cut -d, -f1-12 >"$1/telemetry"
    cp $config "$1"
    stat -c '%n %U %G %a' /etc/chicane /var/lib/chicane{,/chicane.db,/server.key} >"$1/rights"
}

for view in "${views[@]}"; do sql "select * from $view" | sed -n '1s/\r//;1p' >"$view.columns"; done
note before
old_pid=$(main_pid)
((old_pid > 0))

echo "-- a line that 1.0 took and 1.1 refuses stops the upgrade, and not the server"
printf '[room locked]\npassword = ; ask Ann\n' >>$config
chicaned --check --config $config
refused apt-get -qq install -y --no-install-recommends /new/*.deb >apt.log 2>&1
grep "$config:" apt.log || { cat apt.log && false; }
[[ $(main_pid) == "$old_pid" ]]

echo "-- the upgrade"
cp before/chicane.ini $config
dpkg --configure -a
dpkg-query -W '*chicane*'
[[ $(systemctl is-active chicaned) == active && $(main_pid) != "$old_pid" ]]
[[ $(systemctl is-enabled chicaned) == enabled && /proc/$(main_pid)/exe -ef /usr/bin/chicaned ]]
[[ $(sql 'pragma user_version') == *2* ]]
note after
diff -r before after
wc -l "${views[@]/#/after/}"
chicanectl --json verify --all | tee verified
grep -Eq '"races_verified": ?3\b' verified
grep -Eq '"skipped": ?0\b' verified

echo "-- the season goes on, with a client of 1.0 and the keys that it made"
./old-bot 127.0.0.1 --name car --room league --cars 3 --races 1 --seconds 120 --quiet &
old_bot=$!
touch /upgraded
chicane-bot 127.0.0.1 --name red --room hotlap --laps 1 --seconds 120 --quiet
wait $old_bot
chicanectl standings Winter
[[ $(sql 'select max(round) as rounds from race_points') == *4* ]]

echo "-- a browser"
until [[ -e /visited ]]; do sleep 0.5; done
[[ -e /raced ]]
chicanectl leaderboard ring | grep Zoë

echo "-- removing keeps everything, and purging keeps the results"
apt-get -qq remove -y chicane-server >/dev/null
cmp before/chicane.ini $config
apt-get -qq purge -y chicane-server >/dev/null
[[ ! -e $config && -s /var/lib/chicane/chicane.db ]]
journalctl -u chicaned --no-pager | grep ready | tail -n 2
echo passed
