#!/bin/bash
# usage: browsers.sh [CARS [SECONDS]]
# What drivers cost on a WebSocket and on a data channel, against as many on plain UDP.
# shellcheck source=tests/bench/side_by_side.sh
source "$(dirname "$0")/side_by_side.sh"
# shellcheck source=tests/gateway/lib.sh
source "$CHICANE_SOURCE/tests/gateway/lib.sh"
cars=${1:-200} seconds=${2:-30}

open_case native "$cars"
chicane-bot "$server" --cars "$cars" --quiet &
open_case websocket "$cars"
disguise "${web##*:}" -s
chicane-bot "$disguised" --cars "$cars" --quiet &
open_case channel "$cars"
disguise "${web##*:}" -sc
chicane-bot "$disguised" --cars "$cars" --quiet &
wait_until 300 case_has channel data_channels "$cars"

measure_cases "$seconds"
case_has channel data_channels "$cars" || fail "some channels were lost"
say_ratio "on a WebSocket, in native drivers" "${cpu_us_s[websocket]}" "${cpu_us_s[native]}"
say_ratio "on a data channel, in native drivers" "${cpu_us_s[channel]}" "${cpu_us_s[native]}"
