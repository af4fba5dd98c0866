#!/bin/bash
# usage: visit.sh STATE_FOLDER
# Chromium sets laps on the service whose network this runs in. It is this machine's Chromium, so
# that its libraries cannot hide one that the packages forget to ask for.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/../browser/lib.sh"

ln -s "$1" state
python3 "$CHICANE_SOURCE/tests/browser/main.py" $own_address "$work" chromium
