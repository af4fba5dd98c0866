#!/bin/bash
# With no cable: the screen that says so, and practice with each kind of pad, in NTSC and PAL.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

# The emulator runs flat out, so each step is one script that ends by marking the log.
run() {
    await_next '^done' console "$@" 'say done'
}

# The car's lines from the last step.
figures() {
    console_log | tac | awk '/^done/ && ++marks == 2 { exit } marks && /^car /' |
        sed "s/.* $1 \([0-9]*\).*/\1/"
}

# expect_figure NAME LEAST MOST
expect_figure() {
    local value
    value=$(figures "$1" | sed -n 1p)
    ((value >= $2 && value <= $3)) || console_fail "$1 is $value, not $2 to $3"
}

# try_pad "TYPE AXES" [BUTTON...]    Starts the race again, and holds these until the car is moving.
try_pad() {
    run 'pad 4' 'press start' 'press down' 'press cross' 'wait 440' "pad $1" "hold ${*:2}" 'wait 125'
}

start_pcsxr "$built/chicane.ps-exe"
await '^screen Home$'
go 'No cable' cross
go Practice triangle
go Driving cross

try_pad 4 cross left
expect_figure throttle 100 255
expect_figure left 50 511
expect_figure m_s 3 50

# The right stick half forward and the left stick well to the right.
try_pad '7 128 54 240 128'
expect_figure throttle 120 135
expect_figure right 50 511

# A worn stick at rest steers nowhere.
try_pad '7 128 0 140 128'
expect_figure right 0 0

# A neGcon twisted left, with button I a quarter down.
try_pad '2 30 64 0 0'
expect_figure throttle 64 64
expect_figure left 50 511

# Each built-in circuit fits the memory kept for practice.
console 'pad 4'
for _ in 1 2 3; do
    go Home start up cross
    go Practice down cross
    go Driving down right up cross
done
await '^circuit' 8
expect_equal "circuits" "$(console_log | grep '^circuit' | sort -u | wc -l)" 4
stop_emulator

# The lap clock keeps to seconds whatever the television: 600 frames are 10 s, or 12 s in PAL.
for standard in 0:60:240 1:50:256; do
    IFS=: read -r PAL hertz rows <<<"$standard"
    start_pcsxr "$built/chicane.ps-exe"
    await '^screen Home$'
    go Options up cross
    if ((PAL)); then console 'press up' 'press cross'; fi
    go Home circle
    go Practice down cross
    console 'press cross' 'wait 600' 'say done' 'wait 600' "shot $work/picture.ppm" 'say done'
    await '^done' 2
    expect_equal "picture" "$(sed -n 2p picture.ppm)" "320 $rows"
    # Lines come a little over a second apart.
    seconds=$((600 / hertz))
    lines=$(figures lap_ms | wc -l)
    span_ms=$(($(figures lap_ms | sed -n 1p) - $(figures lap_ms | tail -n 1)))
    ((lines >= seconds - 1 && lines <= seconds)) || console_fail "$lines s in 600 frames at $hertz Hz"
    ((span_ms / (lines - 1) >= 990 && span_ms / (lines - 1) <= 1040)) ||
        console_fail "the lap clock ran $span_ms ms in $((lines - 1)) s"
    stop_emulator
done
