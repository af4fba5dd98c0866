#!/bin/bash
# Reports on a build that `make coverage` has tested.
set -euo pipefail
cd "$1"
mkdir -p report
rm -f ./*conftest.gcno # Left by configure.
gcovr --root source --filter 'source/(common|host|server|client-sdk)/' --gcov-ignore-parse-errors \
    --csv report/lines.csv --html-details report/index.html .

echo "Most lines not run:"
awk -F, 'NR > 1 { printf "%6d  %s\n", $2 - $3, $1 }' report/lines.csv | sort -rn | sed -n 1,10p
echo "Lines run:"
awk -F, 'NR > 1 { sub("/.*", "", $1); lines[$1] += $2; run[$1] += $3 }
    END { for (top in lines)
        printf "%5.1f%%  %s (%d of %d)\n", 100 * run[top] / lines[top], top, run[top], lines[top] }
    ' report/lines.csv | sort -k2
echo "Each line is shown in $PWD/report/index.html"
