#!/bin/bash
# What is done on one member holds on another, and what is private on one is private on all.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"

page() {
    curl -sS "${site_of[$1]}$2"
}

status_of() {
    curl -s -o /dev/null -w '%{http_code}' "${site_of[$1]}$2"
}

# laps_posted HOOK
laps_posted() {
    jq -r --arg hook "$1" 'select(.hook == $hook).body.driver' posts | sort | xargs
}

has_posted() {
    [[ $(laps_posted "$1") == *$2* ]]
}

create_postgres db
: >posts
python3 "$here/../push/receiver.py" &
wait_until 60 test -s port
hook="[webhook results]
url = http://127.0.0.1:$(<port)/results/
events = lap"
configure east <<END
$hotlap
$hook
[room backroom]
tracks = ring.csv
password = pit
END
configure west <<<"$hotlap"$'\n'"$hook"
for member in east west; do start_member $member; done
set_laps east:red west:blue east:hermit:backroom
expect_agreement east west
audit east west || fail "the audit"

echo "A private room stays off another member's pages"
secret=$(on west sql "select lap_id from lap_times where driver = 'hermit'")
open=$(on west sql "select lap_id from lap_times where driver = 'red'")
for path in / /board?track=ring /drivers /api/{leaderboard,laps,drivers}; do
    page west "$path" >served
    grep -qw red served || fail "$path lacks another member's public lap"
    ! grep -E "hermit|backroom" served || fail "$path shows a private room"
done
for path in /lap?id=LAP /files/lap-LAP.chicane /files/lap-LAP.csv; do
    expect_equal "$path in public and in private" \
        "$(status_of west "${path/LAP/$open}") $(status_of west "${path/LAP/$secret}")" "200 404"
done

echo "A public room of the same name elsewhere does not reveal it"
printf '[room backroom]\ntracks = ring.csv\npublic = on\n' >>west.ini
on west ctl reload >/dev/null
on west ctl sync >/dev/null
on west ctl enrol marker >/dev/null
expect_agreement east west
for member in east west; do
    expect_equal "the private lap on $member" "$(status_of $member "/lap?id=$secret")" 404
done

echo "A name and a ban hold on the other member"
expect_refusal 'belongs to another driver' chicane-bot "${server_of[west]}" --name red --seconds 9
drive west home --name red --room hotlap --seconds 200
is_here() { on west ctl who | grep -qw red; }
wait_until 60 is_here
on east ctl ban red 1h weaving >/dev/null
! wait "$bot_pid" || fail "a driver who was banned elsewhere drove on"
grep -q weaving bots.log || fail "the driver was not told why: $(<bots.log)"
on west ctl unban red >/dev/null
code=$(on east ctl --json enrol white | jq -r '.. | .code? // empty')

echo "What chicanectl does with the server stopped reaches the others at its next start"
stop_member east
write_ring bowl.csv 50
on east ctl track add bowl.csv >/dev/null
on east ctl void "$open" cut >/dev/null
on east ctl rename blue navy >/dev/null
on east ctl lap import "$CHICANE_SOURCE/tests/fixtures/1.0/lap.chicane" >/dev/null
start_member east
expect_agreement east west
has west "lap_times where lap_id = $open and voided" || fail "the lap is not void"
has west "lap_times where driver = 'navy'" || fail "the driver is not renamed"
has west "lap_times where driver like 'red@%' and has_proof" || fail "no imported lap"
on west ctl track check bowl >/dev/null
on west ctl verify --all >/dev/null

echo "So does what it does with the server running"
write_ring dish.csv 60
on west ctl track add dish.csv >/dev/null
expect_agreement east west
on east ctl track check dish >/dev/null

echo "A code from one member works on another, and each lap is posted once"
drive west home --name white --room hotlap --enrol "$code" --laps 1 --seconds 200
set_laps east:red
wait "$bot_pid" || fail "the code was refused: $(<bots.log)"
# A webhook posts in order, so anything sent twice has come before these.
wait_until 60 has_posted results 'red red white'
expect_agreement east west
for member in east west; do stop_member $member; done
expect_equal "laps posted" "$(laps_posted results)" 'blue red red white'
