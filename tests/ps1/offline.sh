#!/bin/bash
# With no cable: the screen that says so, and practice with each kind of pad, in NTSC and PAL.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

# drive PAD HELD    Races from a cold start with these held, until the first sector ends.
drive() {
    start_pcsxr "$built/chicane.ps-exe"
    await '^screen Home$'
    go 'No cable' cross
    go Practice triangle
    go Driving cross
    console "pad $1" "hold $2"
}
