#!/bin/bash
# What the daemon costs once its last driver has left.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
seconds=20

start_daemon --http 127.0.0.1:0
chicane-bot "$server" --room race --seconds 2 >/dev/null
sleep 3
before_ns=$(daemon_cpu_ns)
sleep "$seconds"
awk -v ns=$(($(daemon_cpu_ns) - before_ns)) -v s="$seconds" -v kb="$(daemon_resident_kb)" \
    'BEGIN { printf "idle core_pct=%.4f resident_mb=%.1f\n", ns / s / 1e7, kb * 1.024 / 1000 }'
stop_daemon
