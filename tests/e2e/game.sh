#!/bin/bash
# Real key presses take the game from its first menu into a race, while a second copy's autopilot
# gets on the board; then that lap is replayed.

# The menu of servers broadcasts a query, so all of this happens on a network of its own.
if [[ ${CHICANE_OWN_NETWORK:-} != yes ]]; then
    for flags in -n -rn; do
        if unshare "$flags" ip link set lo up 2>/dev/null; then
            CHICANE_OWN_NETWORK=yes exec unshare "$flags" bash "$0"
        fi
    done
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
[[ -x $CHICANE_BUILD/chicane ]] || skip "the game and its tests are not built (Debian: libsdl2-dev)"
[[ ${CHICANE_OWN_NETWORK:-} == yes ]] || skip "needs network namespaces"
for tool in Xvfb xdotool curl; do command -v "$tool" >/dev/null || skip "no $tool"; done
ip link set lo up

Xvfb -displayfd 3 -nolisten tcp -nolisten unix -screen 0 480x360x24 3>display 2>/dev/null &
wait_until 60 test -s display
DISPLAY=:$(<display)
# Plain copying keeps the system's graphics driver, and its leaks, out of the test.
export DISPLAY SDL_VIDEODRIVER=x11 SDL_AUDIODRIVER=dummy SDL_RENDER_DRIVER=software \
    SDL_FRAMEBUFFER_ACCELERATION=0 DBUS_SESSION_BUS_ADDRESS=disabled: XMODIFIERS=@im=none
# So does leaving the game no OpenGL to find. test-game tries that renderer.
export SDL_OPENGL_LIBRARY=/nonexistent

awk 'BEGIN { for (i = 0; i < 40; i++) print 36 * sin(i * 0.15708) "," 36 * cos(i * 0.15708) }' >ring.csv
start_daemon --track ring.csv --http 127.0.0.1:0

has_rows() {
    [[ $(sql "select count(*) from $1") -gt 0 ]]
}

# Metres a second, as the server has it.
red_speed_is() {
    curl -fsS "$web/api/live?room=hotlap" | tr -d ' \n' | grep -Eq "\"driver\":\"red\"[^}]*\"speed_m_s\":$1[.,]"
}

enter_until_joined() {
    grep -q 'red joined' daemon.log && return
    xdotool key Return sleep 0.3
    return 1
}

SDL_VIDEODRIVER=dummy chicane "$server" --name blue --autopilot --size 320x240 --screenshot pilot.bmp >pilot.log &
pilot=$!
chicane --name red &
player=$!
timeout 60 xdotool search --sync --onlyvisible --name '^Chicane$' windowfocus --sync mousemove 470 350
xdotool key Return type "$server"
wait_until 90 enter_until_joined
wait_until 60 red_speed_is 0
xdotool keydown Up
wait_until 60 red_speed_is '([5-9]|[1-9][0-9])'
xdotool keyup Up key Escape Up Return
wait "$player" || fail "Quit in the menu gave status $?"
grep -qF "server = $server" .local/share/chicane/game.ini || fail "the server was not remembered"

# An enrolled name is refused, and its code is typed on that screen: first with a slip.
code=$(ctl --json enrol navy | jq -r '.[0].code')
chicane "$server" --name navy 2>navy.log &
player=$!
timeout 60 xdotool search --sync --onlyvisible --name '^Chicane$' windowfocus --sync
wait_until 60 grep -q 'the name navy' navy.log
xdotool key Down type "${code}x"
xdotool key Return
wait_until 60 grep -q 'code is wrong' navy.log
xdotool key BackSpace Return
wait_until 60 grep -q 'navy joined' daemon.log
kill -TERM "$player"
wait "$player" || fail "the enrolled driver's game gave status $?"

wait_until 120 has_rows "leaderboard where driver = 'blue' and autopilot"
wait_until 30 grep -q 'saved, rank' pilot.log
chicane-bot "$server" --name fan --spectate --cars 2 --laps 1 --seconds 60 --json >fans.json
expect_equal "spectators, their ticks and laps, and whom they saw" \
    "$(jq -c '[.cars, .ticks, .laps, .laps_seen[0].driver]' fans.json)" '[2,0,[],"blue"]'
kill -TERM "$pilot"
wait "$pilot" || fail "the autopilot's game gave status $?"
expect_equal "screenshot" "$(head -c 2 pilot.bmp)" BM
ctl --json verify --all | grep -Eq '"failed": ?0' || fail "a lap did not verify"
lap=$(sql "select lap_id from leaderboard where driver = 'blue'")
ctl verify "$lap" >/dev/null

export SDL_VIDEODRIVER=dummy
ctl lap export "$lap" lap.chicane >/dev/null
chicane --replay lap.chicane --size 320x240 --seconds 0.5 --screenshot replay.bmp
[[ -s replay.bmp ]] || fail "the replay gave no picture"
LC_ALL=C sed 's/blue/glue/' lap.chicane >altered.chicane
expect_refusal 'changed after it was exported' chicane --replay altered.chicane --seconds 1
expect_refusal 'cannot play ring.csv' chicane --replay ring.csv
expect_refusal 'room' chicane "$server" --room nowhere --size 320x240 --seconds 50
expect_refusal 'built-in circuits are.*you also have ring' chicane --track nowhere

# Offline: the circuit that was just raced, a track file through chicanectl, and a file without it.
offline() {
    "$@" --size 320x240 --seconds 0.1
}
offline chicane --track RING
awk -F, '{ print $1 * 2 "," $2 }' ring.csv >Oval.csv
offline chicane --track Oval.csv
offline chicane --track oval
echo 'not a track' >notes.csv
if offline chicane --track notes.csv 2>refusal; then fail "raced on a file that is no track"; fi
grep -q '^chicanectl: .*notes.csv' refusal || fail "the importer's cause was lost: $(<refusal)"
mkdir alone
cp "$CHICANE_BUILD/chicane" alone/
offline env PATH=/nonexistent alone/chicane --track ring.csv
cp ring.csv league.csv
expect_refusal 'needs chicanectl.*track export' env PATH=/nonexistent alone/chicane --track league.csv
ctl track export league.csv >/dev/null
offline env PATH=/nonexistent alone/chicane --track league.csv

# A claimed name is refused on another machine until its key is carried there.
chicane --name blue --export-key blue.key >/dev/null
export XDG_DATA_HOME=$work/elsewhere
expect_refusal 'name' chicane "$server" --name blue --size 320x240 --seconds 50
chicane --name blue --import-key blue.key >/dev/null
chicane "$server" --name blue --size 320x240 &
joined_twice() {
    [[ $(grep -c 'blue \(re\)\?joined' daemon.log) -eq 2 ]]
}
wait_until 60 joined_twice
stop_daemon

# A changed key is one line, even where the sound library has plenty to say, and can be accepted.
rm "$state/server.key"
start_daemon --track ring.csv --listen "$server"
SDL_AUDIODRIVER=alsa expect_refusal 'key has changed.*--accept-new-key' \
    chicane "$server" --name green --size 320x240 --seconds 50
chicane "$server" --name green --size 320x240 --accept-new-key &
wait_until 60 grep -q 'green joined' daemon.log
stop_daemon
