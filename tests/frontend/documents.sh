#!/usr/bin/env bash
# Every ```fx block of the README and of docs/ compiles. One with no `main` is given an empty one.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
shopt -s nullglob

awk '/^```/ { block = $0 == "```fx" ? FILENAME "." FNR ".fx" : ""; sub(".*/", "", block); next }
     block { print > block }' "$FX_SOURCE"/README*.md "$FX_SOURCE"/docs/*.md

blocks=(*.fx)
((${#blocks[@]} > 0)) || fail "no block was found"
for block in "${blocks[@]}"; do
    grep -q '^main = ' "$block" || echo 'main = scene(shots: [shot(duration: 1s)])' >>"$block"
    fxc --check -I "$FX_SOURCE" -I "$FX_SOURCE/examples" "$block"
done
