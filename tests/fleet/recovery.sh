#!/bin/bash
# PostgreSQL loses its recent past, and then everything. The members put it back.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"

# expect_recovery NEWCOMER    Who knows only what PostgreSQL has.
expect_recovery() {
    configure "$1" <<<"$hotlap"
    expect_agreement east west
    start_member "$1"
    expect_agreement east west "$1"
    audit east west "$1" || fail "the audit"
    expect_equal "points" "$(on "$1" sql "select stewards_points from standings")" "$points"
    stop_member "$1"
}

# Points add up, so one that is lost or given twice shows.
give_points() {
    on "$1" ctl points cup red "$2" >/dev/null
    ((points += $2))
}

rooms=$hotlap$'\n[championship cup]'
create_postgres db
for member in east west; do
    configure $member <<<"$rooms"
    start_member $member
done
set_laps east:red west:blue
expect_agreement east west
points=0
give_points west 1
expect_agreement east west
pg_dump -h "$top/db" -U chicane race >old.sql

echo "An old dump is restored"
give_points east 2
give_points west 4
set_laps east:green west:red
expect_agreement east west
pg db "drop database race with (force)" postgres
give_points east 8
pg db "create database restored owner racing" postgres
pg db "$(<old.sql)" restored >/dev/null
pg db "alter database restored rename to race" postgres
give_points west 16
expect_recovery first

echo "The database is emptied, while one member is stopped with news of its own"
stop_member west
give_points west 32
empty_database
give_points east 64
set_laps east:blue
start_member west
expect_recovery second

echo "It is emptied again, and a newcomer gets there before the members"
for member in east west; do stop_member $member; done
empty_database
configure hasty <<<"$hotlap"
start_member hasty
on hasty ctl enrol yellow >/dev/null
for member in east west; do
    start_member $member
    wait_until 60 grep 'another fleet.*start it once without' $member/daemon.log
    for line in '' "$connection"; do
        stop_member $member
        configure $member "$line" <<<"$rooms"
        start_member $member
    done
done
expect_agreement east west hasty
on east ctl keys | grep -q yellow || fail "the newcomer's enrolment is lost"
expect_recovery third
