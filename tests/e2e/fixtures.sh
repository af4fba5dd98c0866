#!/bin/bash
# What each release stored still opens, reads the same and drives to the same times.
# shellcheck source=tests/e2e/fixtures-lib.sh
source "$(dirname "$0")/fixtures-lib.sh"

expect_all_verified() {
    local laps races
    laps=$(($(wc -l <"$1/lap_times.csv") - 1))
    races=$(tail -n +2 "$1/race_results.csv" | cut -d, -f1 | sort -u | wc -l)
    expect_equal "laps and races verified" \
        "$(ctl --json verify --all | jq -c '[.verified, .races_verified]')" "[$laps,$races]"
}

for fixture in "$CHICANE_SOURCE"/tests/fixtures/*/; do
    echo "-- $(basename "$fixture"): the database and keys"
    new_state "$fixture"/{chicane.db,server.key}
    chicaned --check --state-dir "$state" --config "$fixture/chicane.ini"
    cmp "$fixture/chicane.db" "$state/chicane.db"
    start_daemon --config "$fixture/chicane.ini"
    expect_views "$fixture"
    expect_all_verified "$fixture"
    as_red=(chicane-bot "$server" --name red --room hotlap --seconds 2 --quiet)
    expect_refusal 'belongs to another driver' "${as_red[@]}"
    if [[ -d $fixture/drivers ]]; then
        diff <(ctl --json identity) "$fixture/identity.json"
        install -D -m 600 -t "$state/home/chicane/drivers" "$fixture"/drivers/*
        XDG_DATA_HOME=$state/home "${as_red[@]}"
    fi
    stop_daemon

    echo "-- the backup"
    new_state
    ctl restore "$fixture/chicane.backup"
    expect_all_verified "$fixture"

    echo "-- the spool"
    new_state "$fixture"/{chicane.db,unsaved.spool}
    start_daemon --config "$fixture/chicane.ini"
    expect_views "$fixture/with_spool"
    stop_daemon

    echo "-- lap and race files"
    new_state
    lap_ms=$(awk -F, '$3 == "red" { print $4 }' "$fixture/lap_times.csv")
    expect_equal "the lap file's time" "$(ctl --json verify "$fixture/lap.chicane" | jq .lap_ms)" \
        "$lap_ms"
    for file in "$fixture"/*.chicane; do ctl verify "$file"; done
    ctl lap import "$fixture/lap.chicane"
    expect_equal "the imported lap's time" "$(sql 'select lap_ms from lap_times')" "$lap_ms"
done
