# shellcheck shell=bash
# A fleet whose hosts each have a network namespace, joined by a switch that can fail.
# shellcheck source=tests/fleet/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
declare -A address_of

is_apart() {
    [[ $(readlink "/proc/$1/ns/net") != $(readlink /proc/self/ns/net) ]]
}

# make_hosts NAME...
make_hosts() {
    local host number=0
    for host in "$@"; do
        unshare --net sleep infinity &
        wait_until 60 is_apart $!
        inside[$host]="nsenter --net --target $!"
        address_of[$host]=192.0.2.$((++number))
        ip link add name "$host" type veth peer name wire address "02:00:00:00:00:0$number" netns $!
        ip link set dev "$host" addrgenmode none up
        ${inside[$host]} ip -batch - <<END
link set lo up
address add ${address_of[$host]}/24 dev wire
link set wire addrgenmode none
link set wire up
END
    done
    mkfifo "$top/switch"
    python3 "$here/switch.py" "$@" 0<>"$top/switch" 2>"$top/switch.log" &
}

# set_link HOST sound|slow|cut|deaf
set_link() {
    echo "$1 $2" >"$top/switch"
}

is_streaming() {
    [[ $(pg "$1" "select status from pg_stat_wal_receiver") == streaming ]]
}

# make_standby NAME PRIMARY
make_standby() {
    rm -rf "${top:?}/$1"
    pg_basebackup -h "$top/$2" -U chicane -D "$top/$1" --checkpoint fast --no-sync --no-manifest \
        2>>"$top/$1.log"
    rm "$top/$1"/.s.PGSQL.*.lock
    echo "primary_conninfo = 'host=${address_of[$2]} user=copier password=$password'" \
        >"$top/$1/postgresql.auto.conf"
    touch "$top/$1/standby.signal"
    start_postgres "$1"
    wait_until 120 is_streaming "$1"
}
