#!/bin/bash
# usage: service.sh SERVER.deb TEST-BROWSERS
# Installs the package on a fresh system and runs it under systemd, alone and then in a fleet.
# shellcheck source=tests/install/lib.sh
source "$(dirname "$0")/lib.sh"

cp "$1" "$root/server.deb"
cp "$2" "$root/usr/local/bin/"
in_root apt-get -qq install -y --no-install-recommends /server.deb sqlite3 curl >/dev/null 2>&1
if in_root dpkg-query -W | grep -i sdl; then
    echo "the server's package brought SDL with it" >&2
    exit 1
fi
in_root dpkg-query -W libpq5
boot_and_run "$here/under_systemd.sh"

# With no cluster yet, so that nothing starts outside the test's own network.
mkdir -p "$root/etc/postgresql-common/createcluster.d"
echo 'create_main_cluster = false' >"$root/etc/postgresql-common/createcluster.d/none.conf"
in_root apt-get -qq install -y --no-install-recommends postgresql >/dev/null 2>&1
boot_and_run "$here/fleet_under_systemd.sh"
