# shellcheck shell=bash
# Sourced by every test that uses real programs and sockets. It puts the built programs on PATH,
# works in a scratch folder that is also HOME, and ends whatever the test started.
set -euo pipefail
: "${CHICANE_SOURCE:=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")}"
: "${CHICANE_BUILD:=$CHICANE_SOURCE/build}"
: "${CHICANE_DATA:=$CHICANE_SOURCE/../shared/data}"
CHICANE_DATA=$(realpath -m "$CHICANE_DATA")
export PATH=$CHICANE_BUILD:$PATH

work=$(mktemp -d)
state=$work/state
export HOME=$work
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME STATE_DIRECTORY NOTIFY_SOCKET
cd "$work"

end_test() {
    local pid
    for pid in $(jobs -p); do { kill -KILL "$pid" && wait "$pid"; } 2>/dev/null || true; done
    rm -rf "$work"
}
trap end_test EXIT

fail() {
    echo "FAIL: $*" >&2
    if [[ -f $work/daemon.log ]]; then tail -n 30 "$work/daemon.log" >&2; fi
    exit 1
}

# CI has all that the tests need, so nothing may be left out there.
skip() {
    [[ ${CI:-} != true ]] || fail "cannot run: $*"
    echo "SKIP: $*"
    exit 77
}

need_data() {
    [[ -d $CHICANE_DATA ]] || skip "no data in $CHICANE_DATA"
}

# expect_equal WHAT ACTUAL EXPECTED
expect_equal() {
    [[ $2 == "$3" ]] || fail "$1: got '$2', expected '$3'"
}

# expect_refusal PATTERN COMMAND...    The command fails with one line that matches.
expect_refusal() {
    local pattern=$1 said
    shift
    if said=$(timeout 60 "$@" 2>&1); then fail "'$*' succeeded"; fi
    [[ $said != *$'\n'* && $said =~ $pattern ]] || fail "'$*' said '$said', not /$pattern/"
}

# wait_until SECONDS COMMAND...
wait_until() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.05
    done
}

daemon_has_started() {
    grep -q ready "$work/daemon.log" || ! kill -0 "$daemon_pid"
}

# start_daemon [OPTION...]    Sets daemon_pid, server (HOST:PORT) and, with --http, web (a URL).
# Ports are free ones on loopback unless an option says otherwise. DAEMON_PREFIX wraps the command.
start_daemon() {
    local listen=(--listen 127.0.0.1:0) prefix
    if [[ " $* " == *" --listen "* ]]; then listen=(); fi
    read -ra prefix <<<"${DAEMON_PREFIX:-}"
    : >"$work/daemon.log"
    "${prefix[@]}" chicaned --state-dir "$state" "${listen[@]}" --http off "$@" \
        2>>"$work/daemon.log" &
    daemon_pid=$!
    wait_until 60 daemon_has_started
    server=$(sed -n 's/.*ready.* UDP \([^ ,]*\).*/\1/p' "$work/daemon.log")
    # shellcheck disable=SC2034 # For the test that sources this.
    web=$(sed -n 's/.*ready.* \(http:[^ ,]*\)\/.*/\1/p' "$work/daemon.log")
    [[ $server ]] || fail "the daemon did not start"
}

# Call before start_daemon.
run_daemon_unprivileged() {
    ((EUID == 0)) || return 0
    mkdir "$state"
    chown nobody "$state"
    chmod 755 "$work"
    DAEMON_PREFIX="setpriv --reuid nobody --regid nogroup --clear-groups"
}

stop_daemon() {
    kill -TERM "$daemon_pid"
    wait "$daemon_pid" || fail "the daemon exited with status $?"
}

# start_nginx HOST:PORT [SED_SCRIPT]    Runs the block in docs/web.md, as edited by the script.
start_nginx() {
    local own kind
    own=$(mktemp -d -p "$work")
    {
        echo "daemon off; master_process off; pid $own/pid; events {} http { access_log off;"
        for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $own/$kind;"; done
        # shellcheck disable=SC2016 # The backquotes are Markdown's.
        sed -n '/^```nginx/,/^```$/{/```/d;/listen \[/d;p}' "$CHICANE_SOURCE/docs/web.md" |
            sed -e "s/listen 80;/listen $1;/" -e "${2:-}"
        echo "}"
    } >"$own/conf"
    nginx -e "$own/log" -c "$own/conf" &
    wait_until 60 test -s "$own/pid"
}

ctl() {
    chicanectl --state-dir "$state" "$@"
}

sql() {
    sqlite3 -cmd '.timeout 5000' "$state/chicane.db" "$@"
}

# figure NAME    One of the running daemon's numbers.
figure() {
    ctl --json status | jq ".$1"
}

# figure_at_least NAME NUMBER
figure_at_least() {
    (($(figure "$1") >= $2))
}

daemon_resident_kb() {
    awk '/^VmRSS/ { print $2 }' /proc/"$daemon_pid"/status
}

# write_ring FILE [RADIUS_M]    By default a circle of 220 m, which the pilot laps in about 10 s.
write_ring() {
    awk -v radius="${2:-35}" 'BEGIN { for (i = 0; i < 72; i++)
        printf "%.3f,%.3f,7,7\n", radius * cos(i / 11.459), radius * sin(i / 11.459) }' >"$1"
}
