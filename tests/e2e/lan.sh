#!/bin/bash
# Discovery, and a host with several addresses, on a LAN of two private network namespaces.
if [[ ${1:-} != inside ]]; then
    unshare --net --mount true || { echo "SKIP: needs root"; exit 77; }
    exec unshare --net --mount bash "$0" inside
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/e2e/lan-lib.sh
source "$CHICANE_SOURCE/tests/e2e/lan-lib.sh"

ip address add 2001:db8::1/64 dev near nodad
"${there[@]}" ip address add 192.0.2.3/24 dev far
"${there[@]}" ip address add 2001:db8::2/64 dev far nodad
has_link_addresses() { [[ -z $(ip address show tentative)$("${there[@]}" ip address show tentative) ]]; }
sleep 1
wait_until 10 has_link_addresses

# serve ADDRESS...
serve() {
    { echo "[server]" && echo "name = far" && (IFS=, && echo "listen = $*"); } >far.ini
    : >daemon.log
    "${there[@]}" chicaned --config far.ini --state-dir "$state" --http off 2>>daemon.log &
    daemon_pid=$!
    wait_until 60 daemon_has_started
}
drives() { chicane-bot "$1" --seconds 1.5 --quiet || fail "no drive at $1"; }

# The name's first two addresses are nobody's.
printf '%s several\n' 2001:db8::9 192.0.2.9 192.0.2.3 2001:db8::2 >hosts
mount --bind hosts /etc/hosts

for listen in 0.0.0.0:7450 '[::]:7450' '0.0.0.0:7450,[::]:7450'; do
    serve "$listen"
    test-finder 7450 >found
    expect_equal "servers found on $listen" "$(cut -d ' ' -f 2- found)" "far 2 hotlap compatible"
    drives "$(cut -d ' ' -f 1 found)"
    drives several
    stop_daemon
done

# The client's own address is taken away and replaced in mid-lap.
serve 0.0.0.0:7450
chicane-bot 192.0.2.2 --seconds 6 --json >bot.json &
bot=$!
sleep 2
ip address del 192.0.2.1/24 dev near
sleep 0.5
ip address add 192.0.2.7/24 dev near
sleep 2
ctl status | grep -q 192.0.2.7 || fail "the server did not follow the client: $(ctl status)"
wait "$bot"
grep -q '"disconnects": 0' bot.json || fail "$(<bot.json)"
stop_daemon
