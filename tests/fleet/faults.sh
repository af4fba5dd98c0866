#!/bin/bash
# usage: faults.sh FAULTS [SEED]
# Three members race through random faults, beside a single server that has none. The seed chooses
# the faults and the stewards' commands; where they fall among the laps is left to chance.
# shellcheck source=tests/fleet/network.sh
source "$(dirname "$0")/network.sh"
fault_count=${1:?usage: faults.sh FAULTS [SEED]}
RANDOM=${2:-1}
members=(east north west)
primary=one standby=two
declare -A bot_of ticks_of missed_of
markers=0 rivals=() contests=0

# pick WORD...    Sets `picked`. A subshell would not move the seed on.
pick() {
    local words=("$@")
    picked=${words[RANDOM % $#]}
}

# keep_driving JOB MEMBER KEYRING BOT_OPTION...
keep_driving() {
    kill -0 "${bot_of[$1]:-}" 2>/dev/null && return
    drive "${@:2}"
    bot_of[$1]=$bot_pid
}

# Each round of rivals asks for one name on every member, with a different key on each. The tourist
# takes one key from member to member.
fill_rooms() {
    local member
    for member in "${members[@]}" single; do
        keep_driving "$member-race" "$member" "$member" --name "$member" --cars 2 --room league
        keep_driving "$member-hotlap" "$member" "$member" --name "$member-lapper" --cars 3 \
            --room hotlap --skill 60-100
        keep_driving "$member-private" "$member" "$member" --name "$member-guest" --room private \
            --password pit
    done
    if ! kill -0 "${rivals[@]}" 2>/dev/null; then
        rivals=()
        for member in "${members[@]}"; do
            drive "$member" "rival-$member" --name "rival-$contests" --room hotlap \
                --laps 1 --seconds 60
            rivals+=("$bot_pid")
        done
        ((++contests))
    fi
    keep_driving tourist "${members[drives % 3]}" tourist --name tourist --room hotlap --laps 1 \
        --seconds 60
}

# any MEMBER SQL    One of the latest rows, or nothing.
any() {
    picked=$RANDOM
    picked=$(on "$1" sql -readonly -separator ' ' "$2 limit 6" |
        awk -v chance="$picked" '{ row[NR] = $0 } END { if (NR) print row[chance % NR + 1] }')
}

# mark MEMBER    A decision that nothing can overrule, and that must end up everywhere once.
mark() {
    ((++markers))
    on "$1" ctl ban "198.18.$((markers / 250)).$((markers % 250))" "marker-$markers" >/dev/null
}

# Stewards act on any member's laps and races. They may be refused: the race may be final.
steward() {
    local member=$1 action race driver
    pick void unvoid penalty penalty disqualify reinstate final reopen points warn enrol rename
    action=$picked
    any "$member" "select race_id, driver from race_results order by started_at desc"
    read -r race driver <<<"$picked"
    any "$member" "select lap_id from lap_times order by set_at desc"
    case $action in
    void | unvoid) set -- "$picked" ;;
    penalty) set -- "$race" "$driver" $((RANDOM % 9 + 1)) ;;
    disqualify | reinstate) set -- "$race" "$driver" ;;
    final | reopen) set -- "$race" ;;
    points) set -- cup "$driver" $((RANDOM % 9 + 1)) ;;
    warn) set -- cup "$driver" ;;
    enrol) set -- "entrant-$((RANDOM % 8))" ;;
    rename) set -- "entrant-$((RANDOM % 8))" "entrant-$((RANDOM % 8))" ;;
    esac
    if on "$member" ctl "$action" "$@" &>/dev/null; then echo "$member $action $*" >>decisions; fi
}

# Racing and stewarding go on for a moment.
carry_on() {
    local member
    fill_rooms
    for member in "${members[@]}"; do
        steward "$member"
        mark "$member"
        sleep "0.$((RANDOM % 4 + 1))"
    done
}

count_ticks() {
    local ticks missed
    read -r ticks missed < <(on "$1" ctl --json status | jq -r '"\(.ticks) \(.missed_ticks)"')
    ticks_of[$1]=$((${ticks_of[$1]:-0} + ticks))
    missed_of[$1]=$((${missed_of[$1]:-0} + missed))
}

# A decision that a second member has seen was committed, and the standby never hears of it.
fail_over() {
    local host
    for host in "$primary" "$standby" east west; do set_link "$host" sound; done
    wait_until 120 is_streaming "$standby"
    set_link "$standby" cut
    carry_on
    mark east
    wait_until 120 has west "stewards_log where detail like '%marker-$markers'"
    crash "$primary"
    pg "$standby" "select pg_promote()" >/dev/null
    set_link "$standby" sound
    host=$primary primary=$standby standby=$host
    carry_on
    make_standby "$standby" "$primary"
}

