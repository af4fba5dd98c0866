#!/bin/bash
# usage: upgrade.sh CHECKOUT PACKAGE.deb...
# On a fresh system, release 1.0's packages store a season and are upgraded to these while the
# service runs. Then a browser races on them.
set -euo pipefail
first_release=742e179
checkout=$1
shift
if ! git -C "$checkout" cat-file -e "$first_release^{commit}" 2>/dev/null; then
    echo "SKIP: the upgrade from 1.0, whose packages are built from a git history that is not here"
    [[ ${CI:-} != true ]]
    exit
fi
# shellcheck source=tests/install/lib.sh
source "$(dirname "$0")/lib.sh"

bash "$here/packages_of.sh" "$checkout" $first_release packages-1.0
mkdir "$root/old" "$root/new"
cp packages-1.0/*.deb "$root/old"
cp "$@" "$root/new"
in_root sh -c 'apt-get -qq install -y --no-install-recommends /old/*.deb sqlite3' >/dev/null 2>&1
# The booted system has no network.
in_root sh -c 'apt-get -qq install -y --no-install-recommends --download-only /new/*.deb'
boot_and_run "$here/season_under_1.0.sh"

boot_and_run "$here/upgrade_under_systemd.sh" &
system_pid=$!
until [[ -e $root/upgraded ]] || ! kill -0 $system_pid 2>/dev/null; do sleep 0.5; done
if [[ -e $root/upgraded ]]; then
    CHICANE_OWN_NETWORK=yes nsenter --net --target "$(head -n 1 "$cgroup/init.scope/cgroup.procs")" \
        bash "$here/visit.sh" "$root/var/lib/chicane" && touch "$root/raced"
    touch "$root/visited"
fi
wait $system_pid
