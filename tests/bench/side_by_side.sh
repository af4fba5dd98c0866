# shellcheck shell=bash
# Runs several daemons at once and measures them over the same seconds, so that whatever else the
# machine is doing weighs on them alike.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

cases=()
declare -A case_pid case_web case_clients cpu_us_s

# open_case NAME CLIENTS    Starts a daemon that will have so many. Its room `race` has copies of 20.
open_case() {
    state=$work/$1
    cat >"$1.ini" <<END
[room race]
tracks = club
sessions = race 200laps
cars = 20
copies = 100
spectators = 1000
wait = 3s
END
    start_daemon --config "$1.ini" --http 127.0.0.1:0
    mv "$work/daemon.log" "$1.log"
    cases+=("$1")
    case_pid[$1]=$daemon_pid case_web[$1]=$web case_clients[$1]=$2
}

# case_figures NAME    A line for each figure: its name and its value.
case_figures() {
    curl -fsS --noproxy '*' "${case_web[$1]}/metrics" | sed -nE 's/^chicane_//; T; s/_total / /; p'
    echo "ns $(date +%s%N)"
    echo "cpu_ns $(daemon_pid=${case_pid[$1]} daemon_cpu_ns)"
}

# case_has NAME FIGURE VALUE
case_has() {
    [[ $(case_figures "$1" | sed -n "s/^$2 //p") == "$3" ]] || { sleep 1 && false; }
}

# measure_cases SECONDS    Prints a line for each, and sets cpu_us_s.
measure_cases() {
    local name line
    for name in "${cases[@]}"; do wait_until 300 case_has "$name" clients "${case_clients[$name]}"; done
    sleep 10 # The races start.
    for name in "${cases[@]}"; do case_figures "$name" >"$name.before"; done
    sleep "$1"
    for name in "${cases[@]}"; do case_figures "$name" >"$name.after"; done
    printf '%-12s %8s %12s %7s %7s %9s %7s %13s\n' '' clients 'us/client-s' in/s out/s 'down B/s' \
        'late %' 'missed ticks'
    for name in "${cases[@]}"; do
        line=$(awk -v name="$name" 'FNR == NR { was[$1] = $2; next } { now[$1] = $2; gain[$1] = $2 - was[$1] }
            END { s = gain["ns"] / 1e9; each = s * now["clients"]
                  printf "%.0f %-12s %8d %12.0f %7.1f %7.1f %9.0f %7.2f %13d", gain["cpu_ns"] / 1e3 / s,
                      name, now["clients"], gain["cpu_ns"] / 1e3 / each, gain["datagrams_in"] / each,
                      gain["datagrams_out"] / each, gain["sent_bytes"] / each,
                      100 * gain["late_controls"] / gain["controls"], gain["missed_ticks"] }' \
            "$name.before" "$name.after")
        # shellcheck disable=SC2034 # For the benchmark that sources this.
        cpu_us_s[$name]=${line%% *}
        echo "${line#* }"
        grep -qx "clients ${case_clients[$name]}" "$name.after" || fail "$name lost clients"
    done
}

# say_ratio WHAT NUMERATOR DENOMINATOR
say_ratio() {
    awk -v what="$1" -v a="$2" -v b="$3" 'BEGIN { printf "%s: %.2f\n", what, a / b }'
}
