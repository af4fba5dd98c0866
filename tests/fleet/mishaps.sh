#!/bin/bash
# Unusual set-ups and mishaps. Each is named in the log, and none makes things worse as it goes on.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"

has_said() {
    grep -qE "$2" "$1/daemon.log"
}

# hold_lock SQL    In a transaction that lasts until release_lock.
hold_lock() {
    PGAPPNAME=holder pg db "begin; $1; select pg_sleep(600)" >/dev/null 2>&1 &
    wait_until 60 count_is 1 "application_name = 'holder' and wait_event = 'PgSleep'"
}

release_lock() {
    pg db "select pg_terminate_backend(pid) from pg_stat_activity
        where application_name = 'holder'" >/dev/null
}

# count_is NUMBER CONDITION    Of PostgreSQL's sessions.
count_is() {
    [[ $(pg db "select count(*) from pg_stat_activity where $2") == "$1" ]]
}

create_postgres db

echo "A database that cannot hold every name is refused before anything is put in it"
pg db "create database latin owner racing encoding LATIN1 template template0;
    create database plain owner racing encoding SQL_ASCII template template0" postgres
configure latin "$connection dbname=latin" <<<"$hotlap"
expect_refusal 'encoding is LATIN1' chicaned --config latin.ini --state-dir latin/state \
    --listen 127.0.0.1:0 --http off
expect_equal "tables made" "$(pg db "select to_regclass('chicane_fleet')" latin)" ''

echo "Names may have accents, quotes and other scripts"
for member in Zürich "O'Москва"; do
    configure "$member" "$connection dbname=plain" <<<"$hotlap"
    start_member "$member"
    on "$member" ctl enrol "$member" >/dev/null
done
expect_agreement Zürich "O'Москва"
lists_both() { [[ $(on Zürich ctl fleet | grep -cE "^ *(Zürich|O'Москва) ") == 2 ]]; }
wait_until 60 lists_both

echo "A member can be dismissed only once it has stopped"
expect_refusal 'Москва is running' chicanectl --state-dir Zürich/state dismiss "O'Москва"
stop_member "O'Москва"
wait_until 60 on Zürich ctl dismiss "O'Москва"
stop_member Zürich

for member in east west; do configure $member <<<"$hotlap"; done
start_member east

echo "A newcomer says what it is waiting for"
hold_lock "select pg_advisory_xact_lock('chicane_fleet'::regclass::oid::bigint)"
{ wait_until 60 has_said west 'another server is joining' && release_lock; } &
start_member west

echo "A member that waits for a lock leaves no sessions behind"
hold_lock "select from chicane_fleet for update"
on east ctl enrol red >/dev/null
wait_until 60 has_said east 'out of touch'
waiter=$(pg db "select coalesce(min(pid), 0) from pg_stat_activity where wait_event_type = 'Lock'")
wait_until 60 count_is 0 "pid = $waiter"
release_lock
expect_agreement east west

echo "A copy of a running member is told, and does not take its place in the list"
mkdir -p copy/state
cp east.ini copy.ini
on east sql ".backup copy/state/chicane.db"
lists_east() { on west ctl --csv fleet | grep -q "^east,${server_of[east]},open"; }
last_call() { pg db "select seen_at from chicane_members where name = 'east'"; }
has_called_since() { [[ $(last_call) != "$1" ]]; }
for _ in {1..7}; do wait_until 60 has_called_since "$(last_call)"; done
start_member copy
wait_until 60 has_said copy 'another server of the fleet is named "east"'
wait_until 60 lists_east
stop_member copy

echo "A snapshot that cannot be loaded is fetched less and less often"
for member in east west; do stop_member $member; done
pg db "update chicane_fleet set generation = generation # 2;
    create table sound as table chicane_snapshots; update chicane_snapshots set bytes = bytes || 'x';
    alter role racing set log_statement = 'all'"
start_member west
fetches() { awk '/BEGIN ISOLATION/ { print $1 " " $2 }' db.log | date -f - +%s%3N; }
has_fetched() { (($(fetches | wc -l) >= $1)); }
wait_until 60 has_fetched 4
mapfile -t at_ms < <(fetches)
((at_ms[3] - at_ms[2] >= 2000)) || fail "it was fetched at ${at_ms[*]} ms"
has_said west 'does not match its digest' || fail "the cause is not named"
pg db "delete from chicane_snapshots; insert into chicane_snapshots table sound"
wait_until 120 has_said west 'in step with the fleet again'
stop_member west
! has_said west 'stopped out of touch' || fail "a member that had sent everything says otherwise"

echo "A member that stops while PostgreSQL is frozen says that its disk is still needed"
start_member west
mapfile -t frozen < <(echo "${pid_of[db]}" && pgrep -P "${pid_of[db]}")
kill -STOP "${frozen[@]}" 2>/dev/null || true
on west ctl enrol blue >/dev/null
stop_member west
has_said west 'stopped out of touch.*west/state' || fail "it stopped without a word"
kill -CONT "${frozen[@]}" 2>/dev/null || true
for member in east west; do start_member $member; done
expect_agreement east west
for member in east west; do stop_member $member; done
