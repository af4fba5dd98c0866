#!/bin/bash
# Browsers get in by both routes, and limits and bans meet their real addresses.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/../e2e/lib.sh"
# shellcheck source=tests/gateway/lib.sh
source "$CHICANE_SOURCE/tests/gateway/lib.sh"

write_ring ring.csv
write_config() {
    printf '[server]\nmax_per_address = 2\npublic_address = 127.0.0.1\n%s\n' "$@"
    printf '[room ring]\ntracks = ring.csv\nsessions = practice\n'
}
write_config >chicane.ini
start_daemon --config chicane.ini --http 127.0.0.1:0
port=${web##*:}

# arrive NAME [OPTION...]    A driver stays until the test ends.
arrive() {
    disguise "$port" "${@:2}"
    chicane-bot "$disguised" --name "$1" --quiet 2>"$1.log" &
}

arrive plain
arrive channel -c -f 127.0.0.3
arrive proxied -f 127.0.74.50 -x $'198.51.100.1\r\nX-Forwarded-For: 198.51.100.2, 203.0.113.7'
arrive liar -f 127.0.0.4 -x 203.0.113.8
wait_until 60 is_at plain 127.0.0.1
wait_until 60 is_at proxied 203.0.113.7
wait_until 60 is_at liar 127.0.0.4
wait_until 60 figure_at_least address_changes 1
expect_equal "sockets" "$(figure browsers)" 4
expect_equal "channels" "$(figure data_channels)" 1
expect_equal "the channel's address" "$(address_of channel)" 127.0.0.3
grep -q '127.0.0.4.*trusted_proxies' daemon.log || fail "the admin is not told of the header"

# Loopback exempts a native client, but no browser, whatever a proxy says.
arrive second
wait_until 60 is_at second 127.0.0.1
disguise "$port"
expect_refusal "too many" chicane-bot "$disguised" --name third --seconds 30 --quiet
disguise "$port" -f 127.0.74.50 -x 127.0.0.1
expect_refusal "too many" chicane-bot "$disguised" --name third --seconds 30 --quiet
chicane-bot "$server" --name native --seconds 1 --quiet

ctl ban 203.0.113.0/24 1h
disguise "$port" -f 127.0.74.50 -x 203.0.113.9
expect_refusal "banned" chicane-bot "$disguised" --name outlaw --seconds 30 --quiet
expect_equal "the liar" "$(address_of liar)" 127.0.0.4

# A proxy is trusted after a reload. The ban is met where the channel shows the true address.
write_config "trusted_proxies = 127.0.5.0/24" >chicane.ini
ctl reload
ctl ban 127.0.5.5 1h
disguise "$port" -c -f 127.0.5.5 -x 198.51.100.2
expect_refusal "banned" chicane-bot "$disguised" --name masked --seconds 30 --quiet
expect_equal "moves" "$(figure address_changes)" 2

test-junk "$port" "${server##*:}" 2000 1
wait_until 60 figure_at_least rejected 500
expect_equal "the channel's address after junk" "$(address_of channel)" 127.0.0.3

# Both routes carry the news that the server is stopping.
stop_daemon
wait_until 60 grep -q "shutting down" plain.log
wait_until 60 grep -q "shutting down" channel.log
