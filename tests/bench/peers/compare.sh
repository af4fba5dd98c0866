#!/bin/bash
# Chicane, DDNet, SuperTuxKart and the bare loop in turn, each with 20 players, in a network namespace
# that has only loopback. ROUNDS (3) says how often; the table has the medians.
here=$(realpath "$(dirname "$0")")
if [[ ${1:-} != --inside ]]; then
    for program in /usr/games/DDNet-Server /usr/games/supertuxkart tcpdump python3 ip jq; do
        command -v "$program" >/dev/null || missing=true
    done
    if [[ ${missing:-} ]] || ((EUID != 0)); then
        echo "bench-peers needs root, and: apt install ddnet-server supertuxkart tcpdump python3 iproute2 jq" >&2
        exit 1
    fi
    exec unshare --net bash "$0" --inside
fi
# shellcheck source=tests/bench/lib.sh
source "$here/../lib.sh"
export CHICANE_SOURCE CHICANE_BUILD
ip link set lo up
cars=20 seconds=20

for ((round = 0; round < ${ROUNDS:-3}; round++)); do
    run_case Chicane bash "$here/../load.sh" $cars $seconds airfield
    run_case DDNet timeout 120 python3 -B "$here/ddnet.py" $cars $seconds
    run_case Bare bare-loop $cars 20 20 $seconds
    run_case SuperTuxKart bash "$here/supertuxkart.sh" $cars $seconds
done

printf '\n%-14s %14s %8s %12s %9s %7s\n' '' 'us/car-second' ratio 'resident MB' 'down B/s' 'up B/s'
for name in Chicane DDNet SuperTuxKart Bare; do
    printf '%-14s %14s %8s %12s %9s %7s\n' "$name" "$(median_of "$name" cpu_us_per_car_s)" \
        "$(cpu_ratio "$name" Chicane)" "$(median_of "$name" resident_mb)" \
        "$(median_of "$name" down_b_s)" "$(median_of "$name" up_b_s)"
done
