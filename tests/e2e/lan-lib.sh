# shellcheck shell=bash
# Sourced after lib.sh by a test that has a network namespace of its own. It makes a LAN: this end
# is "near", 192.0.2.1, and the other is "far", 192.0.2.2, where "${there[@]}" runs a command.
unshare --net sleep 1800 &
far=$!
is_apart() { [[ $(readlink "/proc/$far/ns/net") != $(readlink /proc/self/ns/net) ]]; }
wait_until 10 is_apart
there=(nsenter --net --target "$far")
ip link set lo up
ip link add near type veth peer name far netns "$far"
ip address add 192.0.2.1/24 dev near
ip link set near up
"${there[@]}" ip link set lo up
"${there[@]}" ip address add 192.0.2.2/24 dev far
"${there[@]}" ip link set far up
