#!/usr/bin/env bash
# Damage anywhere in a finished file is found, in every format.
# shellcheck source=tests/export/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg

# flip FILE PLACE: changes one bit
flip() {
    local byte
    byte=$(od -An -tu1 -j "$2" -N 1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 1)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# notices FILE COMMAND...: the command exits with 1 after each kind of damage
notices() {
    local file=$1 size place
    shift
    cp "$file" whole
    size=$(stat -c %s whole)
    for place in 4 9 30 $((size / 3)) $((size / 2)) $((size - 50)) $((size - 1)); do
        flip "$file" "$place"
        exits 1 "$@"
        cp whole "$file"
    done
    for place in $((size - 1)) $((size + 1)) 0; do
        truncate -s "$place" "$file"
        exits 1 "$@"
        cp whole "$file"
    done
    exits 0 "$@"
}

for name in film.{mp4,mov,mkv,webm,gif}; do
    film=(play --frames 28-33 -o "$name")
    "${film[@]}"
    equal "$(ffmpeg -nostdin -v warning -i "$name" -an -f framecrc - 2>err | grep -vc '^#')" 6
    equal "$(sed '/Guessed Channel Layout/d' err)" ""
    notices "$name" "${film[@]}" --missing
    flip "$name" $(($(stat -c %s "$name") / 2))
    "${film[@]}" --skip-existing
    cmp "$name" whole
done

for kind in png exr; do
    frames=(play --frames 5-6 --passes depth -o "#.$kind")
    "${frames[@]}"
    notices "6.$kind" "${frames[@]}" --missing
    notices "6.$kind" play --frames 5-6 --encode "#.$kind" -o encoded.gif
done
notices 5.depth.exr "${frames[@]}" --missing

# Frames that another program wrote have only zlib's checksums.
for compression in zip1 zip16; do
    ffmpeg -nostdin -v error -y -i 6.png -compression $compression -update 1 graded6.exr
    play --frames 6 --encode 'graded#.exr' -o encoded.gif
    flip graded6.exr $(($(stat -c %s graded6.exr) - 8))
    refuses 1 'frame 6 is damaged' play --frames 6 --encode 'graded#.exr' -o encoded.gif
done
