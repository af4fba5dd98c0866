#!/bin/bash
# What takes hundreds of megabytes to show: a bounded log, and losses that no member's tail can mend.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"
megabyte=$((1 << 20))

# Until the log has taken that many more megabytes. Sets `poured`, a count of laps.
pour_megabytes() {
    local goal=$(($(pg db "select end_bytes from chicane_fleet") + $2 * megabyte))
    while (($(pg db "select end_bytes from chicane_fleet") < goal)); do
        pour "$1" 4000
        ((poured += 4000))
    done
}
poured=0

is_compact() {
    [[ $(pg db "select end_bytes - snapshot_end_bytes <= greatest(32 * $megabyte, snapshot_bytes / 2)
        and (select count(distinct snapshot_id) from chicane_snapshots) = 1
        from chicane_fleet") == t ]]
}

expect_all_laps() {
    expect_agreement "$@"
    expect_equal "laps" "$(count_laps "$1")" $((poured + $(cat told/* | jq -s 'map(.laps[]) | length')))
    audit "$@" || fail "the audit"
}

create_postgres db
for member in east west sleeper late; do
    { echo 'keep_proofs_mb = 4' && echo "$hotlap"; } | configure $member
done
for member in east west sleeper; do start_member $member; done
set_laps east:red west:blue sleeper:green
expect_agreement east west sleeper
pg_dump -h "$top/db" -U chicane --create race >old.sql

echo "The log stays bounded, and a member that slept through it catches up and keeps its own news"
stop_member sleeper
on sleeper ctl rename green lime >/dev/null
for _ in 1 2 3; do
    earlier=$(pg db "select snapshot_position from chicane_fleet")
    pour_megabytes source 40
    wait_until 600 is_compact
    expect_equal "rows kept from before the snapshot before" \
        "$(pg db "select count(*) from chicane_log where position <= $earlier")" 0
done
((earlier > 0)) || fail "no snapshot was made"
read -r written kept snapshot stored < <(pg db "select end_bytes / $megabyte,
    (select sum(length(bytes)) from chicane_log) / $megabyte, snapshot_bytes / $megabyte,
    pg_database_size('race') / $megabyte from chicane_fleet" | tr '|' ' ')
echo "of $written MB written, the log keeps $kept MB beside a snapshot of $snapshot MB; $stored MB in all"
start_member sleeper
expect_all_laps east west sleeper
has east "lap_times where driver = 'lime'" || fail "the sleeper's news is lost"

echo "A dump from before all that is restored, while the members have different pasts"
stop_member west
pour_megabytes source 80
on east ctl rename red ruby >/dev/null
expect_agreement east sleeper
for member in east sleeper; do stop_member $member; done
pg db "drop database race with (force)" postgres
pg db "$(<old.sql)" postgres >/dev/null
start_member west
set_laps west:blue
wait_until 600 grep 'put it back' west/daemon.log
for member in east sleeper; do start_member $member; done
expect_all_laps east west sleeper
start_member late
expect_all_laps east west sleeper late
has late "lap_times where driver = 'ruby'" || fail "a decision is lost"

echo "The database is emptied, and PostgreSQL is killed as the members put it back"
empty_database
is_uploading() { [[ $(pg db "select 1 from chicane_snapshots limit 1") ]]; }
wait_until 600 is_uploading
crash db
set_laps east:white west:blue
start_postgres db
stop_member late
rm -r late/state
is_founded() { [[ $(pg db "select generation <> 0 from chicane_fleet") == t ]]; }
wait_until 600 is_founded
expect_all_laps east west sleeper
start_member late
expect_all_laps east west sleeper late
