# shellcheck shell=bash
# Sourced by the console's tests: tests/e2e/lib.sh, and the two emulators. Neither needs a display
# or Sony's BIOS. What the program prints goes to console.log.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"
PATH=$PATH:/usr/games
built=$CHICANE_BUILD/ps1
cross=${PS1_CROSS:-mipsel-linux-gnu-}

need_program() {
    command -v "$1" >/dev/null || fail "$1 is missing (Debian: $1)"
}

# start_pcsxr EXE    Sets emulator_pid. Control it with `console`; see emulator/plugin.h.
start_pcsxr() {
    need_program pcsxr
    [[ -f $1 ]] || fail "$1 has not been built"
    mkdir -p .pcsxr/plugins
    cp "$built/plugin.so" .pcsxr/plugins/libchicane-plugin.so
    printf '%s\n' 'Bios = HLE' {Gpu,Pad1,Pad2,Sio1}' = libchicane-plugin.so' \
        'Spu = libDFSound.so' 'Cdr = libDFCdrom.so' 'Net = Disabled' \
        "Mcd1 = $work/card1.mcd" "Mcd2 = $work/card2.mcd" "PluginsDir = $work/.pcsxr/plugins" \
        'Cpu = 1' 'PsxAuto = 0' "PsxType = ${PAL:-0}" >.pcsxr/pcsxr.cfg
    : >script
    : >console.log
    [[ ${CHICANE_WINDOW:-} ]] || local -x SDL_AUDIODRIVER=dummy
    # shellcheck disable=SC2016 # stdbuf has set LD_PRELOAD by the time that this expands.
    CHICANE_SCRIPT=$work/script stdbuf -oL bash -c 'LD_PRELOAD=$LD_PRELOAD:$0 exec "$@"' \
        "$work/.pcsxr/plugins/libchicane-plugin.so" pcsxr -nogui -psxout "$1" >>console.log 2>&1 &
    emulator_pid=$!
}

# start_mednafen EXE [OPTION...]    Sets emulator_pid. It has no serial port, and runs flat out.
start_mednafen() {
    need_program mednafen
    cp "$1" program.exe
    shift
    : >console.log
    MEDNAFEN_HOME=$work/mednafen SDL_VIDEODRIVER=dummy stdbuf -oL mednafen -sound 0 -nothrottle 1 \
        -video.driver softfb -psx.xscale 1 -psx.yscale 1 -psx.bios_sanity 0 \
        -psx.bios_na "$built/stub-rom.bin" -psx.bios_eu "$built/stub-rom.bin" \
        -psx.region_autodetect 0 -psx.region_default na -psx.dbg_level 2 "$@" program.exe \
        >>console.log 2>&1 &
    emulator_pid=$!
}

stop_emulator() {
    kill -KILL "$emulator_pid" 2>/dev/null || true
    wait "$emulator_pid" 2>/dev/null || true
}

# console COMMAND...    Queues commands for pcsxr's pad and cable; see emulator/script.c.
console() {
    printf '%s\n' "$@" >>script
}

# pcsxr puts " * " before the program's own lines.
console_log() {
    sed 's/^ \* //' console.log
}

console_fail() {
    console_log | grep -Ev '^(tape|samples|frame) ' | tail -n 30 >&2
    if [[ -f bridge.log ]]; then tail -n 10 bridge.log >&2; fi
    fail "$@"
}

# await PATTERN [COUNT]    Waits until that many lines of the log match, and fails at an exception.
await() {
    local deadline=$((SECONDS + ${AWAIT_SECONDS:-180}))
    until (($(console_log | grep -cE "$1") >= ${2:-1})); do
        ! grep -qi exception console.log || console_fail "the console raised an exception"
        kill -0 "$emulator_pid" 2>/dev/null || console_fail "the emulator ended before /$1/"
        ((SECONDS < deadline)) || console_fail "gave up waiting for /$1/"
        sleep 0.2
    done
}

# run_program EMULATOR EXE    Runs a test program to its end.
run_program() {
    "start_$1" "$2"
    await '^end$'
    stop_emulator
}

