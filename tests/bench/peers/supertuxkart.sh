#!/bin/bash
# usage: supertuxkart.sh CARS SECONDS
# What Debian's SuperTuxKart server costs in a race, with a headless client for each car.
# compare.sh runs it.
# shellcheck source=tests/bench/lib.sh
source "$(dirname "$0")/../lib.sh"
cars=$1 seconds=$2 port=2759 track=hacienda data=/usr/share/games/supertuxkart/data
[[ $(ip -o link | wc -l) == 1 ]] ||
    fail "run SuperTuxKart only in a network namespace that has nothing but loopback"

# The server draws a random track, so it is shown a data folder with only one to race on.
mkdir -p data/tracks
for entry in "$data"/*; do [[ $entry == */tracks ]] || ln -s "$entry" data/; done
for folder in "$data"/tracks/*; do
    if [[ $folder == */"$track" ]] || grep -Eq '(internal|arena|soccer) *= *"Y"' "$folder/track.xml"; then
        ln -s "$folder" data/tracks/
    fi
done

cat >server.xml <<END
<?xml version="1.0"?>
<server-config version="6">
  <wan-server value="false"/> <firewalled-server value="false"/> <ipv6-connection value="false"/>
  <validating-player value="false"/> <sql-management value="false"/> <ai-handling value="false"/>
  <server-port value="$port"/> <server-mode value="3"/> <server-difficulty value="2"/>
  <server-max-players value="$cars"/> <min-start-game-players value="$cars"/>
  <owner-less value="true"/> <start-game-counter value="1"/>
  <track-voting value="false"/> <voting-timeout value="1"/> <official-tracks-threshold value="0"/>
  <max-ping value="300"/> <jitter-tolerance value="100"/>
</server-config>
END

# start NAME NICENESS OPTION...    One process, with its own home and the internet turned off.
start() {
    local home=$work/$1
    local config=$home/supertuxkart/config-0.10
    mkdir -p "$config"
    echo '<?xml version="1.0"?><stkconfig version="8"><enable_internet value="2"/></stkconfig>' \
        >"$config/config.xml"
    # Without a player's profile, a headless client crashes as it connects.
    echo '<?xml version="1.0"?><players version="1"><current player="P"/>
        <player name="P" guest="false" use-frequency="1" unique-id="1"/></players>' >"$config/players.xml"
    HOME=$home XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home XDG_CACHE_HOME=$home \
        SUPERTUXKART_DATADIR=$work nice -n "$2" stdbuf -oL \
        /usr/games/supertuxkart --no-graphics --no-sound "${@:3}" >"$1.log" 2>&1 </dev/null &
}

start daemon 0 --server-config="$work/server.xml" --lan-server=bench --seed=1
daemon_pid=$!
wait_until 60 grep -q 'Listening has been started' daemon.log
# The game ends a race with no person in it, so one car is an ordinary client left on the grid.
start client1 10 --connect-now=127.0.0.1:$port --auto-connect
for ((car = 2; car <= cars; car++)); do
    start "client$car" 10 --connect-now=127.0.0.1:$port --network-ai=1 --network-ai-freq=10 --seed=$car
done
wait_until 180 grep -q 'Max ping from peers' daemon.log # Every client has loaded the track.
sleep 7

tcpdump -i lo -p -s 96 -B 16384 -w - "udp port $port" >race.pcap 2>tcpdump.log &
capture_pid=$!
wait_until 30 grep -q listening tcpdump.log
began_s=$EPOCHREALTIME began_ns=$(daemon_cpu_ns)
sleep "$seconds"
ended_s=$EPOCHREALTIME used_ns=$(($(daemon_cpu_ns) - began_ns)) resident_kb=$(daemon_resident_kb)
sleep 1.1 # The capture's buffer drains.
kill -TERM "$capture_pid"
wait "$capture_pid"
grep -q '^0 packets dropped by kernel' tcpdump.log || fail "the capture lost packets"
! grep -qE 'disconnected|considered finished' daemon.log || fail "the race did not last"

# Clients that have enough CPU send 12 datagrams a second.
tcpdump -nqtt -r - <race.pcap 2>/dev/null | awk -v cars="$cars" -v from="$began_s" -v to="$ended_s" \
    -v ns="$used_ns" -v kb="$resident_kb" -v server="127.0.0.1.$port" '
    $1 >= from && $1 <= to { down = $3 == server; bytes[down] += $NF; count[down]++ }
    END { car_s = (to - from) * cars
          printf "cars=%d cpu_us_per_car_s=%.0f resident_mb=%.1f", cars, ns / 1e3 / car_s, kb * 1.024 / 1000
          printf " down_b_s=%.0f up_b_s=%.0f", bytes[1] / car_s, bytes[0] / car_s
          printf " out_hz=%.0f in_hz=%.0f\n", count[1] / car_s, count[0] / car_s }'
