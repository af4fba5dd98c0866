#!/bin/bash
# usage: fleet.sh [latency | rate | catch-up]
# A fleet and its PostgreSQL on this one machine. With no argument, it measures all three.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "$0")/../fleet/lib.sh"

now_us() {
    echo "${EPOCHREALTIME/./}"
}

cpu_ms() {
    awk '{ print ($14 + $15) * 10 }' "/proc/${pid_of[$1]}/stat"
}

peak_mb() {
    awk '/^VmHWM/ { printf "%d", $2 / 1024 }' "/proc/${pid_of[$1]}/status"
}

# watch_lag MEMBER WHAT LAPS MEMBERS    Sets `watcher`.
watch_lag() {
    : >watching
    python3 "$here/../bench/fleet_lag.py" "$top/$1/state/chicane.db" "${@:2}" 2>>watching &
    watcher=$!
    wait_until 60 test -s watching
}

is_here() {
    on "$1" ctl who | grep -qw "$2"
}

measure_latency() {
    local member began_us driver
    for member in east west; do configure $member <<<"$hotlap" && start_member $member; done
    watch_lag west "a lap's finish to another member's board" 100 1
    drive east home --cars 20 --skill 40-100 --laps 5
    wait "$watcher"
    wait "$bot_pid"
    for driver in rogue-{1..21}; do
        drive west home --name "$driver"
        wait_until 60 is_here west "$driver"
        key=$(on west ctl --json who | jq -r '.[0].key')
        began_us=$(now_us)
        on east ctl ban "$key" >/dev/null &
        ! wait "$bot_pid" || fail "the ban did not hold"
        echo $((($(now_us) - began_us) / 1000))
    done >bans
    sort -n bans | awk '{ ms[NR] = $1 } END { printf "a ban to the exit of its driver on another " \
        "member: median %d ms, worst %d ms\n", ms[(NR + 1) / 2], ms[NR] }'
    for member in east west; do stop_member $member; done
}

# measure_rate_from SOURCES LAPS_A_SECOND
# They share the laps, and apply each other's. A daemon applies all.
measure_rate_from() {
    local laps=30000 before_ms source sources=()
    rm -rf follower source-*
    configure follower <<<"$hotlap"
    start_member follower
    for source in $(seq "$1"); do pour "source-$source" 0; done
    watch_lag follower "$2 laps a second offered by $1" $laps "$1"
    before_ms=$(cpu_ms follower)
    for source in $(seq "$1"); do
        pour "source-$source" $((laps / $1)) $(($2 / $1)) &
        sources+=($!)
    done
    wait "$watcher" "${sources[@]}"
    echo "the daemon spent $((($(cpu_ms follower) - before_ms) * 1000 / laps)) us of CPU a lap," \
        "snapshots included, and peaked at $(peak_mb follower) MB"
    stop_member follower
}

measure_rate() {
    measure_rate_from 1 1000
    empty_database
    measure_rate_from 1 1500
    empty_database
    measure_rate_from 2 1000
}

has_laps() {
    (($(on "$1" sql -readonly "select sum(laps) from careers") >= $2))
}

# time_newcomer NAME WHAT LAPS
time_newcomer() {
    local began_us
    configure "$1" <<<"$hotlap"
    began_us=$(now_us)
    chicaned --config "$1.ini" --state-dir "$1/state" --listen 127.0.0.1:0 --http off 2>"$1/daemon.log" &
    pid_of[$1]=$!
    until grep -q ' ready ' "$1/daemon.log"; do kill -0 $! && sleep 0.2; done
    wait_until 3600 has_laps "$1" "$3"
    echo "$2: $((($(now_us) - began_us) / 1000000)) s, $(($(cpu_ms "$1") / 1000)) s of CPU," \
        "peak $(peak_mb "$1") MB;" "$(pg db "select format('snapshot %s MB, log %s MB',
        snapshot_bytes >> 20, (end_bytes - snapshot_end_bytes) >> 20) from chicane_fleet")"
    expect_equal "laps" "$(count_laps "$1")" "$3"
    stop_member "$1"
    rm -r "$1"
}

# The proofs that a server would have kept: of every personal best, and the latest 512 MB of others.
add_proofs() {
    on "$1" sql "create temp table marked as select lap_id, lap_ms < coalesce(min(lap_ms) over (
            partition by driver_id order by lap_id rows between unbounded preceding and 1 preceding),
            1e9) as pinned from laps;
        insert into proofs (lap_id, pinned, bytes) select lap_id, pinned, randomblob(5400) from (
            select * from marked where pinned union all select * from (select * from marked
            where not pinned order by lap_id desc limit 512000000 / 5400) order by lap_id)"
}

# FILLED may name a folder that `time-store fill` has made already.
measure_catch_up() {
    local laps more
    mkdir -p source
    if [[ ${FILLED:-} ]]; then cp -r "$FILLED" source/state; else time-store fill source/state; fi
    add_proofs source
    laps=$(count_laps source)
    pour source 0
    time_newcomer first "an empty member with $laps laps, from a snapshot" "$laps"
    # Once the log has half the snapshot's weight, a new snapshot takes its place.
    pour source 1000
    more=$(pg db "select 1000 * snapshot_bytes / 2 / (end_bytes - snapshot_end_bytes) * 97 / 100 - 1000
        from chicane_fleet")
    pour source "$more"
    time_newcomer second "and with $((more + 1000)) more in the longest log" $((laps + 1000 + more))
}

create_postgres db
parts=("${1:-latency}")
(($#)) || parts+=(rate catch-up)
for part in "${parts[@]}"; do
    "measure_${part/-/_}"
    empty_database
done
echo "load average $(cut -d ' ' -f 1 /proc/loadavg) on $(nproc) processors"
