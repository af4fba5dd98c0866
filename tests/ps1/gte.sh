#!/bin/bash
# Every GTE function equals its portable twin, in both emulators.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

for emulator in pcsxr mednafen; do
    run_program "$emulator" "$built/gte-twins.ps-exe"
    expect_equal "$emulator: rounds" "$(reported rounds)" 10000
    (($(reported interrupts) > 1000)) || fail "$emulator: the run was hardly interrupted"
    expect_equal "$emulator: cases that differ" "$(console_log | grep '^differences .* [1-9]')" ""
    expect_equal "$emulator: cases that agree" "$(console_log | grep -c '^differences .* 0$')" 16
    expect_equal "$emulator: rotations lost" "$(reported rotations_lost)" 0
    expect_equal "$emulator: lost by cross" "$(reported rotations_lost_by_cross)" 1
done
