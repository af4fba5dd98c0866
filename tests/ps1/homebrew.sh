#!/bin/bash
# The installed example builds from the installed files alone, and sets a lap.
# shellcheck source=tests/ps1/lib.sh
source "$(dirname "$0")/lib.sh"

make -s -C "$CHICANE_BUILD" install DESTDIR="$work/root" >install.log 2>&1 || fail "$(<install.log)"
installed() {
    find "$work/root" -path "*/$1" | grep . || fail "$1 was not installed"
}
cmp "$(installed share/chicane/chicane.ps-exe)" "$built/chicane.ps-exe"
read -ra flags <<<"$(PKG_CONFIG_SYSROOT_DIR=$work/root pkg-config --cflags --libs \
    "$(installed chicane-ps1.pc)")"
"${cross}gcc" -O2 -Wall -Werror "$(installed ps1/example.c)" "${flags[@]}" -o example.elf
"${cross}objcopy" -O binary example.elf example.ps-exe

write_track ring.csv 50 0 0
start_daemon --track ring.csv
plug_cable
start_pcsxr "$work/example.ps-exe"
start_bridge --baud 230400
await '^saved'
expect_equal "driver" "$(sql 'select distinct driver from lap_times')" red
