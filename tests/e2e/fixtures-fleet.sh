#!/bin/bash
# The log that each release left in PostgreSQL still opens, and its member sends what it had not.
# shellcheck source=tests/e2e/fixtures-lib.sh
source "$(dirname "$0")/fixtures-lib.sh"
# shellcheck source=tests/e2e/postgres-lib.sh
source "$CHICANE_SOURCE/tests/e2e/postgres-lib.sh"

start_member() {
    printf '[server]\nname = %s\nfleet = %s\n' "$1" "$connection" >"$1.ini"
    start_daemon --config "$1.ini"
}
has_laps_by() { [[ $(sql 'select driver from lap_times order by lap_id' | xargs) == "$*" ]]; }

start_postgres
for fixture in "$CHICANE_SOURCE"/tests/fixtures/*/member; do
    { echo 'drop schema public cascade; create schema public;' && zcat "$fixture/postgres.sql.gz"; } |
        psql -Xq -v ON_ERROR_STOP=1 "$connection" >/dev/null
    new_state
    start_member Asia
    newcomer_state=$state newcomer_pid=$daemon_pid
    wait_until 60 has_laps_by sent

    new_state "$fixture"/{chicane.db,server.key}
    start_member Europe
    state=$newcomer_state
    wait_until 60 has_laps_by sent unsent
    expect_views "$fixture"
    expect_equal "laps verified" "$(ctl --json verify --all | jq .verified)" 2
    stop_daemon
    daemon_pid=$newcomer_pid
    stop_daemon
done
