# shellcheck shell=bash
# Shared by the tests of the store against the real daemon.
# shellcheck source=tests/e2e/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

write_ring ring.csv 34 # The shortest track there can be.

# Fails unless each lap that the bots' summaries call saved is stored once, as they were told.
expect_laps_stored() {
    python3 - "$state/chicane.db" "$@" <<'PYTHON' || fail "a lap reported saved is not stored"
import json, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
laps = [lap for name in sys.argv[2:] for lap in json.load(open(name))["laps"]]
assert laps and len({lap["lap_id"] for lap in laps}) == len(laps)
for lap in laps:
    rows = db.execute("select driver, lap_ms from lap_times where lap_id = ?", [lap["lap_id"]])
    assert rows.fetchall() == [(lap["driver"], lap["lap_ms"])], lap
print(len(laps), "laps reported saved, all stored")
PYTHON
    expect_equal "integrity" "$(sql 'pragma integrity_check')" ok
    expect_equal "laps stored twice" \
        "$(sql 'select count(*) - count(distinct driver || set_at) from lap_times')" 0
}

lock_database() {
    rm -f held
    exec {shell}> >(sqlite3 -cmd '.timeout 5000' "$state/chicane.db")
    printf 'begin exclusive;\n.system touch held\n' >&"$shell"
    wait_until 10 test -e held
}

unlock_database() {
    echo '.quit' >&"$shell"
}
