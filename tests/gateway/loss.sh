#!/bin/bash
# The game in Chromium, on a link with a round trip of 100 ms and 2% loss each way.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/../browser/lib.sh"
((EUID == 0)) || skip "only root can make the link"
for program in chromium vde_switch wirefilter nft; do
    command -v $program >/dev/null ||
        fail "$program is missing (Debian: chromium vde-switch vde-wirefilter nftables)"
done

# Not every kernel has netem, so a program between two tap devices does the damage.
unshare --net sleep infinity &
visitor=$!
as_visitor() {
    nsenter --net --target $visitor "$@"
}
ip tuntap add home mode tap
ip tuntap add away mode tap
mkfifo silence
vde_switch --hub --tap away --sock "$work/hub" 0<>silence &>/dev/null &
wait_until 60 test -S hub/ctl
wirefilter -v "$work/hub:tap://home" -d 50 -l 2 0<>silence &>/dev/null &
ip address add 10.74.51.1/24 dev home
ip link set home up
ip link set away netns $visitor
as_visitor ip address add 10.74.51.2/24 dev away
raise_link away as_visitor
as_visitor ip link set lo up
as_visitor ip route add default via 10.74.51.1

cat >chicane.ini <<'END'
[room hotlap]
tracks = club
sessions = practice
[room race]
tracks = club
sessions = race 2laps
bots = 3
contact = off
wait = 1s
END
start_daemon --config chicane.ini --listen 0.0.0.0:7450 --http :7450
PYTHONPATH+=:$CHICANE_SOURCE/tests/browser \
    as_visitor python3 "$CHICANE_SOURCE/tests/gateway/loss.py" 10.74.51.1 "$work" ||
    fail "the browser's race went wrong"
stop_daemon
