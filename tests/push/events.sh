#!/bin/bash
# Streams and webhooks in the real daemon, through failures, a crash and a reload.
# shellcheck source=tests/push/lib.sh
source "$(dirname "$0")/lib.sh"

# listen FILE [CURL_OPTION...]
listen() {
    curl -sN "${@:2}" "$web/api/events" >"$1" &
    wait_until 60 grep -q '^retry' "$1"
}

events_in() {
    sed -n 's/^data: //p' "$1" | jq -r "$2"
}

allowed_origin() {
    curl -sS -o /dev/null -w '%header{access-control-allow-origin}' "${@:2}" "$web$1"
}

refuses_webhook() {
    printf '[webhook w]\n%b\n' "$2" >bad.ini
    expect_refusal "$1" chicaned --state-dir "$state" --config bad.ini
}

refuses_webhook 'needs a url' 'format = json'
refuses_webhook 'no space or #$' 'url = ftp://127.0.0.1/SECRET'
refuses_webhook 'json or discord$' 'url = http://127.0.0.1/\nformat = slack'
refuses_webhook 'events must be among' 'url = http://127.0.0.1/\nevents = laps, crash'

start_receiver
write_ring ring.csv
cat >chicane.ini <<END
[server]
site_url = https://race.example.org/racing/
[room open]
tracks = ring.csv
sessions = race 1laps
wait = 1s
bots = 2
championship = Cup
[championship Cup]
points = 9, 6, 4
[room hidden]
tracks = ring.csv
password = word
[webhook plain]
url = $receiver/plain/SECRET
[webhook chat]
url = $receiver/chat/SECRET
format = discord
events = results
[webhook moved]
url = $receiver/moved/SECRET
events = result
END
echo 500 >mood-plain
echo 429 >mood-chat
echo 307 >mood-moved
start_daemon --config chicane.ini --http 127.0.0.1:0
listen first

expect_equal "the API's origins" "$(allowed_origin /api/laps)$(allowed_origin /api/none)" '**'
expect_equal "a preflight" "$(allowed_origin /api/events -X OPTIONS)" '*'
for path in / /desk /metrics /api/status; do
    expect_equal "$path's origins" "$(allowed_origin $path)$(allowed_origin $path -X OPTIONS)" ''
done
expect_equal "a bad id" "$(curl -s -o /dev/null -w '%{http_code}' "$web/api/events?after=x")" 400

chicane-bot "$server" --room hidden --password word --name secret --laps 1 --quiet &
hidden_pid=$!
chicane-bot "$server" --room open --name '*@everyone*' --races 1 --quiet &
wait_until 120 grep -q '^event: lap' first
tower=$(curl -sS "$web/tower?room=open&limit=2")
expect_equal "the tower's rows" "$(grep -o '<li ' <<<"$tower" | wc -l)" 2
wait_until 120 grep -q '^event: result' first
wait "$hidden_pid"
expect_equal "the race's events" \
    "$(events_in first 'select(.type != "incident") | .type' | head -n 4 | xargs)" \
    "session lap record result"
expect_equal "the result" "$(events_in first '.results // empty | .[].driver')" \
    "$(sql 'SELECT driver FROM race_results WHERE race_id = 1')"
expect_equal "its points" "$(events_in first '.results // empty | .[].points // empty')" \
    "$(sql 'SELECT points FROM race_points WHERE race_id = 1')"

wait_until 60 has_posted chat 429 2
posted chat 429 .at | jq -se '.[1] - .[0] >= 2.5' >/dev/null || fail "a 429's wait was cut short"
wait_until 60 has_posted moved 307 1
grep -q 'webhook moved failed.*redirection' daemon.log || fail "the redirection was not logged"
! grep SECRET daemon.log || fail "a URL was logged"

# The daemon dies with every webhook behind, and a listener resumes from its first event.
ctl penalty 1 '*@everyone*' 5 pushing >/dev/null
wait_until 60 grep -q '^event: penalty' first
kill -KILL "$daemon_pid"
wait "$daemon_pid" 2>/dev/null || true
rm mood-plain mood-chat
start_daemon --config chicane.ini --http 127.0.0.1:0
listen second -H "Last-Event-ID: $(events_in first .id | head -n 1)"
wait_until 60 grep -q '^event: penalty' second
expect_equal "the resumed stream" "$(events_in second .)" \
    "$(events_in first . | jq -s '.[1:][]')"
wait_until 60 has_posted plain 204 "$(events_in first .id | wc -l)"
expect_equal "the webhook's events" "$(posted plain 204 .body)" "$(events_in first .)"
wait_until 60 has_posted chat 204 1
[[ $(posted chat 204 .body.content) == *'**Race 1 at ring** in open'*' \*\@everyone\* · '*/race?id=1 ]] ||
    fail "Discord was sent: $(posted chat 204 .body)"

# A corrected URL gets what it missed, and a new webhook gets only what is new.
sed -i 's,/moved/,/found/,' chicane.ini
printf '[webhook late]\nurl = %s/late/\n' "$receiver" >>chicane.ini
ctl reload >/dev/null
wait_until 60 has_posted found 204 1
ctl disqualify 1 '*@everyone*' >/dev/null
wait_until 60 has_posted late 204 1
expect_equal "a new webhook's events" "$(posted late 204 .body.action)" disqualify
expect_equal "results sent to Discord" "$(posted chat 204 .path)" '/chat/SECRET?wait=true'
! grep -E 'secret|hidden|elsewhere' first second posts || fail "something went astray"
stop_daemon
