#!/usr/bin/env bash
# Random films of every kind of layer, group, clip and transition have the same bits on the CPU and
# on Vulkan, in bands and whole, and in a frame alone and one that is played up to.
# FX_TEST_SEEDS=FIRST-LAST chooses other films.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need jq ffmpeg "$lavapipe"
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt # it would spend most of the test optimising

cp "$FX_SOURCE"/tests/pins/assets/{photo.png,reel.gif,wedge.obj} .

generate() {
    awk -v seed="$1" -f "$FX_SOURCE/tests/scale/expand.awk" "$FX_SOURCE/tests/scale/films.grammar"
}

# The layers that a file never calls, and the choices that it never makes for them or for a shot.
# Where a flat layer is anchored and how text is aligned change only numbers.
fxc --ops --json >ops.json
uncovered() {
    jq -r --rawfile films "$1" '
        [.operators[] | select(.kind == "function" and (.type | IN("Layer", "Shot")))
            | "\\b\(.name)\\(",
              (.parameters[] | select(.name | IN("anchor", "align") | not) | .type // ""
                | scan("\\.\\w+") | "\\\(.)\\b")]
        | unique[] | select(. as $pattern | $films | test($pattern) | not) | gsub("\\\\b|\\\\"; "")
    ' ops.json | xargs
}

usual_seeds=0-2
for seed in $(seq "${usual_seeds%-*}" "${usual_seeds#*-}"); do generate "$seed"; done >films
equal "$(uncovered films)" ""
sed -E 's/\blinks\(/other(/g; s/\.multiply\b/.other/g' films >fewer
equal "$(uncovered fewer)" ".multiply links("

at_exit() {
    (($1 == 0)) || [[ ! -e film.fx ]] || printf 'Seed %s is:\n%s\n' "$seed" "$(cat film.fx)" >&2
}

# A shot has four frames, and a transition takes the first two or three.
frame_count=20
late_frames=(5 9 13 17 19)

# play FOLDER OPTION...: the frames as files, with their digests
play() {
    mkdir -p "$1"
    exits 0 fxplay film.pack -o "$1/##.$format" --digest --device cpu "${manner[@]}" "${@:2}"
    cat out >>"$1.digests"
}

# agrees FOLDER COUNT: it has so many frames, and they are those of whole/
agrees() {
    local file
    for file in "$1"/*; do
        cmp "$file" "whole/${file#*/}" || fail "'$1' differs, with '${manner[*]}'"
    done
    [[ $(grep -cxFf "$1.digests" whole.digests) == "$2" ]] ||
        fail "the digests of '$1' differ, with '${manner[*]}'"
}

# compare FORMAT OPTION...: leaves the frames in whole/
compare() {
    local format=$1 manner=("${@:2}") frame
    rm -rf whole bands alone vulkan ./*.digests
    play whole
    equal "$(cut -d' ' -f3 whole.digests | sort -u | wc -l)" $frame_count
    play bands --fragment-rows $((5 + seed % 23))
    agrees bands $frame_count
    for frame in "${late_frames[@]}"; do play alone --frames "$frame"; done
    agrees alone ${#late_frames[@]}
    play vulkan --device vulkan --frames "$(IFS=, && echo "${late_frames[*]}")"
    agrees vulkan ${#late_frames[@]}
}

# For each shot, the most layers that cover a two-hundredth of a frame. The id pass has them in red.
layers_seen() {
    ffmpeg -nostdin -v error -i 'whole/%02d.id.exr' -f rawvideo -pix_fmt gbrpf32le ids.raw -y
    od -An -v -tf4 -w$(($(stat -c %s ids.raw) / frame_count / 3)) ids.raw | awk 'NR % 3 == 0 {
        split("", area)
        count = 0
        for (i = 1; i <= NF; i++)
            count += $i > 0 && ++area[$i] == int(NF / 200)
        shot = int((NR - 1) / 12)
        most[shot] = count > most[shot] ? count : most[shot] + 0
    } END { for (shot = 0; shot in most; shot++) print most[shot] }'
}

seeds=${FX_TEST_SEEDS:-$usual_seeds}
for seed in $(seq "${seeds%-*}" "${seeds#*-}"); do
    generate "$seed" >film.fx
    exits 0 fxc -w film.fx
    compare png
    compare exr --motion-blur 3 --shutter 1 --alpha --passes depth,normal,id
    layers_seen >seen
    equal "$(grep -cvx 0 seen)" 5
    echo "seed $seed: layers seen in each shot: $(xargs <seen)"
done
