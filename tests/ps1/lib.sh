# shellcheck shell=bash
# Sourced by the console's tests: tests/e2e/lib.sh, and the two emulators. Neither needs a display
# or Sony's BIOS. What the program prints goes to console.log.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/lib.sh"
PATH=$PATH:/usr/games
built=$CHICANE_BUILD/ps1

need_program() {
    command -v "$1" >/dev/null || fail "$1 is missing (Debian: $1)"
}

# start_pcsxr EXE    Sets emulator_pid. Control it with `console`; see emulator/plugin.h.
start_pcsxr() {
    need_program pcsxr
    mkdir -p .pcsxr/plugins
    cp "$built/plugin.so" .pcsxr/plugins/libchicane-plugin.so
    printf '%s\n' 'Bios = HLE' {Gpu,Pad1,Pad2,Sio1}' = libchicane-plugin.so' \
        'Spu = libDFSound.so' 'Cdr = libDFCdrom.so' 'Net = Disabled' \
        "Mcd1 = $work/card1.mcd" "Mcd2 = $work/card2.mcd" "PluginsDir = $work/.pcsxr/plugins" \
        'Cpu = 1' 'PsxAuto = 0' "PsxType = ${PAL:-0}" >.pcsxr/pcsxr.cfg
    : >script
    : >console.log
    [[ ${CHICANE_WINDOW:-} ]] || local -x SDL_AUDIODRIVER=dummy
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
    console_log | tail -n 30 >&2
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
