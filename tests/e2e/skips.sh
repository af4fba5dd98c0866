#!/bin/bash
# A test that cannot run says so, and in CI it fails.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

status_of() {
    "$@" >said 2>&1 && echo 0 || echo $?
}

without_data=(env CHICANE_DATA=absent CK_RUN_SUITE=codecs)
expect_equal "a program without its data" "$(status_of "${without_data[@]}" CI= test-link)" 0
grep -q '^ok 2 - noise_vectors # SKIP' said || fail "it said: $(<said)"
expect_equal "the same in CI" "$(status_of "${without_data[@]}" CI=true test-link)" 1

without_game=(env CHICANE_BUILD="$work" bash "$CHICANE_SOURCE/tests/e2e/game.sh")
expect_equal "the game's test without the game" "$(CI='' status_of "${without_game[@]}")" 77
grep -q 'SKIP.*libsdl2-dev' said || fail "it said: $(<said)"
expect_equal "the same in CI" "$(CI=true status_of "${without_game[@]}")" 1
