#!/bin/bash
# Every page, every listing of the API, and the season's views, on a million laps and 30,000 races.
# An argument names a folder to fill once and keep.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"

state=${1:-$state}
if [[ ! -f $state/chicane.db ]]; then
    time-store fill "$state"
    time-seasons "$state"
fi
start_daemon --track club --http 127.0.0.1:0
# It reads the whole database once as it starts.
until spent_ns=$(daemon_cpu_ns) && sleep 2 && (($(daemon_cpu_ns) - spent_ns < 5000000)); do :; done

# Of the long championships, "open" has 15,000 rounds and 5,000 drivers, and "marathon" has 10,000
# races by 24. "car 7" drives in both.
for path in {leaderboard,boards,tracks,championships,pit_stops,incidents,ratings} \
    {drivers,laps,races,results,standings,scores,teams,entries,calendar,rounds,qualifying,decisions} \
    {races,results,standings,scores,teams,entries,calendar,rounds,qualifying}\?championship={open,marathon,season7} \
    {drivers,laps,races,results,standings,scores,entries,qualifying,decisions,ratings}\?driver=car%20{7,150,4321} \
    {races,results,scores,rounds,qualifying}\?round_id=9000 {races,results,scores,decisions}\?race=20000 \
    {races,results,laps,rounds,qualifying,calendar}\?room={season7,marathon} {races,results}\?track=club \
    {scores,teams,entries}\?team=team%203 'scores?championship=open&'{driver=car%204321,team=team%203} \
    {drivers,races,results,standings,scores,rounds,qualifying,ratings}\?{limit=1000,offset=4900} \
    drivers\?offset=49900 ratings\?offset=25000 laps\?{room=hotlap,track=club} \
    {races,results}\?offset=29900 'scores?championship=open&offset=299900'; do
    measure_path "/api/$path"
done
for path in '' {calendar,calendar.ics,races,standings,teams,entries,drivers,ratings,live,timing} \
    {calendar,races,standings,teams,entries}\?championship={open,marathon,season7} \
    'team?name=team%203&championship='{open,marathon,season7} race\?id=20000 round\?id=9000 \
    {driver\?name,races\?driver,'board?track=club&driver'}=car%20{7,4321} board\?track=club \
    {drivers\?search,'board?track=club&driver'}={car,r%204321,zed} races\?{room=marathon,track=club} \
    drivers\?offset=49900 ratings\?offset=25000 races\?offset=29900 \
    'standings?championship=open&offset=4900'; do
    measure_path "/$path"
done
curl -fsS --noproxy '*' -c jar -d "code=$(ctl login admin | sed 's/.*=//')" "$web/desk/login"
for path in desk desk/{stewards,log,race\?id=20000,entries\?championship={open,season7}}; do
    measure_path "/$path" -b jar
done
stop_daemon

for view in standings team_standings entry_lists calendar; do
    measure "sqlite3: $view of the longest championship" sqlite3 -readonly "$state/chicane.db" \
        "select * from $view where championship = 'open'"
done
for view in race_points qualifying_results; do
    measure "sqlite3: one round of $view" sqlite3 -readonly "$state/chicane.db" \
        "select * from $view where championship = 'open' and round = 9000"
done
measure "chicanectl: standings of 5,000 drivers" chicanectl --state-dir "$state" standings open
