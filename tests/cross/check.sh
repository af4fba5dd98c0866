#!/bin/bash
# usage: check.sh SOURCE_TREE FILE.c...
# Builds the same race for each processor and compiler, and requires one result of them all.
set -euo pipefail

cd "$1"
shift
files=("$@")
work=$(mktemp -d)
# shellcheck source=tests/windows/wine.sh
source tests/windows/wine.sh
trap 'stop_wine; rm -rf "$work"' EXIT

fail() {
    echo "check-cross: $*" >&2
    exit 1
}

for tool in gcc clang aarch64-linux-gnu-gcc mipsel-linux-gnu-gcc qemu-aarch64 qemu-mipsel \
    emcc node x86_64-w64-mingw32-gcc wine; do
    command -v "$tool" >/dev/null || fail "$tool is missing (deploy/quickstart strict installs it)"
done

expected=''
suffix=''

# Emscripten's loader would hand a path to the fetch of Node 18 and later.
run_node() {
    node --no-experimental-fetch "$1"
}

# usage: race NAME RUNNER COMPILER [OPTION...]
race() {
    local name=$1 runner=$2 result
    shift 2
    "$@" -std=gnu11 -I. -o "$work/race$suffix" "${files[@]}"
    result=$("$runner" "$work/race$suffix" | tr -d '\r') || fail "$name did not finish"
    printf '%-18s %s\n' "$name" "$result"
    [ "$result" = "${expected:=$result}" ] || fail "$name differs"
}

race "gcc -O0" env gcc -O0
race "gcc -O3" env gcc -O3
race "clang -O2" env clang -O2
race "gcc UBSan" env gcc -O1 -fsanitize=undefined -fno-sanitize-recover=all
race AArch64 qemu-aarch64 aarch64-linux-gnu-gcc -O2 -static
# As for the console: with no libgcc, a float or a 64-bit division would fail to link.
race MIPS-I qemu-mipsel mipsel-linux-gnu-gcc -O2 -march=mips1 -mabi=32 -msoft-float \
    -mno-abicalls -fno-pic -fno-pie -G0 -ffreestanding -fno-stack-protector \
    -fno-tree-loop-distribute-patterns -nostdlib -static -no-pie \
    -Iclient-sdk/ps1/runtime/include client-sdk/ps1/runtime/string.c
suffix=.js NODE_PATH=/usr/share/nodejs race WebAssembly run_node emcc -O2 -msimd128 \
    -sINITIAL_MEMORY=64MB
start_wine
suffix=.exe race Windows wine x86_64-w64-mingw32-gcc -O2

[[ $expected =~ car_ticks=([0-9]+) && ${BASH_REMATCH[1]} -ge 1000000 ]] ||
    fail "the race was shorter than a million car-ticks"
[[ ! "$expected " =~ ([a-z]+)=0\  ]] || fail "the race had no ${BASH_REMATCH[1]}"
