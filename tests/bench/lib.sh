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
