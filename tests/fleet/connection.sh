#!/bin/bash
# Mistakes in reaching PostgreSQL each get one clear line, which never has the password. TLS works.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/lib.sh"

has_complained() {
    grep -qE "$1" newcomer/daemon.log
}

# expect_complaint PATTERN CONNECTION    A newcomer says so in one line, and does not start.
expect_complaint() {
    configure newcomer "$2" <<<"$hotlap"
    : >newcomer/daemon.log # Here, or the wait below may match the last complaint.
    chicaned --config newcomer.ini --state-dir newcomer/state --listen 127.0.0.1:0 --http off \
        2>>newcomer/daemon.log &
    wait_until 60 has_complained "$1"
    kill -TERM $! 2>/dev/null || true
    wait $! || true
    cat newcomer/daemon.log
    cat newcomer/daemon.log >>newcomer/earlier.log
    expect_equal "lines about /$1/" "$(wc -l <newcomer/daemon.log)" 1
}

# expect_fault PATTERN    The member runs, saves and says what is wrong.
expect_fault() {
    wait_until 60 grep -E "$1" member/daemon.log
    on member ctl enrol "entrant-$((++entrants))" >/dev/null
    on member ctl status | tee -a shown | grep -E "$1" >/dev/null || fail "status lacks /$1/"
    expect_equal "lines about /$1/" "$(grep -cE "$1" member/daemon.log)" 1
    on member ctl --json status >>shown
    curl -fsS "${site_of[member]}"/{,metrics,api/status,download} >>shown
}
entrants=0

for name in server stranger; do
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost \
        -keyout $name.key -out $name.crt 2>/dev/null
done
((EUID != 0)) || chown nobody server.key
create_postgres db -l -c "ssl_cert_file=$top/server.crt" -c "ssl_key_file=$top/server.key"
url=postgresql://racing:$password@localhost
verified="$url/race?sslmode=verify-full&sslrootcert=$top"

expect_complaint 'newcomer.ini:3: fleet' "$connection pasword=$password"
expect_complaint 'newcomer.ini:3: fleet' "$password"
expect_complaint 'newcomer.ini:3: fleet' "postgresql://racing:$password%zz@localhost/race"
expect_complaint 'newcomer.ini:3: fleet' "postgresql://racing:${password}@[::1/race"
expect_complaint 'password authentication failed' "postgresql://racing:not-$password@localhost/race"
expect_complaint '"rice" does not exist' "$url/rice"
expect_complaint 'refused' "$url:5433/race"
expect_complaint 'permission denied.*owns the database' "$url/postgres"
install -m 640 /dev/null passwords
expect_complaint 'passfile.*mode 600' "host=localhost user=racing passfile=$top/passwords"
expect_complaint 'certificate verify failed' "$verified/stranger.crt"
# libpq takes the rest of a password with a bare @ or / for a host or a port, and would quote it.
expect_complaint 'newcomer.ini:3: fleet' "postgresql://racing:x@$password@localhost/race"
expect_complaint 'newcomer.ini:3: fleet' "postgresql://racing:$password/x@localhost/race"

configure member "$verified/server.crt" <<<"$hotlap"
start_member member
has_connected() { [[ $(pg db "select 1 from pg_stat_activity where usename = 'racing'") ]]; }
wait_until 60 has_connected
expect_equal "whether every connection has TLS" "$(pg db "select bool_and(ssl)
    from pg_stat_ssl join pg_stat_activity using (pid) where usename = 'racing'")" t

reconnect="select pg_terminate_backend(pid) from pg_stat_activity where usename = 'racing'"
pg db "alter role racing password 'changed'; $reconnect" >/dev/null
expect_fault 'password authentication failed'
pg db "update chicane_fleet set format = format + 1; alter role racing password '$password'"
expect_fault newer
expect_complaint newer "$connection"
pg db "update chicane_fleet set format = format - 1"

configure newcomer <<<"$hotlap"
start_member newcomer
expect_agreement member newcomer
expect_equal "entrants saved meanwhile" "$(on newcomer ctl keys | grep -c entrant)" $entrants
for member in member newcomer; do stop_member $member; done
pg_dump -h "$top/db" -U chicane race >>shown
! grep -rF "$password" shown member newcomer || fail "the password has leaked"
