#!/bin/bash
# Behind the manual's nginx block a browser has its own address, whatever it claims. Behind an older
# or a careless block, it still cannot choose one, or pass for a program on the server's machine.
# shellcheck source=tests/browser/lib.sh
source "$(dirname "$0")/../browser/lib.sh"
# shellcheck source=tests/gateway/lib.sh
source "$CHICANE_SOURCE/tests/gateway/lib.sh"

printf '[server]\nmax_per_address = 1\n[room club]\ntracks = club\nsessions = practice\n' >chicane.ini
start_daemon --config chicane.ini --listen 127.0.0.1:7450 --http 127.0.0.1:7450
socket=/racing/play/socket

start_nginx 127.0.0.1:8080
disguise 8080 -p $socket -f 127.0.0.9 -x 203.0.113.7
chicane-bot "$disguised" --name honest --quiet 2>/dev/null &
wait_until 60 is_at honest 127.0.0.9
expect_refusal "too many" chicane-bot "$disguised" --name second --seconds 30 --quiet

start_nginx 127.0.0.1:8081 '/proxy_bind\|X-Forwarded-For/d'
disguise 8081 -p $socket -f 127.0.0.10 -x 203.0.113.7
chicane-bot "$disguised" --name liar --quiet 2>/dev/null &
wait_until 60 is_at liar 127.0.0.1
disguise 8081 -p $socket -f 127.0.0.11 -x 203.0.113.8
expect_refusal "too many" chicane-bot "$disguised" --name second --seconds 30 --quiet

# Release 1.0's block.
start_nginx 127.0.0.1:8082 '/proxy_bind\|proxy_http_version\|proxy_set_header/d'
expect_equal "an upgrade" "$(curl -sS -o /dev/null -w '%{http_code}' "127.0.0.1:8082$socket" \
    -H 'Connection: Upgrade' -H 'Upgrade: websocket' -H 'Sec-WebSocket-Version: 13' \
    -H 'Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==' -H 'X-Forwarded-For: 203.0.113.7')" 426
wait_until 60 grep -q "pass on the Upgrade header" daemon.log
home=$(curl -fsS 127.0.0.1:8082/racing/)
[[ $home != *127.0.0.1* ]] || fail "the home page gives the daemon's own address"
stop_daemon
