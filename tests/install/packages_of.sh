#!/bin/bash
# usage: packages_of.sh CHECKOUT COMMIT FOLDER
# Builds an earlier release's Debian packages from the history, unless FOLDER has them already.
set -euo pipefail
folder=$(realpath -m "$3")
[[ ! -d $folder ]] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git -C "$1" archive "$2" | tar -x -C "$work"
cd "$work"
mkdir -p m4 build
autoreconf -i
cd build
../configure -q
MAKEFLAGS='' make -s packages
mv packages "$folder"
