# shellcheck shell=bash
# For benchmarks that measure the real daemon from outside.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"

# On-CPU time of all the daemon's threads, user and kernel.
daemon_cpu_ns() {
    cat /proc/"$daemon_pid"/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

# report WHAT < MICROSECONDS    Prints their median.
report() {
    sort -n | awk -v what="$1" '{ us[NR] = $1 }
        END { printf "%-52s %8.2f ms\n", what, us[int((NR + 1) / 2)] / 1000 }'
}

repeats=21

# measure WHAT COMMAND...    The median wait, and the mean CPU time, which other load barely moves.
measure() {
    local began i TIMEFORMAT='%3U %3S'
    { time for ((i = 0; i < repeats; i++)); do
        began=${EPOCHREALTIME/./}
        "${@:2}" >/dev/null 2>&3
        echo $((${EPOCHREALTIME/./} - began))
    done >"$work/waits"; } 3>&2 2>"$work/cpu"
    awk -v waited="$(report "$1" <"$work/waits")" -v repeats="$repeats" \
        '{ printf "%s %8.1f ms CPU\n", waited, ($1 + $2) * 1000 / repeats }' "$work/cpu"
}

# measure_path PATH [CURL_OPTION...]
# On one connection: the daemon's CPU time for each request, and the median time that curl waits.
measure_path() {
    local requests=("${@:2}") before_ns i
    for ((i = 0; i < repeats; i++)); do requests+=(-o /dev/null "$web$1"); done
    before_ns=$(daemon_cpu_ns)
    curl -fsS --fail-early --noproxy '*' -w '%{time_total} %{size_download}\n' "${requests[@]}" >waits
    sort -n waits | awk -v path="$1" -v ns=$(($(daemon_cpu_ns) - before_ns)) '
        { waited[NR] = $1; bytes = $2 }
        END { printf "%-52.52s %7.2f ms CPU %7.2f ms waited %7.1f kB\n", path, ns / NR / 1e6,
              waited[(NR + 1) / 2] * 1000, bytes / 1000 }'
}

# run_case NAME COMMAND...    Shows the command's line of FIGURE=VALUE, and keeps it for median_of.
run_case() {
    "${@:2}" | tee -a "$work/$1.case" | sed "s/^/$1: /"
}

# median_of NAME FIGURE
median_of() {
    tr ' ' '\n' <"$work/$1.case" | sed -n "s/^$2=//p" | sort -n |
        awk '{ all[NR] = $1 } END { print NR ? (all[int((NR + 1) / 2)] + all[int(NR / 2) + 1]) / 2 : "-" }'
}

# cpu_ratio NAME OTHER
cpu_ratio() {
    awk -v a="$(median_of "$1" cpu_us_per_car_s)" -v b="$(median_of "$2" cpu_us_per_car_s)" \
        'BEGIN { printf "%.2f", a / b }'
}
