#!/bin/bash
# usage: spectators.sh [COUNT [SECONDS]]
# What COUNT spectators add to one race of 20, against as many drivers in races of 20.
# shellcheck source=tests/bench/side_by_side.sh
source "$(dirname "$0")/side_by_side.sh"
count=${1:-1000} seconds=${2:-30}

open_case alone 20
chicane-bot "$server" --cars 20 --quiet &
open_case watched $((20 + count))
chicane-bot "$server" --cars 20 --quiet &
wait_until 60 case_has watched clients 20
chicane-bot "$server" --cars "$count" --name fan --spectate --quiet &
open_case drivers "$count"
chicane-bot "$server" --cars "$count" --quiet &

measure_cases "$seconds"
added_us_s=$((cpu_us_s[watched] - cpu_us_s[alone]))
say_ratio "us of CPU a second for each spectator" "$added_us_s" "$count"
say_ratio "a spectator, in drivers" "$added_us_s" "${cpu_us_s[drivers]}"
