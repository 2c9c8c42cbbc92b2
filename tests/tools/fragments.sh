#!/bin/bash
# --fragment-rows, and the bands that a huge frame gets without it.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"

fxc -w "$here/small.fx" -o small.pack
play() {
    fxplay small.pack --device cpu "$@"
}

# The samples of each band go back over several steps.
blurred=(--digest --frames "7,8" --fps 10 --motion-blur 3 --shutter 1)
play "${blurred[@]}" >whole
different "$(sed -n 1p whole | cut -d' ' -f3)" "$(sed -n 2p whole | cut -d' ' -f3)"
for rows in 1 13 54 1000; do
    equal "$(play "${blurred[@]}" --fragment-rows $rows)" "$(cat whole)"
done

# same_files NAME OPTION...: with the same digest, too
same_files() {
    local name=$1
    shift
    rm -rf all parts
    mkdir all parts
    play -o "all/$name" --frames 9 --digest "$@" >all/digest 2>err
    play -o "parts/$name" --frames 9 --digest --fragment-rows 7 "$@" >parts/digest 2>err
    [[ -s all/$name && -s all/digest ]] || fail "$name was not made"
    diff -r all parts
}
same_files still.png
same_files still.png --alpha --codec png16
same_files still.exr --alpha --passes depth,normal,id
same_files film.mkv

figure() {
    sed -n "s/^  \"$1\": \([0-9]*\),/\1/p" stats.json
}
play --size 4096x8192 --frames 0 --stats stats.json
equal "$(figure frames)" 1
(($(figure peak_buffer_bytes) < 4096 * 8192 * 4 / 2)) || fail "the frame was not drawn in bands"

refuses 2 "fragment-rows.*from 1" play --digest --fragment-rows 0
refuses 2 "fragment-rows needs -o" play --fragment-rows 8
