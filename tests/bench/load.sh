#!/bin/bash
# usage: load.sh CARS SECONDS [TRACK]
# What the daemon costs with real bots, each on its own socket, racing in rooms of 20 with contact
# and storing laps. RECEIVE_BUFFER=212992 caps each socket as a stock kernel does.
# RULES=on races under every rule of strategy. ROUND_TRIP_MS delays up to 128 cars' datagrams.
# BOT names another chicane-bot, such as an older release's.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/lib.sh"
cars=$1 seconds=$2 track=${3:-club}

cat >chicane.ini <<END
[server]
max_clients = $((cars > 4096 ? cars : 4096))
${RECEIVE_BUFFER:+receive_buffer = $RECEIVE_BUFFER}
[room race]
tracks = $track
sessions = race 200laps
cars = 20
copies = $(((cars + 19) / 20))
contact = on
wait = 3s
${RULES:+$(printf '%s\n' 'slipstream = on' 'tyre_wear = 20x' 'fuel = 20x' 'damage = on' 'pit_stops = 1')}
END
run_daemon_unprivileged
start_daemon --config chicane.ini
empty_kb=$(daemon_resident_kb)
if [[ ${ROUND_TRIP_MS:-} ]]; then
    test-relay "${server##*:}" $((ROUND_TRIP_MS / 2)) 0 0 >relay.out &
    wait_until 10 test -s relay.out
    server=127.0.0.1:$(<relay.out)
fi
warm_s=$((cars / 150 + 12))
"${BOT:-chicane-bot}" "$server" --cars "$cars" --seconds $((warm_s + seconds + 2)) --json >bots.json &
bots_pid=$!
sleep "$warm_s"

sample() {
    echo "{\"ns\": $(date +%s%N), \"cpu_ns\": $(daemon_cpu_ns), \"kb\": $(daemon_resident_kb)}"
}
ctl --json status >before.json
sample >>before.json
sleep "$seconds"
sample >after.json
ctl --json status >>after.json
wait "$bots_pid" || true
stop_daemon

jq -nr --arg track "$(basename "$track")" --argjson empty_kb "$empty_kb" --slurpfile bots bots.json \
    --slurpfile before before.json --slurpfile after after.json '
    ($before | add) as $a | ($after | add) as $b | def gain(f): ($b | f) - ($a | f);
    (gain(.ns) / 1e9 * $b.clients) as $car_s | def tenths: . * 10 | round / 10;
    { track: $track, cars: $b.clients,
      cpu_us_per_car_s: (gain(.cpu_ns) / 1e3 / $car_s | round),
      core_pct: (gain(.cpu_ns) / gain(.ns) * 100 | tenths),
      resident_mb: ($b.kb * 1.024 / 1000 | tenths),
      kb_per_car: (($b.kb - $empty_kb) * 1.024 / $b.clients | round),
      down_b_s: (gain(.sent_bytes) / $car_s | round), up_b_s: (gain(.received_bytes) / $car_s | round),
      out_hz: (gain(.datagrams_out) / $car_s | tenths), in_hz: (gain(.datagrams_in) / $car_s | tenths),
      missed_ticks: gain(.missed_ticks), overflowed: $b.overflowed,
      late_pct: (gain(.late_controls) / gain(.controls) * 1e4 | round / 100),
      laps_saved: gain(.laps_saved), refused: $b.refusals, disconnects: $bots[0].disconnects,
      speed_m_s: ($bots[0].mean_speed_m_s | tenths) }
    | to_entries | map("\(.key)=\(.value)") | join(" ")'
