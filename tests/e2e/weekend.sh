#!/bin/bash
# Six bots run a weekend against the real daemon, through a reload and a mistaken one.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

write_ring ring.csv 40
cat >league.ini <<END
[room league]
tracks = ring.csv
sessions = qualifying 1s, race 2laps
wait = 1s
results = 1s
END
start_daemon --config league.ini
chicane-bot "$server" --cars 6 --name '=1+1' --races 1 --seconds 200 --json >bots.json &
bots=$!

is_racing() {
    ctl --csv rooms | grep -q ',race,'
}
wait_until 120 is_racing
echo 'cars = many' >>league.ini
expect_refusal 'league.ini:6: cars must be' chicaned --check --config league.ini
kill -HUP "$daemon_pid"
wait_until 10 grep 'league.ini:6' daemon.log
sed -i 's/many/8/' league.ini
ctl reload >/dev/null
wait "$bots"
has_results() {
    [[ $(sql "select 1 from race_results") ]]
}
wait_until 10 has_results

grep -Eq '"disconnects": ?0' bots.json || fail "a reload dropped a driver: $(cat bots.json)"
expect_equal "finishers" "$(sql "select count(*), min(position), max(position), min(laps)
    from race_results where race_id = 1 and status = 'finished'")" '6|1|6|2'
expect_equal "positions out of order" "$(sql "select count(*) from race_results a
    join race_results b using (race_id) where a.position < b.position
    and (a.laps < b.laps or (a.laps = b.laps and a.total_ms > b.total_ms))")" 0
expect_equal "totals that are not the sum of their laps" "$(sql "select count(*) from race_results r
    where abs(total_ms - penalty_ms - (select sum(lap_ms) from lap_times l
    where l.race_id = r.race_id and l.driver = r.driver)) > 1")" 0
expect_equal "names that a spreadsheet would take for formulas" \
    "$(ctl --csv results 1 | grep -Ec '(^|,)"?=' || true)" 0
expect_equal "names in CSV" "$(ctl --csv results 1 | grep -c '=1+1')" 6
ctl verify --all >/dev/null
stop_daemon
