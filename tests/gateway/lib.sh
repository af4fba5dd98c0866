# shellcheck shell=bash
# For tests of the way in for browsers. Source tests/e2e/lib.sh first.

# disguise HTTP_PORT [OPTION...]    Sets `disguised`, where native clients call to pass for browsers.
disguise() {
    local said
    said=$(mktemp -p .)
    test-browsers "$@" >"$said" &
    wait_until 60 test -s "$said"
    # shellcheck disable=SC2034 # For the test that sources this.
    disguised=127.0.0.1:$(<"$said")
}

# address_of NAME    As the admin sees it.
address_of() {
    ctl --json status | jq -r --arg name "$1" '.. | objects | select(.driver? == $name) | .address'
}

is_at() {
    [[ $(address_of "$1") == "$2" ]]
}

figure_is() {
    (($(figure "$1") == $2))
}

# For figures that depend on what else the machine is doing.
say_load() {
    echo "load average $(cut -d ' ' -f 1 /proc/loadavg) on $(nproc) processors"
}
