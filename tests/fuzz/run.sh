#!/bin/bash
# usage: run.sh SECONDS NAME    Runs ./fuzz-NAME, keeping its corpus between runs.
set -euo pipefail
seconds=$1 name=$2
corpus=("corpus/$name")
mkdir -p "${corpus[0]}"
seeds=$(dirname "$0")/seeds/$name
if [[ -d $seeds ]]; then corpus+=("$seeds"); fi
if ! "./fuzz-$name" -max_total_time="$seconds" -timeout=30 -artifact_prefix="found-$name-" \
    "${corpus[@]}" >"$name.log" 2>&1; then
    tail -n 60 "$name.log"
    echo "FAIL: fuzz-$name"
    exit 1
fi
echo "PASS: fuzz-$name: $(tail -n 1 "$name.log")"
