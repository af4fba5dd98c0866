#!/bin/bash
# An admin's day with chicanectl: slips of the hand, listings straight after commands, renamed files.
# shellcheck source=tests/e2e/store-lib.sh
. "$(dirname "$0")/store-lib.sh"

rows() {
    ctl --csv "$@" | tail -n +2 | wc -l
}

for call in ban 'reload now' 'ban red --time 1h' 'say --rom hotlap hi' 'say --room hotlap' \
    'laps --race 0' 'penalty 1 red'; do
    read -ra words <<<"$call"
    expect_equal "status of '$call'" "$(ctl "${words[@]}" 2>/dev/null || echo $?)" 2
done

start_daemon --track ring.csv
for round in {1..20}; do
    ctl ban "192.0.2.$round" 1h >/dev/null
    expect_equal "bans straight after a ban" "$(rows bans)" 1
    ctl unban "192.0.2.$round" >/dev/null
    expect_equal "bans straight after an unban" "$(rows bans)" 0
done
ctl say --room hotlap -- --five minutes >/dev/null
expect_equal "what was said" "$(sql "select subject, detail from stewards_log where action = 'say'")" \
    'hotlap|--five minutes'

# The log follows a driver through a change of name, and not the name to its next holder.
ctl enrol blue >/dev/null
ctl rename blue navy >/dev/null
ctl enrol blue >/dev/null
expect_equal "lines about navy" "$(rows log --driver navy)" 2
expect_equal "lines about the new blue" "$(rows log --driver blue)" 1

chicaned --state-dir "$state" --track highlands --check >/dev/null || fail "--check of a new track"
expect_refusal 'no track named' chicanectl --state-dir "$state" leaderboard highlands
stop_daemon

board_names() {
    ctl --csv boards | tail -n +2 | cut -d, -f2
}
cp ring.csv round.csv
ctl track add round.csv >/dev/null
expect_equal "board of a renamed file" "$(board_names)" round
ctl track add ring.csv >/dev/null
expect_equal "board of a file named as before" "$(board_names)" ring
ctl track remove RING >/dev/null
expect_equal "board once that name is removed" "$(board_names)" round
expect_refusal 'no track named' chicanectl --state-dir "$state" leaderboard ring
expect_refusal 'no stored track' chicanectl --state-dir "$state" track remove ring

# A shell that may write deletes the log's files as it closes.
sql 'select count(*) from leaderboard' >/dev/null
[[ ! -e $state/chicane.db-wal ]] || fail "the log is still there"
reader=()
if ((EUID == 0)); then reader=(setpriv --reuid=65534 --regid=65534 --clear-groups); fi
cp "$(command -v chicanectl)" .
chmod 755 "$work"
chmod 555 "$state"
listed=$("${reader[@]}" ./chicanectl --state-dir "$state" drivers 2>&1) || true
chmod 755 "$state"
[[ $listed == *navy* ]] || fail "a user who may only read got: $listed"
