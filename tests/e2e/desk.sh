#!/bin/bash
# The desk over real sockets: a link from chicanectl, a command through the daemon, and the refusals.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

printf '[room hotlap]\ntracks = ring.csv\nsessions = practice\n' >chicane.ini
write_ring ring.csv
start_daemon --config chicane.ini --http 127.0.0.1:0

# status PATH [CURL_OPTION...]    As the browser that keeps its cookies in the jar.
status() {
    curl -sS --noproxy '*' --max-time 30 -b jar -c jar -o page -D headers -w '%{http_code}' \
        "$web/$1" "${@:2}" || true
}
run() {
    status desk/run -d "token=$token" --data-urlencode "text=$1" "${@:2}"
}
log_in() {
    link=$(ctl login "$@")
    code=${link##*=}
    expect_equal "the link" "$link" "$web/desk/login?code=$code"
    expect_equal "a preview" "$(status "desk/login?code=$code")" 200
    expect_equal "logging in" "$(status desk/login -d "code=$code" -H "Origin: $web")" 303
}

token=
expect_equal "no login" "$(status desk) $(run 'say hello')" "403 403"
log_in Ann
expect_equal "a used link" "$(status desk/login -d "code=$code")" 403
expect_equal "the desk" "$(status desk)" 200
grep -qi '^cache-control: no-store' headers || fail "the desk may be cached"
token=$(grep -o 'name="token" value="[0-9a-f]*' page | sed -n '1s/.*"//p')

expect_equal "commands" "$(run 'say lights out') $(run 'enrol red')" "303 303"
expect_equal "another origin" "$(run 'say forged' -H 'Origin: http://127.0.0.1:1')" 403
expect_equal "a form of 9 kB" "$(run "say $(printf %09000d 0)")" 413
expect_equal "a POST elsewhere" "$(status races -d "token=$token")" 405
expect_equal "a login from the desk" "$(run 'login Eve') $(status desk)" "303 200"
grep -q 'Not done.*no such command' page || fail "the desk did not say that it refused"
expect_equal "the logins" "$(ctl --json logins | jq -r '.[] | .name + " " + .state')" "Ann logged in"
expect_equal "who did what" "$(sql "select action from stewards_log where actor = 'Ann'" | xargs)" \
    "say enrol"

ctl logout ann
expect_equal "a revoked login" "$(status desk) $(run 'say late')" "403 403"
expect_refusal "nobody of that name" chicanectl --state-dir "$state" logout ann
if ctl login Bob 31d 2>/dev/null; then fail "a login may last 31 days"; fi

ctl login Bob 1s >/dev/null
has_no_login() {
    [[ $(ctl --json logins | jq length) == 0 ]]
}
wait_until 30 has_no_login

printf '[server]\nsite_url = https://race.example.org/racing\n' >>chicane.ini
ctl reload
[[ $(ctl login Cy) == https://race.example.org/racing/desk/login\?code=* ]] || fail "site_url"
expect_equal "logging all out" "$(ctl logout --all)" "ended 1 login"
stop_daemon
