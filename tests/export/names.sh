#!/usr/bin/env bash
# Only what is meant as a frame's number is replaced by one.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
play --frames 7 --record reel.fxt

# writes NAME EXPECTED: in fxplay's pictures and passes, and in fxtrack's tables
writes() {
    local folder='f %04d ####'
    mkdir "$folder"
    play --frames 7 -o "$folder/$1.png" --passes id
    fxtrack export reel.fxt -o "$folder/$1.csv"
    equal "$(LC_ALL=C ls "$folder")" "$(printf '%s\n' "$2".{csv,id.exr,png})"
    rm -r "$folder"
}
for name in '50%done' '100%2days' 'my%20dog' 'a%20d' '50%' '%s%n' 'take#2' 'C#' '#1 hit' 'a:b' '5%dé'; do
    writes "$name" "$name"
done
writes 'a%04d' a0007
writes '%03dleft' 007left
writes 'a%d' a7
writes 'a####b' a0007b
writes 'a#' a7
writes '50%done ##' '50%done 07'
writes '####-take#2 50%done' '0007-take#2 50%done'

refuses 2 'holds one frame' play --frames 0-1 -o '50%done.png'
refuses 2 'holds one frame' fxfarm reel.pack -o '50%done.png' --chunks 2 --dry-run
for name in 'pipe:1.gif' 'a%04d.gif'; do
    play --frames 7 -o "$name"
    exits 0 play --frames 7 -o "$name" --missing
    rm "$name"
    fxtrack export reel.fxt --size 16x16 -o "$name"
    test -s "$name"
done
