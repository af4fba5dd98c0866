#!/bin/bash
# Under Wine: the installer installs, a link opens the game, its lap verifies, and settings, keys,
# LAN discovery and the DLL work. Discovery broadcasts, so this runs on a network of its own.
if [[ ${CHICANE_OWN_NETWORK:-} != yes ]] && unshare -n true 2>/dev/null; then
    CHICANE_OWN_NETWORK=yes exec unshare -n bash "$0"
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
[[ ${CHICANE_OWN_NETWORK:-} == yes ]] || skip "needs network namespaces"
for tool in wine Xvfb xdotool; do command -v "$tool" >/dev/null || skip "no $tool"; done
# shellcheck source=tests/windows/wine.sh
source "$CHICANE_SOURCE/tests/windows/wine.sh"
trap 'stop_wine; end_test' EXIT
# shellcheck source=tests/e2e/lan-lib.sh
source "$CHICANE_SOURCE/tests/e2e/lan-lib.sh"

write_ring ring.csv
printf '%s\n' '[server]' 'name = far' '[room first]' 'tracks = ring.csv' '[room Côte d Azur]' \
    'tracks = ring.csv' >far.ini
DAEMON_PREFIX=${there[*]} start_daemon --config far.ini --listen 0.0.0.0:7450

Xvfb -displayfd 3 -nolisten tcp -nolisten unix -screen 0 1280x720x24 3>display 2>/dev/null &
wait_until 60 test -s display
DISPLAY=:$(<display)
export DISPLAY SDL_AUDIODRIVER=dummy LC_ALL=C.UTF-8
start_wine
wine "$CHICANE_BUILD/windows/chicane-setup.exe" /S
installed="$WINEPREFIX/drive_c/Program Files/Chicane"
data=$WINEPREFIX/drive_c/users/$(id -un)/AppData/Roaming/chicane
for file in chicane.exe chicane-bot.exe notices.txt chicane-sdk/libchicane-1.dll; do
    cmp "$CHICANE_BUILD/windows/$file" "$installed/$file" || fail "$file was not installed"
done
game=(wine "$installed/chicane.exe" --size 320x240)

has_lap() { [[ $(sql "select count(*) from leaderboard where driver = '$1'") -gt 0 ]]; }
quit_game() {
    timeout 60 xdotool search --sync --onlyvisible --name '^Chicane$' >/dev/null
    wine taskkill /im chicane.exe >/dev/null
    wait "$1" || fail "the game gave status $?"
}

# Windows takes any file called con for its console.
wine "$installed/chicane-bot.exe" 192.0.2.2 --name con --laps 1 --quiet &
bot=$!
"${game[@]}" 192.0.2.2 --name Žofie --autopilot >game.log &
player=$!
wait_until 180 has_lap Žofie
quit_game "$player"
wait "$bot" || fail "the bot gave status $?"
has_lap con || fail "the bot set no lap"
ctl --json verify --all | jq -e '.failed == 0' >/dev/null || fail "a lap did not verify"
grep -qx 'server = 192.0.2.2' "$data/game.ini" || fail "the settings were not saved"

wine start /wait 'chicane://192.0.2.2:7450/C%C3%B4te%20d%20Azur/' &
player=$!
wait_until 120 grep -q 'Žofie.*joined.*Côte d Azur' daemon.log
quit_game "$player"
grep -qx 'server = 192.0.2.2:7450' "$data/game.ini" || fail "the settings were not saved again"

# A quotation mark cannot turn part of a link into options. With no console, a box says so.
wine start /wait 'chicane://192.0.2.2/a" --export-key "stolen.key' &
player=$!
box=$(timeout 60 xdotool search --sync --onlyvisible --name '^Chicane$') || fail "no box appeared"
xdotool windowfocus --sync "$box" key Return
wait "$player" && fail "a link with options in it was taken"
[[ -z $(find "$work" -name stolen.key) ]] || fail "a link exported the key"

# A key goes from Windows to Linux, and another takes its place without losing it.
"${game[@]}" --export-key ключ.key >/dev/null
chicane --name Žofie --import-key ключ.key >/dev/null
chicane-bot 192.0.2.2 --name Žofie --seconds 2 --quiet || fail "the exported key was refused"
printf '%064d\r\n' 1 >other.key
"${game[@]}" --import-key other.key >/dev/null
cmp ключ.key "$data"/drivers/*ofie.key.1.old || fail "the old key was lost"
expect_refusal 'already holds another key' "${game[@]}" --export-key ключ.key

sdk=$installed/chicane-sdk
x86_64-w64-mingw32-gcc -I"$sdk/include" -o finder.exe "$CHICANE_SOURCE/tests/e2e/finder.c" \
    -L"$sdk" -lchicane
cp "$sdk/libchicane-1.dll" .
expect_equal "servers found" "$(wine finder.exe 7450 | tr -d '\r')" \
    "192.0.2.2:7450 far 2 first compatible"

wine "$installed/uninstall.exe" /S
wait_until 60 test ! -e "$installed"
is_unregistered() { ! wine reg query 'HKLM\Software\Classes\chicane'; }
wait_until 60 is_unregistered
[[ -f $data/game.ini ]] || fail "uninstalling took the driver's files"
stop_daemon
