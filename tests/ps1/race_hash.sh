#!/bin/bash
# A rough 20-car race has the same hash on the console as here.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

expected=$("$built/race-hash" | grep '^race')
! grep ' 0$' <<<"$expected" || fail "the race is too tame to prove much"
for emulator in pcsxr mednafen; do
    run_program "$emulator" "$built/race-hash.ps-exe"
    expect_equal "$emulator" "$(console_log | grep '^race')" "$expected"
done
xargs <<<"${expected//race /}"
