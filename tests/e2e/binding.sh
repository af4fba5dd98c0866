#!/bin/bash
# Each address family by itself, both together, and finding servers on a LAN. It all happens in a
# network namespace of its own, so the default port is free and no broadcast gets out.
if [[ ${1:-} != --inside ]] && unshare -rnm true 2>/dev/null; then
    exec unshare -rnm bash "$0" --inside
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
[[ ${1:-} == --inside ]] || skip "needs network namespaces"
ip link set lo up
grep -q . /proc/net/if_inet6 || skip "needs IPv6"

# A name with both families. A bare system may have no hosts file to cover, so all of /etc is.
mkdir etc
printf '::1 localhost\n127.0.0.1 localhost\n' >etc/hosts
cp -RP /etc/alternatives /etc/ld.so.cache etc
mount --bind etc /etc

answers() {
    chicanectl ping "$1" >/dev/null || fail "no answer from $1"
}
is_free() {
    [[ -z $(ss -Hlun "$1" sport = :7450) ]] || fail "it also listens on $1"
}

start_daemon --listen 0.0.0.0:7450
answers 127.0.0.1
answers localhost
is_free -6
stop_daemon

start_daemon --listen '[::1]:7450'
answers ::1
answers localhost
is_free -4
stop_daemon

start_daemon --listen 0.0.0.0:7450 --listen '[::]:7450'
answers 127.0.0.2
answers '[::1]:7450'
expect_refusal 'already in use' chicaned --state-dir other --http off --listen 127.0.0.1:7450
[[ $(chicanectl ping 127.255.255.255 --all) == *hotlap* ]] || fail "a broadcast found nothing"
stop_daemon

# An IPv4 server must start on a host that has no IPv6 addresses at all.
ip -6 address flush dev lo
start_daemon --listen 127.0.0.1:7450
answers 127.0.0.1
stop_daemon
