#!/bin/bash
# Every page in Chromium during a race, behind nginx set up as docs/web.md says; and the metrics
# through promtool. With PICTURES set to a folder, each page is photographed into it.
if [[ ${1:-} != --inside ]]; then
    if ((EUID == 0)); then exec unshare --net bash "$0" --inside; fi
    exec unshare --net --map-current-user --keep-caps bash "$0" --inside
fi
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"
PATH+=:/usr/sbin
for program in chromium nginx promtool python3; do
    command -v $program >/dev/null ||
        fail "$program is missing (Debian: chromium nginx prometheus python3)"
done
ip link set lo up

cat >chicane.ini <<'END'
[room league]
tracks = club
sessions = race 2laps
contact = off
bots = 6
wait = 2s
results = 2s
championship = Season one
[championship Season one]
points = 25 18 15 12 10 8 6 4
END
# Nothing else is in this network, so the recipe's own ports are free.
start_daemon --config chicane.ini --http 127.0.0.1:7450
for name in '<script>' '"><img src=x onerror=alert(1)>'; do
    chicane-bot "$server" --name "$name" --quiet &
done

start_nginx 127.0.0.1:8080
site=http://127.0.0.1:8080/racing

get() {
    curl -sS --noproxy '*' --max-time 30 "$@"
}
has_results() {
    get "$site/api/standings" | jq -e 'length == 2'
}
wait_until 200 has_results

get -f "$web/metrics" | promtool check metrics
for hidden in metrics api/status; do
    expect_equal "$hidden from outside" "$(get -o /dev/null -w '%{http_code}' "$site/$hidden")" 404
done
[[ $(get -L "$site") == *"&#60;script&#62;"* ]] || fail "the board is not there without scripts"
expect_equal "the link to the next page" \
    "$(get -o /dev/null -w '%header{link}' "$site/api/drivers?limit=1")" '<?limit=1&offset=1>; rel="next"'
get -fO "$site/files/lap-1.chicane" -O "$site/files/race-1.chicane" -O "$site/files/lap-1.csv"
ctl verify lap-1.chicane
ctl verify race-1.chicane
ctl lap telemetry 1 | cmp - lap-1.csv

python3 -B "$CHICANE_SOURCE/tests/e2e/web_browser.py" "$site/" "$work/profile" ${PICTURES:+"$PICTURES"}
stop_daemon
