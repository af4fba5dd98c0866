#!/bin/bash
# usage: fresh.sh CHECKOUT TARBALL TEST-BROWSERS
# The README's commands on a fresh system, as an ordinary user with sudo and with no outside data.
# Then each of the checkout and the tarball is installed, deleted, and made to run a race.
# shellcheck source=tests/install/lib.sh
source "$(dirname "$0")/lib.sh"

in_root apt-get -qq install -y --no-install-recommends sudo >/dev/null 2>&1
in_root useradd -m admin
echo 'admin ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/admin"
git -C "$1" archive --prefix=chicane/ HEAD | tar -x -C "$root/home/admin"
tar -xf "$2" -C "$root/home/admin"
in_root chown -R admin: /home/admin
as_admin() {
    in_root setpriv --reuid=admin --regid=admin --init-groups env HOME=/home/admin \
        timeout 30m bash -euo pipefail -c "cd; $1" </dev/null
}

as_admin 'cd chicane; deploy/quickstart run | tee run.log; grep -A1 RANK run.log | grep -q bot'
as_admin 'cd chicane; deploy/quickstart fleet | tee run.log; grep -q "as Asia has it" run.log'
as_admin 'cd chicane; deploy/quickstart test'
as_admin 'cd chicane; deploy/quickstart install /usr/local; cd; rm -rf chicane'
in_root apt-get -qq install -y --no-install-recommends curl >/dev/null
cp "$3" "$root/usr/local/bin/"
in_root systemd-sysusers
boot_and_run "$here/under_systemd.sh"

# shellcheck disable=SC2016 # For the shell inside.
as_admin '
    (cd chicane-* && ./configure -q --prefix="$HOME/opt" && make -s -j "$(nproc)" install)
    rm -rf chicane-*
    PATH=$HOME/opt/bin:$PATH
    chicaned --state-dir state --listen 127.0.0.1:0 --http off 2>log &
    timeout 20 sh -c "until grep -q ready log; do sleep 0.1; done"
    chicane-bot "$(grep -o "127.0.0.1:[0-9]*" log)" --cars 4 --laps 1 --seconds 90
    kill $!
    chicanectl --state-dir state leaderboard | grep bot'
