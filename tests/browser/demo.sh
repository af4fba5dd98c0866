#!/bin/bash
# The link that `deploy/quickstart web` prints takes Chromium round its circuit, by keys.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/lib.sh"

# The demonstration keeps its state in the folder that it is given, and finds programs on the PATH.
"$CHICANE_SOURCE/deploy/demo" "$work" web >printed &
demo_pid=$!
wait_until 60 grep -q /play printed
LINK=$(grep -o 'http.*/play.*' printed)
export LINK CHICANE_SOURCE
python3 "$CHICANE_SOURCE/tests/browser/main.py" 127.0.0.1 "$work/demo" printed_link || lost=yes
kill "$demo_pid"
wait "$demo_pid" || true
[[ ! ${lost:-} ]] || fail "the link set no lap"
