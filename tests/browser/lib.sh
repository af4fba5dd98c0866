# shellcheck shell=bash
# Sourced by the tests that run the game in a browser. WebRTC probes every interface, so they have a
# network of their own. Its address is not loopback, which browsers trust more than plain http.
if [[ ${CHICANE_OWN_NETWORK:-} != yes ]]; then
    export CHICANE_OWN_NETWORK=yes
    if ((EUID == 0)); then exec unshare --net bash "$0" "$@"; fi
    exec unshare --net --map-current-user --keep-caps bash "$0" "$@"
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"
PATH+=:/usr/sbin

# raise_link DEVICE [PREFIX...]    An IPv6 address that arrived late would make Chromium drop its
# requests. In one command, the kernel would raise the link first and so make one.
raise_link() {
    "${@:2}" ip link set "$1" addrgenmode none
    "${@:2}" ip link set "$1" up
}

own_address=10.74.50.1
ip link set lo up
ip link add near type veth peer name far
ip address add $own_address/24 dev near
for end in near far; do raise_link $end; done
ip route add default dev near
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY DISPLAY
export PYTHONPATH=$CHICANE_SOURCE/tests/e2e PYTHONDONTWRITEBYTECODE=1
