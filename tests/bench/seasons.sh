#!/bin/bash
# usage: seasons.sh [PERCENT [FOLDER]]
# Every page, listing, view and steward's command, on a million laps, 50,000 drivers and 30,000
# races, or a percentage of those. A folder is filled once and kept.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
percent=${1:-100} kept=${2:-$work/kept}
repeats=5

if [[ ! -f $kept/chicane.db ]]; then
    time-store fill "$kept" "$percent"
    time-seasons "$kept" "$percent"
fi
cp -r "$kept" "$state"
echo "$percent%: $(sql 'select count(*) from races') races in $(du -m "$state/chicane.db" | cut -f1) MB"

# Of the long championships, "open" has 15,000 rounds and 5,000 drivers, and "marathon" has 10,000
# races by 24. "car 7" drives in both.
race=$((200 * percent)) round=$((110 * percent)) rare=$((43 * percent)) last=$((49 * percent))
long_race=$(sql 'select max(race_id) from races')
{
    printf '[championship open]\n[room open]\nchampionship = open\nsessions = race 5laps\n'
    for ((day = 1; day <= 5 * percent; day++)); do
        printf '[round day%d]\nroom = open\ntrack = club\nstart = %s 20:00 Europe/London\n' $day \
            "$(date -d "+$day days" +%F)"
    done
} >chicane.ini
measure "chicaned --check, with $((5 * percent)) rounds to come" chicaned --check --config chicane.ini

began_ns=$(date +%s%N)
start_daemon --config chicane.ini --http 127.0.0.1:0
echo "starting: $((($(date +%s%N) - began_ns) / 1000000)) ms, $(daemon_resident_kb) kB resident"
# It reads the whole database once as it starts.
until spent_ns=$(daemon_cpu_ns) && sleep 2 && (($(daemon_cpu_ns) - spent_ns < 5000000)); do :; done
echo "starting, and then checking for damage: $((spent_ns / 1000000)) ms CPU"

for path in {leaderboard,boards,tracks,championships,pit_stops,incidents,ratings} \
    {drivers,laps,races,results,standings,scores,teams,entries,calendar,rounds,qualifying,decisions} \
    {races,results,standings,scores,teams,entries,calendar,rounds,qualifying}\?championship={open,marathon,season0} \
    {incidents,pit_stops,decisions}\?championship={open,marathon,season0} \
    {drivers,laps,races,results,standings,scores,entries,qualifying,decisions,ratings,incidents,pit_stops}\?driver=car%20{7,110,$rare} \
    {races,results,scores,rounds,qualifying,incidents,pit_stops,decisions}\?round_id=$round \
    {races,results,scores,decisions,incidents,pit_stops}\?race={$race,$long_race} \
    {races,results,laps,rounds,qualifying,calendar,incidents,pit_stops}\?room={season0,marathon} \
    {races,results,incidents,pit_stops}\?track=club \
    {scores,teams,entries,decisions}\?team=team%203 'scores?championship=open&'{driver=car%20$rare,team=team%203} \
    {drivers,races,standings,scores,rounds,ratings,incidents,pit_stops,decisions}\?{limit=1000,offset=$last} \
    {results,qualifying}\?{limit=400,offset=$last} drivers\?offset=$((490 * percent)) ratings\?offset=$((250 * percent)) \
    laps\?{room=hotlap,track=club} {races,results,decisions}\?offset=$((290 * percent)) \
    {incidents,pit_stops}\?offset=$((2900 * percent)) "scores?championship=open&offset=$((2900 * percent))"; do
    measure_path "/api/$path"
done
for path in '' {calendar,calendar.ics,races,standings,teams,entries,drivers,ratings,live,timing,tower,download} \
    {calendar,races,standings,teams,entries}\?championship={open,marathon,season0} \
    'team?name=team%203&championship='{open,marathon,season0} race\?id={$race,$long_race} round\?id=$round \
    {driver\?name,races\?driver,'board?track=club&driver'}=car%20{7,$rare} board\?track=club \
    {drivers\?search,'board?track=club&driver'}={car,r%20$rare,zed} races\?{room=marathon,track=club} \
    drivers\?offset=$((490 * percent)) ratings\?offset=$((250 * percent)) races\?offset=$((290 * percent)) \
    "standings?championship=open&offset=$last"; do
    measure_path "/$path"
done
curl -fsS --noproxy '*' -c jar -d "code=$(ctl login admin | sed 's/.*=//')" "$web/desk/login"
for path in desk desk/{stewards,log,race\?id={$race,$long_race},entries\?championship={open,season0}}; do
    measure_path "/$path" -b jar
done
stop_daemon

time_sql() {
    measure "sqlite3: $1" sqlite3 -readonly "$state/chicane.db" "select * from $1"
}
for view in standings team_standings entry_lists calendar; do
    time_sql "$view where championship = 'open'"
done
for view in race_points qualifying_results; do
    time_sql "$view where championship = 'open' and round = $round"
done
for view in incidents pit_stops race_results stewards_decisions; do
    time_sql "$view where race_id = $race"
    time_sql "$view where driver = 'car $rare'"
done
time_sql "ratings limit 100"
time_sql "ratings where driver = 'car $rare'"

time_ctl() {
    measure "chicanectl $*" ctl "$@"
}
for format in '' --csv --json; do
    time_ctl $format standings open
    time_ctl $format incidents "$long_race" --limit 0
    time_ctl $format ratings --limit $((50 * percent))
done
for listing in stops incidents protests ratings 'scores season0' "scores open --round $round" teams \
    'entries open' sign-ups calendar rounds qualifying decisions log results; do
    read -ra words <<<"$listing"
    time_ctl "${words[@]}"
done

# With the daemon stopped, a steward's command does all of its work itself.
driver=$(sql "select driver from race_results where race_id = $long_race and position = 1")
time_ctl penalty "$long_race" "$driver" 5
time_ctl penalty $((long_race - 1)) "$(sql "select driver from race_results
    where race_id = $long_race - 1 and position = 1")" 5
time_ctl points open 'car 7' 3
time_ctl grid-drop open 'car 7' 1
time_ctl warn open 'car 7'
repeats=1
time_ctl overturn $((long_race * 10000 + 1)) nobody
time_ctl accept open 'car 24'
time_ctl final $((long_race - 1))
time_ctl abandon $((long_race - 2))
time_ctl backup copy.backup
measure "chicanectl restore" chicanectl --state-dir restored restore copy.backup
