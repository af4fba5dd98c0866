#!/bin/bash
# usage: laps.sh [TRACK under the outside data]
# Twenty bots drive a lap over real UDP, and everything that reports it agrees.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
track=club
if (($#)); then
    need_data
    track=$CHICANE_DATA/$1
fi

start_daemon --track "$track"
chicane-bot "$server" --cars 20 --laps 1 --seconds 300 --json >bots.json
expect_equal "cars and disconnects" "$(jq -c '[.cars, .disconnects]' bots.json)" '[20,0]'
expect_equal "stored laps" "$(sql 'select count(*) from lap_times')" 20

times() {
    jq -c 'map([.driver, .lap_id, .lap_ms]) | sort'
}
by_bots=$(jq .laps bots.json | times)
expect_equal "laps in the database" "$(sql -json 'select * from lap_times' | times)" "$by_bots"
# On a starved machine a bot's late controls can spoil its lap, which then stays off the board.
by_view=$(sql -json 'select * from leaderboard' | times)
expect_equal "chicanectl's board" "$(ctl --json leaderboard | times)" "$by_view"
expect_equal "rows that no bot reported" "$(jq -nc "$by_view - $by_bots")" '[]'
if (($(jq .late_inputs bots.json) == 0)); then
    expect_equal "the board" "$by_view" "$by_bots"
fi
expect_equal "verified" "$(ctl --json verify --all | jq -c '[.verified, .failed]')" '[20,0]'
stop_daemon

sql 'update laps set lap_ms = lap_ms - 1, sector1_ms = sector1_ms - 1 where lap_id = 1'
if ctl --json verify --all >verdict.json 2>/dev/null; then fail "an altered time verified"; fi
expect_equal "with one time altered" "$(jq -c '[.verified, .failed]' verdict.json)" '[19,1]'
