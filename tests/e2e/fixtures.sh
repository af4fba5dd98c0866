#!/bin/bash
# What each release stored still opens, reads the same and drives to the same times.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

# A view may have gained columns since.
expect_views() {
    local expected view
    for expected in "$fixture"/*.csv; do
        view=$(basename "$expected" .csv)
        diff <(sort "$expected") <(sql -header -separator , \
            "select $(head -n 1 "$expected") from $view" | sort) || fail "$view has changed"
    done
}

expect_all_verified() {
    expect_equal "laps and races verified" \
        "$(ctl --json verify --all | jq -c '[.verified, .races_verified]')" \
        "[$(($(wc -l <"$fixture/lap_times.csv") - 1)),1]"
}

for fixture in "$CHICANE_SOURCE"/tests/fixtures/*/; do
    state=$work/$(basename "$fixture")
    install -D -m 644 "$fixture/chicane.db" "$state/chicane.db"
    start_daemon --config "$fixture/chicane.ini"
    expect_views
    expect_all_verified
    expect_refusal 'belongs to another driver' chicane-bot "$server" --name red --seconds 5 --quiet
    stop_daemon

    lap_ms=$(awk -F, '$3 == "red" { print $4 }' "$fixture/lap_times.csv")
    state=$state-elsewhere
    expect_equal "the lap file's time" "$(ctl --json verify "$fixture/lap.chicane" | jq .lap_ms)" \
        "$lap_ms"
    ctl verify "$fixture/race.chicane"
    ctl lap import "$fixture/lap.chicane"
    expect_equal "the imported lap's time" "$(sql 'select lap_ms from lap_times')" "$lap_ms"
done
