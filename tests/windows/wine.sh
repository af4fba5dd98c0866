# shellcheck shell=bash
# Sourced once $work is set. Wine gets a prefix of its own there, and offers to install nothing.
export WINEPREFIX=${work:?}/wine WINEDEBUG=-all
export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'

start_wine() {
    mkdir "$WINEPREFIX"
    wineserver -p
    wine wineboot -i 2>"$work/wine.log" || { cat "$work/wine.log" >&2 && return 1; }
}

# Ends only what runs in that prefix.
stop_wine() {
    if [[ -d $WINEPREFIX ]]; then wineserver -k 2>/dev/null && wineserver -w; fi || true
}
