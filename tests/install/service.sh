#!/bin/bash
# usage: service.sh SERVER.deb TEST-BROWSERS
# Installs the package on a fresh system and runs it under systemd.
# shellcheck source=tests/install/lib.sh
source "$(dirname "$0")/lib.sh"

cp "$1" "$root/server.deb"
cp "$2" "$root/usr/local/bin/"
in_root apt-get -qq install -y --no-install-recommends /server.deb sqlite3 curl >/dev/null 2>&1
if in_root dpkg-query -W | grep -i sdl; then
    echo "the server's package brought SDL with it" >&2
    exit 1
fi
boot_and_run "$here/under_systemd.sh"
