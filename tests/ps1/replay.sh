#!/bin/bash
# pcsxr forgives unaligned loads and foreign opcodes, and mednafen has no serial port. So an online
# session, of 32 cars on the longest course, is recorded in the one and lived again in the other.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

write_longest_track
start_recording 'tracks = longest.csv' 'sessions = race 1laps' 'cars = 32' 'bots = 31' 'wait = 10s'
start_from_the_back taped
await '^lights 0'
console 'press r3' 'damage 500' 'wait 60' unplug 'wait 80' plug \
    'press triangle' 'wait 30' 'press triangle' 'wait 30' 'press triangle' 'wait 30' \
    'hold select' 'wait 10' 'hold l2' 'wait 10' 'press start' 'press up' 'press up' 'press cross' 'wait 30'
replay_recording

journal='^(screen|link|lights|contact|track) '
expect_equal "the replay" "$(console_log | grep -E "$journal")" "$(grep -E "$journal" recorded.log)"
expect_equal "exceptions" "$(grep -i exception console.log)" ""
expect_equal "cars" "$(link_figure cars)" 32
(($(link_figure corrections) > 0)) || console_fail "there was no rollback"
(($(reported stack_bytes) < 32768)) || fail "over half the stack was used"
echo "32 cars on 30 km: $(reported stack_bytes) bytes of stack"