inject() {
    pick "${members[@]}"
    local member=$picked
    case $1 in
    kill-member)
        count_ticks "$member"
        crash "$member"
        start_member "$member"
        ;;
    kill-postgres)
        crash "$primary"
        carry_on
        start_postgres "$primary"
        ;;
    failover) fail_over ;;
    cut | deaf | slow)
        pick "$member" "$member" "$member" "$primary"
        member=$picked
        set_link "$member" "$1"
        ;;
    esac
}

# A link stays faulty through later faults, for three of them on average.
mend_some_links() {
    local host
    for host in "${members[@]}" one two; do ((RANDOM % 3)) || set_link "$host" sound; done
}

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

make_hosts one two "${members[@]}" late
connection="host=${address_of[one]},${address_of[two]} user=racing password=$password dbname=race"
create_postgres one
make_standby two one
rooms="$hotlap
[room league]
tracks = ring.csv
sessions = race 1laps
bots = 1
wait = 1s
results = 1s
championship = cup
[room private]
tracks = ring.csv
password = pit
[championship cup]
fastest_lap = 1
[team arrows]
drivers = east-1, west-1"
for member in "${members[@]}" late; do configure "$member" <<<"$rooms"; done
configure single '' <<<"$rooms"
for member in "${members[@]}" single; do start_member "$member"; done

# The first rivals claim their name on both sides of a partition.
set_link west cut
fill_rooms
for member in east west; do wait_until 200 has "$member" "lap_times where driver like 'rival-0%'"; done

# Every kind comes once in the first six.
kinds=(slow kill-postgres deaf failover cut kill-member)
for ((fault = 0; fault < fault_count; fault++)); do
    mend_some_links
    pick "${kinds[@]}" slow cut
    kind=${kinds[fault]:-$picked}
    echo "$kind" >>faults
    echo "$(date +%T) $kind" >>timeline
    inject "$kind"
    carry_on
done

for host in "${members[@]}" one two; do set_link "$host" sound; done
has_raced() {
    fill_rooms
    has "$1" "race_points where not exists (select 1 from race_results r
        where r.race_id = race_points.race_id and interrupted)"
}
wait_until 200 has_raced east
for member in "${members[@]}" single; do count_ticks "$member"; done
kill -TERM "${bot_of[@]}" "${rivals[@]}" 2>/dev/null || true
for bot in "${bot_of[@]}" "${rivals[@]}"; do wait_until 60 has_ended "$bot"; done
rm told/single.*

# A newcomer knows only what PostgreSQL has.
start_member late
expect_agreement "${members[@]}" late
audit "${members[@]}" late || fail "the audit"
expect_equal "markers, and those that differ" "$(on late sql "select count(*), count(distinct detail)
    from stewards_log where detail like '%marker-%'")" "$markers|$markers"
has late "lap_times where driver like 'rival-0#%'" || fail "no name was contested"
has late "lap_times where room = 'private'" || fail "nobody lapped in private"
on late ctl verify --all >/dev/null || fail "a lap or race does not verify"
! grep -F "$password" ./*/*.log || fail "the password is in a log"

echo "$fault_count faults:$(sort faults | uniq -c | tr -s ' \n' ' ')"
on late sql "select format('%d laps, %d races, %d names lost to an earlier claim,', count(*),
    count(distinct race_id), count(distinct iif(driver like '%#%', driver, null))) from lap_times"
echo "$(cat told/* | jq -s 'map(.laps[]) | length') laps reported saved," \
    "$((markers + $(wc -l <decisions))) decisions"
# A busy machine delays any server. One that waited for PostgreSQL would miss whole seconds more.
for member in single "${members[@]}"; do
    echo "$member missed ${missed_of[$member]} of ${ticks_of[$member]} ticks"
done
for member in "${members[@]}"; do
    ((missed_of[$member] <= 2 * missed_of[single] + 30)) || fail "$member missed ticks"
    stop_member "$member"
done
stop_member late

# The checks themselves: each must notice a database that has been tampered with.
# expect_noticed PATTERN SQL
expect_noticed() {
    rm -rf forged
    cp -a late forged
    on forged sql "$2"
    ! agree late forged || fail "the comparison of views misses: $2"
    [[ $(audit forged 2>&1) =~ $1 ]] || fail "the audit misses: $2"
}
lap=$(cat told/east.* | jq -s 'map(.laps[])[0].lap_id')
expect_noticed 'lost or changed' "delete from laps where lap_id = $lap"
expect_noticed 'lost or changed' "update laps set lap_id = 0 where lap_id = $lap"
expect_noticed 'stored twice' "create temp table twin as select * from laps where lap_id = $lap;
    update twin set lap_id = 0; insert into laps select * from twin"
expect_noticed 'several keys' "update laps set driver_id = (select driver_id from drivers
    where name = 'rival-0') where lap_id = $lap"
expect_noticed 'owners' "update drivers set name = 'RIVAL-0' where name like 'rival-0#%'"
