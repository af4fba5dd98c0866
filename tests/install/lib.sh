# shellcheck shell=bash
# Makes a fresh Debian 12 in $root, and runs commands or a real systemd inside it.
set -euo pipefail
if ((EUID != 0)) || ! command -v debootstrap >/dev/null; then
    echo "this check needs root and debootstrap" >&2
    exit 1
fi
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
root=$(mktemp -d /var/tmp/chicane-root.XXXXXX)
cgroup=$(findmnt -n -t cgroup2 -o TARGET | head -n 1)/$(basename "$root")

remove_root() {
    if [[ -d $cgroup ]]; then find "$cgroup" -depth -type d -delete; fi
    rm -rf --one-file-system "$root"
}
trap remove_root EXIT

# BASE_SYSTEM may name a folder that this debootstrap command has already filled.
if [[ ${BASE_SYSTEM:-} ]]; then
    cp -a "$BASE_SYSTEM/." "$root"
else
    echo "Fetching Debian 12"
    debootstrap --variant=minbase --include=systemd,dbus bookworm "$root" >/dev/null
fi
chmod 755 "$root"

# Every mount is made in a namespace that ends with the command.
in_root() {
    unshare --mount --pid --fork --kill-child bash "$here/enter.sh" "$root" \
        env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
}

# boot_and_run SCRIPT    As a oneshot unit, with only loopback. It must end by printing "passed".
boot_and_run() {
    cp "$1" "$root/check.sh"
    printf '%s\n' '[Unit]' 'Wants=multi-user.target' 'After=multi-user.target' \
        'SuccessAction=exit-force' 'FailureAction=exit-force' '[Service]' 'Type=oneshot' \
        'ExecStart=/bin/bash /check.sh' 'StandardOutput=truncate:/check.log' \
        >"$root/etc/systemd/system/check.service"
    mkdir -p "$cgroup"
    (
        echo "$BASHPID" >"$cgroup/cgroup.procs"
        exec timeout -s KILL 400 unshare --mount --pid --net --uts --ipc --cgroup --fork \
            --kill-child bash "$here/enter.sh" "$root" env -i container=test setpriv \
            --bounding-set=-sys_module,-sys_time,-sys_rawio,-sys_boot,-syslog,-audit_control,-audit_read,-audit_write \
            /lib/systemd/systemd --unit=check.service
    ) </dev/null >/dev/null || true
    cat "$root/check.log"
    [[ $(tail -n 1 "$root/check.log") == passed ]]
}
