#!/bin/bash
# The installed SDK, as a game developer meets it; and chicane-bot's refusals and keys.
# shellcheck source=tests/e2e/lib.sh
source "$(dirname "$0")/lib.sh"

configured() { sed -n "s/^$1 = //p" "$CHICANE_BUILD/Makefile"; }
read -ra cc <<<"$(configured CC) $(configured CFLAGS) -Wall -Wextra -pedantic -Werror"
MAKEFLAGS='' make -s -C "$CHICANE_BUILD" DESTDIR="$work/root" install-libLTLIBRARIES \
    install-staticlibDATA install-pkgincludeHEADERS install-pkgconfigDATA >install.log 2>&1 ||
    fail "$(<install.log)"
PKG_CONFIG_PATH=$(dirname "$(find "$work/root" -name chicane.pc)")
export PKG_CONFIG_PATH
lib=$(dirname "$PKG_CONFIG_PATH")
sdk() { pkg-config --define-variable=prefix="$work/root$(configured prefix)" "$@" chicane; }
read -ra cflags <<<"$(sdk --cflags)"
read -ra libs <<<"$(sdk --libs)"

exported() { nm --defined-only --extern-only --format=just-symbols "$@" | grep -v -e '^$' -e ':$' | sort; }
expect_equal "other symbols" "$(exported -D "$lib/libchicane.so" | grep -v '^chicane_[a-z]' || true)" ""
expect_equal "the archive's symbols" "$(exported "$lib/libchicane.a")" "$(exported -D "$lib/libchicane.so")"
expect_equal "server libraries" "$(objdump -p "$lib/libchicane.so" | grep -E 'NEEDED.*(uv|sqlite|SDL)' || true)" ""

headers=("$(sdk --variable=includedir)"/chicane/*.h)
expect_equal "functions declared and exported" \
    "$(cat "${headers[@]}" | "${cc[@]}" "${cflags[@]}" -E -P - | grep -v typedef | grep -o '\bchicane_[a-z0-9_]*(' | tr -d '(' | sort -u)" \
    "$(exported -D "$lib/libchicane.so")"
for header in "${headers[@]}"; do
    "${cc[@]}" "${cflags[@]}" -std=c99 -fsyntax-only -x c "$header"
    c++ -Wall -Wextra -pedantic -Werror "${cflags[@]}" -std=c++11 -fsyntax-only -x c++ "$header"
done

cp "$CHICANE_SOURCE/client-sdk/examples/drive.c" .
(($(wc -l <drive.c) <= 80)) || fail "the example has grown past 80 lines"
"${cc[@]}" -std=c99 drive.c "${cflags[@]}" "${libs[@]}" -lm -o drive
read -ra private <<<"$(sdk --static --libs | sed 's/-lchicane/-l:libchicane.a/')"
"${cc[@]}" -std=c99 drive.c "${cflags[@]}" "${private[@]}" -lm -o drive-static

write_ring ring.csv
start_daemon --track ring.csv
LD_LIBRARY_PATH=$lib timeout 120 ./drive "$server" >drive.out &
example=$!

expect_refusal 'no room called nowhere' chicane-bot "$server" --room nowhere --cars 3
expect_refusal 'not HOST or HOST:PORT' chicane-bot 127.0.0.1:99999
expect_refusal 'not HOST or HOST:PORT' ./drive-static '[::1'
expect_refusal 'cars needs a whole number' chicane-bot "$server" --cars many
expect_refusal 'cannot .*chicane' env HOME="$work/drive.c" chicane-bot "$server"
expect_equal "a key's mode" "$(stat -c %a .local/share/chicane/drivers/bot-1.key)" 600
script -qec "chicane-bot $server --name shown --seconds 3" /dev/null >terminal.out </dev/null
grep -q 'hotlap at ring' terminal.out || fail "no running order on a terminal: $(<terminal.out)"

wait "$example" || fail "the example failed"
expect_equal "the example's lap" "$(sql "select autopilot from leaderboard where driver = 'example'")" 1
grep -q 'lap saved' drive.out || fail "the example said: $(<drive.out)"
stop_daemon

state=$work/another
start_daemon --listen "$server" --track ring.csv
expect_refusal 'key has changed.*--accept-new-key' chicane-bot "$server"
chicane-bot "$server" --accept-new-key --seconds 2 --quiet
kill -STOP "$daemon_pid"
expect_refusal "no answer from $server" chicane-bot "$server"
kill -CONT "$daemon_pid"
chicane-bot "$server" --seconds 2 --quiet
stop_daemon
