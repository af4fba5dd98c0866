#!/bin/bash
# Every page and call, on a database of one race and then with a million laps by 50,000 drivers
# more. An argument names a folder for the large one, to fill once and keep.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
large=${1:-$work/large}

cat >chicane.ini <<'END'
[room league]
tracks = club
sessions = race 2laps
contact = off
wait = 2s
results = 10min
championship = cup
[championship cup]
points = 25 18 15 12 10 8 6 4 2 1
END

measure_all() {
    local lap path
    start_daemon --config chicane.ini --http 127.0.0.1:0
    if [[ $(sql 'select count(*) from race_results') == 0 ]]; then
        chicane-bot "$server" --cars 20 --name racer --races 1 --quiet
    fi
    echo "$(sql 'select count(*) from lap_times') laps; $(daemon_resident_kb) kB resident before"
    lap=$(sql 'select max(lap_id) from lap_times where has_proof and race_id')
    for path in / '/board?track=club' "/board?track=club&driver=$1" /drivers "/driver?name=$1" \
        /races '/race?id=1' /standings /live /timing "/lap?id=$lap&vs=$((lap - 1))" \
        "/files/lap-$lap."{chicane,csv} /files/race-1.chicane /assets/site.css /metrics \
        "/maps/$(sql 'select course from all_boards limit 1').svg" \
        /api/{status,live,leaderboard,boards,tracks,drivers,laps,races,results} \
        /api/{championships,standings,scores} "/api/compare?lap=$lap&vs=$((lap - 1))" \
        "/api/leaderboard?driver=$1" '/api/leaderboard?'{limit=1000,offset=49900} \
        '/api/drivers?'{limit=1000,offset=49900} "/api/laps?driver=$1" \
        '/api/laps?'{limit=1000,before=200,track=club,room=league,race=1}; do
        measure_path "$path"
    done
    echo "$(daemon_resident_kb) kB resident after"
    stop_daemon
}

measure_all racer-7
state=$large
[[ -f $state/chicane.db ]] || time-store fill "$state"
measure_all car%2031337
