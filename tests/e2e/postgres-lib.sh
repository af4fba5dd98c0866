# shellcheck shell=bash
# Sourced after lib.sh, by tests that need one PostgreSQL and do nothing to it but stop it.

# Sets postgres_pid and connection. SIGKILL would leave its shared memory behind.
# shellcheck disable=SC2034,SC2154 # lib.sh has `work`, and the test uses `connection`.
start_postgres() {
    [[ -x $(pg_config --bindir)/postgres ]] || skip "PostgreSQL is not installed"
    chmod 711 "$work"
    "$CHICANE_SOURCE/deploy/scratch-postgres" "$work/pg" 2>"$work/postgres.log" &
    postgres_pid=$!
    trap '{ kill -QUIT "$postgres_pid" && wait "$postgres_pid"; } 2>/dev/null || true; end_test' EXIT
    connection="host=$work/pg port=5432 user=chicane dbname=postgres"
    wait_until 60 pg_isready -q -d "$connection"
}
