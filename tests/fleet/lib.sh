# shellcheck shell=bash
# Sourced by the tests of a fleet. Each has a network and process ids of its own, so it can choose
# its ports, and nothing that it started outlives it.
if [[ ${CHICANE_OWN_NETWORK:-} != yes ]]; then
    export CHICANE_OWN_NETWORK=yes
    own=(--net --pid --fork --mount-proc --kill-child)
    ((EUID == 0)) || own+=(--map-current-user --keep-caps)
    exec unshare "${own[@]}" bash "$0" "$@"
fi
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/e2e/lib.sh
source "$here/../e2e/lib.sh"
PATH=$PATH:/usr/sbin:$(pg_config --bindir)
command -v initdb >/dev/null || skip "PostgreSQL is missing (Debian: postgresql)"
unset "${!PG@}"
export no_proxy='*' PYTHONDONTWRITEBYTECODE=1
ip link set lo up
chmod 755 "$work"

top=$work
password=kerb-7-apex
connection="host=127.0.0.1 user=racing password=$password dbname=race"
# By the name of a host: its process, the command that enters its network, and its addresses.
declare -A pid_of inside site_of server_of=()

# With KEEP=FOLDER, a test that fails leaves its databases and logs there.
end_fleet_test() {
    local status=$? log
    if ((status != 0)); then
        for log in "$top"/*/daemon.log; do [[ ! -s $log ]] || tail -v -n 12 "$log" >&2; done
        [[ -z ${KEEP:-} ]] || cp -a "$top" "$KEEP"
    fi
    # shellcheck disable=SC2046 # One word for each job.
    kill -KILL $(jobs -p) 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$top"
}
trap end_fleet_test EXIT

# start_postgres NAME [OPTION...]
start_postgres() {
    ${inside[$1]:-} "$CHICANE_SOURCE/deploy/scratch-postgres" "$top/$1" -h '*' "${@:2}" \
        2>>"$top/$1.log" &
    pid_of[$1]=$!
    wait_until 120 pg_isready -h "$top/$1" -U chicane -d postgres
}

stop_postgres() {
    kill -INT "${pid_of[$1]}"
    wait "${pid_of[$1]}"
}

# pg NAME SQL [DATABASE]    As the cluster's owner.
pg() {
    psql -XqAt -v ON_ERROR_STOP=1 -h "$top/$1" -U chicane -d "${3:-race}" <<<"$2"
}

# Members log in over TCP with a password, and own one database but have no other rights.
create_postgres() {
    start_postgres "$@"
    printf 'host %s all all scram-sha-256\n' all replication >>"$top/$1/pg_hba.conf"
    pg "$1" "create role racing login password '$password'; create database race owner racing;
        create role copier login replication password '$password'; select pg_reload_conf()" \
        postgres >/dev/null
}

empty_database() {
    pg db "drop database race with (force); create database race owner racing" postgres
}

# on MEMBER COMMAND...    Runs a helper for one server, such as ctl or sql, on this one.
on() {
    local work=$top/$1 state=$top/$1/state
    "${@:2}"
}

# configure MEMBER [CONNECTION] <SECTIONS    An empty connection makes it a single server.
configure() {
    local line=${2-$connection}
    mkdir -p "$top/$1"
    { printf '[server]\nname = %s\n%s\n' "$1" "${line:+fleet = $line}" && cat; } >"$top/$1.ini"
}

# A member keeps its port through restarts, so that its drivers can come back.
start_member() {
    : "${server_of[$1]:=127.0.0.1:$((7450 + ${#server_of[@]}))}"
    [[ ! -e $top/$1/daemon.log ]] || cat "$top/$1/daemon.log" >>"$top/$1/earlier.log"
    DAEMON_PREFIX=${inside[$1]:-} on "$1" start_daemon --config "$top/$1.ini" \
        --listen "${server_of[$1]}" --http "${server_of[$1]}"
    pid_of[$1]=$daemon_pid
    # shellcheck disable=SC2034 # For the test that sources this.
    site_of[$1]=$web
}

stop_member() {
    daemon_pid=${pid_of[$1]} on "$1" stop_daemon
}

# crash HOST    A member, or PostgreSQL with every one of its processes.
crash() {
    kill -STOP "${pid_of[$1]}"
    # shellcheck disable=SC2046 # One word for each child.
    kill -KILL "${pid_of[$1]}" $(pgrep -P "${pid_of[$1]}") 2>/dev/null || true
    wait "${pid_of[$1]}" 2>/dev/null || true
}

# drive MEMBER KEYRING BOT_OPTION...    Starts a bot with the keys of that keyring, and sets bot_pid.
# What it was told is kept for the audit.
drive() {
    mkdir -p "$top/told"
    ((++drives))
    XDG_DATA_HOME=$top/keyrings/$2 ${inside[$1]:-} chicane-bot "${server_of[$1]}" --json --rate 5 \
        --accept-new-key "${@:3}" >"$top/told/$2.$drives" 2>>"$top/bots.log" &
    bot_pid=$!
}
drives=0

# set_laps MEMBER:DRIVER[:ROOM]...    Each sets one lap, all at once.
set_laps() {
    local order member driver room bots=()
    for order in "$@"; do
        IFS=: read -r member driver room <<<"$order"
        drive "$member" home --name "$driver" --room "${room:-hotlap}" --password pit --laps 1 \
            --seconds 200
        bots+=("$bot_pid")
    done
    for bot_pid in "${bots[@]}"; do wait "$bot_pid" || fail "a bot failed: $(<"$top/bots.log")"; done
}

# pour NAME LAPS [LAPS_A_SECOND]    A member of that name saves made-up laps of 100 s, and stops.
pour() {
    time-fleet "$top/$1/state" "$1" "$connection" "$2" "${3:-0}" 2>>"$top/$1.log" ||
        fail "$(<"$top/$1.log")"
}

# shellcheck disable=SC2016 # The backquotes are Markdown's.
mapfile -t views < <(sed -n '/^## Views/,/^### /s/^| `\([a-z_]*\)` |.*/\1/p' \
    "$CHICANE_SOURCE/docs/database.md")
((${#views[@]} >= 14)) || fail "docs/database.md has lost its table of views"

# All that a member shows of what is shared: every documented view, and the listings that have none.
shown_by() {
    local view queries=() listing
    for view in "${views[@]}"; do queries+=("select '$view', * from $view"); done
    {
        on "$1" sql -readonly begin "${queries[@]}"
        for listing in bans keys trusted; do on "$1" ctl --csv "$listing"; done
        on "$1" ctl --csv track list
    } | LC_ALL=C sort
}

# agree MEMBER...    Leaves the first disagreement in the file `difference`.
agree() {
    local member
    shown_by "$1" >"$top/$1/shown" || return
    for member in "${@:2}"; do
        shown_by "$member" >"$top/$member/shown" || return
        diff "$top/$1/shown" "$top/$member/shown" >"$top/difference" || return
    done
}

expect_agreement() {
    local deadline=$((SECONDS + 120))
    until agree "$@"; do
        ((SECONDS < deadline)) ||
            fail "$* do not come to agree: $(head -n 20 "$top/difference" | cut -c -300)"
        sleep 0.3
    done
}

# has MEMBER ROWS    Such as `has a "lap_times where driver = 'red'"`.
has() {
    [[ $(on "$1" sql -readonly "select 1 from $2 limit 1") ]]
}

count_laps() {
    on "$1" sql -readonly "select count(*) from lap_times"
}

# audit MEMBER...    Of laps and names, against what the bots were told.
audit() {
    local member
    for member in "$@"; do
        python3 "$here/audit.py" "$top/$member/state/chicane.db" "$top"/told/* || return
    done
}

write_ring ring.csv 34 # The shortest track there can be.
# shellcheck disable=SC2034 # For the test that sources this.
hotlap=$'[room hotlap]\ntracks = ring.csv\ncontact = off'