# reported NAME    The value that the program last printed after NAME.
reported() {
    console_log | sed -n "s/^$1 //p" | tail -n 1
}

# Connects the cable of the next pcsxr, which then runs in real time.
plug_cable() {
    export CHICANE_CABLE=$work/cable
    rm -f "$CHICANE_CABLE" # An earlier link may lead to a terminal that is now another's.
}

# start_bridge [OPTION...]    Joins the cable (or DEVICE) to $server as "red". Sets bridge_pid.
# shellcheck disable=SC2120 # Not every caller has options for it.
start_bridge() {
    wait_until 60 test -e "$CHICANE_CABLE"
    chicane-bridge "${DEVICE:-$CHICANE_CABLE}" "$server" --name red "$@" 2>>bridge.log &
    bridge_pid=$!
}

stop_bridge() {
    kill "$bridge_pid"
    wait "$bridge_pid" || console_fail "the bridge exited with status $?"
}

# await_next PATTERN COMMAND...    Runs the command, then waits for one more line that matches.
await_next() {
    local pattern=$1 seen
    shift
    seen=$(console_log | grep -cE "$pattern" || true)
    "$@"
    await "$pattern" $((seen + 1))
}

# go SCREEN BUTTON...    Presses each in turn, and waits for that screen.
go() {
    local screen=$1
    shift
    await_next "^screen $screen\$" console "${@/#/press }"
}

# From a cold start, back to the first screen.
engage_autopilot() {
    await '^screen Home$'
    go Options up cross
    go Home cross circle
}

# From the list of rooms.
join_first_room() {
    go Garage cross
    go Driving cross
}

# start_from_the_back ROOM    Puts the room's 19 bots ahead on its next grid.
start_from_the_back() {
    ctl grid "$1" 'robot '{2..20} >/dev/null
}

# write_track FILE RADIUS_M WAVES WAVE_M    A circle whose edge waves, with a point about every 5 m.
write_track() {
    awk -v radius="$2" -v waves="$3" -v wave="$4" 'BEGIN {
        print "# x_m,y_m,w_tr_right_m,w_tr_left_m"
        points = int(radius * 1.25)
        for (i = 0; i < points; i++) {
            angle = 6.283185307 * i / points
            reach = radius + wave * cos(waves * angle)
            printf "%.3f,%.3f,7,7\n", reach * sin(angle), reach * cos(angle)
        }
    }' >"$1"
}

write_longest_track() {
    write_track longest.csv 3850 140 28
    ctl --json track check longest.csv | grep -Eq '"length_m": *29[0-9]{3}' ||
        fail "longest.csv is not just under 30 km"
}

# link_figure NAME    From the line that the game prints each second while it is online.
link_figure() {
    console_log | sed -n "s/^link.* $1 \([0-9]*\).*/\1/p" | tail -n 1
}

# start_recording SETTING...    The pilot joins the room "taped" in pcsxr; see console/tape.c.
start_recording() {
    printf '%s\n' '[room taped]' "$@" >chicane.ini
    start_daemon --config chicane.ini
    plug_cable
    start_pcsxr "$built/tape.ps-exe"
    start_bridge --baud 115200
    engage_autopilot
    go Rooms cross
    join_first_room
}

# Ends the recording, leaves its log in recorded.log, and runs it again in mednafen.
replay_recording() {
    console 'hold r2'
    await '^end$'
    stop_bridge
    stop_emulator
    stop_daemon
    console_log >recorded.log
    # The file's image starts one sector in, and is loaded at 0x10000.
    local offset
    offset=$((0x$("${cross}nm" "$built/tape.elf" | sed -n 's/.*\(......\) D tape$/\1/p') - 0xf800))
    cp "$built/tape.ps-exe" replay.ps-exe
    { echo 01 && sed -n 's/^tape //p' recorded.log; } | basenc -d --base16 |
        dd of=replay.ps-exe bs=4096 oflag=seek_bytes seek=$offset conv=notrunc status=none
    run_program mednafen replay.ps-exe
}
