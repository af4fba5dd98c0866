#!/bin/bash
# chicanectl as a person uses it, with no daemon: help, options, tables and slips.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
fixture=$CHICANE_SOURCE/tests/fixtures/1.0
install -D -m 644 "$fixture/chicane.db" "$state/chicane.db"
install -m 600 "$CHICANE_SOURCE/tests/fixtures/1.1/server.key" "$state"
ctl track add club >/dev/null

# expect_line PATTERN WORD...    Runs of spaces count as one.
expect_line() {
    local pattern=$1 said
    shift
    said=$(ctl "$@" | tr -s ' ')
    grep -qE -e "$pattern" <<<"$said" || fail "'$*' lacks /$pattern/: $said"
}

refused() {
    expect_refusal "$1" chicanectl --state-dir "$state" "${@:2}"
}

expect_line '^Usage: chicanectl' --help
expect_line '^ penalty RACE' help
expect_line '^ ban NAME' ban -h
expect_equal "help on one word" "$(ctl help lap | grep -c '^  [a-z]')" "$(ctl help | grep -c '^  lap ')"
expect_line '^chicanectl [0-9]+\.[0-9]+' --version
refused 'give a command'
refused 'no command "lapz"' lapz
refused 'no option "--laps"' --laps
refused 'lap needs one of: export, import, telemetry' lap
refused 'not both' laps --json --csv
refused '--limit needs a value' laps --limit
refused 'whole number, not "-1"' laps --limit -1
refused 'no option --c ' standings --c cup
refused 'no option --all=1' verify --all=1
refused 'one word too many' laps red blue
refused 'not a race.s number' results last
refused 'no driver named "--json"' laps -- --json
expect_equal "either form of a value, anywhere" \
    "$(ctl laps --limit=1 --csv --driver car-1)" "$(ctl --csv laps car-1 --limit 1)"

expect_line '^Race 1: ring, room league, .*\(final\)$' results
expect_line '^ 5 car-1 2 26\.582 \+4\.286 9\.474 \+5\.000 1 finished' results 1
expect_line '^ 1 car-3 25 ' standings cup
expect_line '^cup, round 1: ring \(race 1\)$' scores
expect_line '^cup 1 ' championships
expect_line ' league ring cup .* car-3 final' races
expect_line '^car-3 2 1 1 1 ' drivers car-3
expect_line '^red no no [0-9a-f]{64}$' keys red
expect_line '^No server is trusted\.$' trusted
ctl rename red 'red; "the" 1st' >/dev/null
expect_line '^"red; ""the"" 1st",' --csv drivers
ctl reopen 1 >/dev/null
ctl penalty 1 car-1 -5 -a slip >/dev/null
expect_line '^ 1 car-1 2 21\.582 - 9\.474 - ' results 1
if ctl laps >/dev/full 2>said; then fail "a full disk went unnoticed"; fi
grep -q 'cannot write the output' said || fail "it said: $(<said)"

refused 'not the number of a lap' lap export best
refused 'name one thing' verify 1 --all
refused 'absent.chicane: No such file' verify absent.chicane
refused 'cannot write absent/club.svg' track map club --output absent/club.svg
refused 'named twice' track export club one.course --output two.course
echo 'my notes' >notes.course
refused 'is no course file' track export club notes.course
refused 'is no map of a track' track map club --output notes.course
refused 'is no lap or race' lap export 1 notes.course
expect_equal "a file that is in the way" "$(<notes.course)" 'my notes'
for _ in first again; do
    ctl track export club club.course >/dev/null
    ctl track map club --output club.svg
done

state=$work/elsewhere
expect_equal "an import, as JSON" \
    "$(ctl --json lap import "$fixture/lap.chicane" | jq -c '.[0] | [.driver, .new, .ranks]')" \
    '["red",true,false]'

# Here the touring car has the only times on club, and a race had two classes.
state=$work/classes
install -D -m 644 "$CHICANE_SOURCE/tests/fixtures/1.1/chicane.db" "$state/chicane.db"
expect_equal "a board that only another car has times on" "$(ctl leaderboard club)" \
    'No times yet in the revs car. For those of other cars, give --car touring.'
expect_line '^No times yet in the prototype car.* --car revs or --car touring\.$' \
    leaderboard --car prototype
expect_line '^Other cars have times too: give --car touring\.$' leaderboard
expect_line '^No times yet\.$' leaderboard ring --driver car-1
expect_line '^club, touring, laps by the autopilot$' leaderboard --event opening
expect_equal "an event's times in another car" "$(ctl --json leaderboard --event opening --car revs)" '[]'
expect_line '^ 3 car-3 finished touring 1 yes 26 ' scores
expect_line '^ 6 car-1 finished touring 4 no 12 ' scores
expect_line '^ 4 car-3 29\.933 touring 2 yes$' qualifying
