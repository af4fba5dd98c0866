# shellcheck shell=bash
# For benchmarks that measure the real daemon from outside.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"

# On-CPU time of all the daemon's threads, user and kernel.
daemon_cpu_ns() {
    cat /proc/"$daemon_pid"/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

daemon_resident_kb() {
    awk '/^VmRSS/ { print $2 }' /proc/"$daemon_pid"/status
}

figure() {
    ctl --json status | jq ".$1"
}

has_clients() {
    (($(figure clients) >= $1))
}

# report WHAT < MICROSECONDS    Prints their median.
report() {
    sort -n | awk -v what="$1" '{ us[NR] = $1 }
        END { printf "%-52s %8.2f ms\n", what, us[int((NR + 1) / 2)] / 1000 }'
}

repeats=21

# measure WHAT COMMAND...
measure() {
    local began i
    for ((i = 0; i < repeats; i++)); do
        began=${EPOCHREALTIME/./}
        "${@:2}" >/dev/null
        echo $((${EPOCHREALTIME/./} - began))
    done | report "$1"
}
