#!/bin/bash
# usage: history.sh [FIXTURE]
# Servers come and go with their histories. The fixture is a folder made by tests/fixtures/make.sh.
fixture=${1:+$(realpath "$1")}
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"
: "${fixture:=$CHICANE_SOURCE/tests/fixtures/1.0}"

laps_of() {
    on "$1" sql -readonly "select lap_id, driver, lap_ms, set_at from lap_times" | sort
}
# expect_kept BEFORE MEMBER    Each lap that the file lists is on the member, under its number.
expect_kept() {
    expect_equal "laps that $2 has lost" "$(comm -23 "$1" <(laps_of "$2"))" ''
}

create_postgres db
for server in control founder; do
    install -D -m 644 "$fixture/chicane.db" "$server/state/chicane.db"
done
configure control '' <"$fixture/chicane.ini"
configure founder <"$fixture/chicane.ini"
configure second <"$fixture/chicane.ini"
configure veteran '' <<<"$hotlap"
for server in control founder second veteran; do start_member $server; done

echo "An old database founds a fleet, and reads as it does on a single server"
expect_agreement control founder second
laps_of control >founded
expect_equal "laps" "$(wc -l <founded)" $(($(wc -l <"$fixture/lap_times.csv") - 1))
on second ctl verify --all >/dev/null
expect_refusal 'belongs to another driver' chicane-bot "${server_of[second]}" --name red --seconds 9
stop_member control

echo "A server with a history joins, and one of its names is taken"
set_laps veteran:red veteran:grey
mv told told-before-renumbering
times="select replace(driver, substr(driver, instr(driver || '#', '#')), ''), lap_ms, set_at
    from lap_times"
on veteran sql "$times" | sort >brought
stop_member veteran
configure veteran <<<"$hotlap"
start_member veteran
expect_agreement founder second veteran
expect_kept founded veteran
expect_equal "laps brought and lost" "$(comm -23 brought <(on second sql "$times" | sort))" ''
expect_equal "laps in all" "$(laps_of second | wc -l)" "$(cat founded brought | wc -l)"
has second "lap_times where driver like 'red#%'" || fail "the second red has the first one's name"
on second ctl verify --all >/dev/null

echo "A member leaves, works alone while PostgreSQL is away, and returns"
configure second <<<"$hotlap"
on second ctl reload >/dev/null
on second ctl backup "$top/second.backup" >/dev/null
shown_by veteran >before-leaving
stop_member veteran
stop_postgres db
configure veteran '' <<<"$hotlap"
start_member veteran
diff before-leaving <(shown_by veteran) || fail "leaving changed what it shows"
set_laps veteran:grey second:green
on veteran ctl points cup car-1 7 alone >/dev/null
has veteran "standings where driver = 'car-1' and stewards_points = 7" || fail "points given alone"
start_postgres db
expect_agreement founder second
! has founder "standings where stewards_points = 7" || fail "one that left still shares"
stop_member veteran
configure veteran <<<"$hotlap"
start_member veteran
expect_agreement founder second veteran
expect_kept founded veteran
has founder "standings where driver = 'car-1' and stewards_points = 7" || fail "points on return"
audit founder second veteran || fail "laps set apart"

echo "A member gets an empty disk, and another an old backup. Neither gives a number out again."
laps_of founder >before-mishaps
crash veteran
rm -r veteran/state
stop_member second
on second ctl restore second.backup --force >/dev/null
start_member veteran
start_member second
set_laps veteran:grey second:green
expect_agreement founder second veteran
expect_kept before-mishaps founder
audit founder second veteran || fail "laps after the mishaps"
for member in founder second veteran; do stop_member $member; done
