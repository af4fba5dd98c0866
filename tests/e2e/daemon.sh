#!/bin/bash
# The daemon as a process: what stops it from starting, its addresses, its files and its signals.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

daemon=(chicaned --http off --state-dir "$work/other")

printf 'x_m,y_m\n0,0\n100,zero\n100,100\n0,100\n' >broken.csv
expect_refusal 'missing.csv' "${daemon[@]}" --listen 127.0.0.1:0 --track missing.csv
expect_refusal 'broken.csv: line 3' "${daemon[@]}" --listen 127.0.0.1:0 --track broken.csv
expect_refusal 'ADDR:PORT' "${daemon[@]}" --listen 127.0.0.1:70000
expect_refusal 'unknown option --port' "${daemon[@]}" --port 1
touch file
expect_refusal 'file/state.*Not a directory' chicaned --listen 127.0.0.1:0 --state-dir file/state

# Longer than a Unix socket's path may be.
state=$work/$(printf 'long%.0s' {1..40})
printf '[server]\nname = First\nreceive_buffer = 212992\n' >chicane.ini
start_daemon --config chicane.ini
expect_equal "key's mode" "$(stat -c %a "$state/server.key")" 600
expect_equal "admin socket's mode" "$(stat -c %a "$state/admin.sock")" 600
expect_refusal "$server.*already in use" "${daemon[@]}" --listen "$server"
expect_refusal 'long' chicaned --http off --listen 127.0.0.1:0 --state-dir "$state"
expect_equal "ticks of an empty server" "$(ctl --json status | jq .ticks)" 0

name_is() {
    [[ $(ctl --json status | jq -r .server) == "$1" ]]
}
sed -i s/First/Second/ chicane.ini
kill -HUP "$daemon_pid"
wait_until 20 name_is Second
echo 'colour = red' >>chicane.ini
expect_refusal 'chicane.ini:4.*colour' chicaned --config chicane.ini --check
expect_refusal 'old settings stay.*chicane.ini:4' chicanectl --state-dir "$state" reload
name_is Second || fail "a bad file changed the settings"
stop_daemon
[[ ! -e $state/admin.sock ]] || fail "the admin socket was left behind"
expect_refusal "$server" chicane-bot "$server" --seconds 20

gets_snapshots() {
    chicane-bot "$1" --seconds 1 --json | jq -e '.cars == 1 and .snapshots > 0'
}
joins() {
    wait_until 30 gets_snapshots "$1"
}

# Bound to every address, it must answer from the one that was called, not the first that fits.
if unshare -rn true 2>/dev/null && grep -q . /proc/net/if_inet6; then
    export -f gets_snapshots joins fail wait_until
    export work
    # shellcheck disable=SC2016 # For the shell inside.
    unshare -rn bash -euo pipefail -c '
        ip link set lo up
        chicaned --state-dir wildcard --http off 2>wildcard.log &
        trap "kill $!; wait" EXIT
        wait_until 60 grep -q ready wildcard.log
        for host in 127.0.0.1 127.0.0.9:7450 "[::1]:7450"; do joins "$host"; done'
    start_daemon --listen 127.0.0.1:0 --listen '[::1]:0'
    joins "$server"
    joins "$(grep -o '\[::1\]:[0-9]*' daemon.log | head -n 1)"
    stop_daemon
else
    echo "no IPv6 or no network namespaces here, so several addresses were not tried"
fi
