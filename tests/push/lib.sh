# shellcheck shell=bash
# What the tests of pushed events share.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
# shellcheck source=tests/e2e/lib.sh
source "$here/../e2e/lib.sh"
export no_proxy='*'

# Sets receiver, a URL.
start_receiver() {
    : >posts
    python3 "$here/receiver.py" &
    wait_until 60 test -s port
    # shellcheck disable=SC2034 # For the test that sources this.
    receiver=http://127.0.0.1:$(<port)
}

# posted HOOK MOOD JQ_FILTER    Prints the filter's output for each such request.
posted() {
    jq -r --arg hook "$1" --arg mood "$2" "select(.hook == \$hook and .mood == \$mood) | $3" posts
}

# has_posted HOOK MOOD COUNT
has_posted() {
    (($(posted "$1" "$2" .at | wc -l) >= $3))
}
