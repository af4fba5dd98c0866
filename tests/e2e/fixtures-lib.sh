# shellcheck shell=bash
# Shared by the tests that open what tests/fixtures/make.sh recorded.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

# new_state [FILE...]    Makes a state folder with copies of those of the files that exist.
new_state() {
    local file
    state=$(mktemp -d -p "$work")
    for file in "$@"; do [[ ! -f $file ]] || install -m 600 "$file" "$state"; done
}

# expect_views FOLDER    Each view is as its CSV file has it, though it may have gained columns.
expect_views() {
    local expected view
    for expected in "$1"/*.csv; do
        view=$(basename "$expected" .csv)
        diff <(sort "$expected") <(sql -header -separator , \
            "select $(head -n 1 "$expected") from $view" | sort) || fail "$view has changed"
    done
}
