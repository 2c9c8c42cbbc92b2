# shellcheck shell=bash
# After common.sh: a quick look at all of a scene, with few particles and pixels.
need jq convert

# play_small SCENE.fx FXPLAY-OPTION...: near the start of each shot, and in the middle of each
# transition. Every float must be finite. $preroll, if it is set, replaces a scene's param of that name.
play_small() {
    local scene=$1 least settings=() frames
    shift
    if least=$(grep -oP '^param count = .* in \K[0-9_]+' "$scene"); then
        settings+=(-D "count=$((${least//_/} > 200 ? ${least//_/} : 200))")
    fi
    if least=$(grep -oP '^param cells = .* in \K[0-9]+' "$scene"); then
        settings+=(-D "cells=$least")
    fi
    if [[ ${preroll:-} ]] && grep -q '^param preroll = ' "$scene"; then
        settings+=(-D "preroll=$preroll")
    fi
    exits 0 fxc "$scene" "${settings[@]}" -o small.pack

    frames=$(fxplay small.pack --plan | jq -rs '
        group_by([.shot, .transition]) | map(.[if .[0].transition then length / 2 | floor else 2 end].frame)
        | sort | join(",")')
    rm -f frame*.png
    exits 0 fxplay small.pack --size 48x27 --frames "$frames" --stats stats.json -o 'frame####.png' "$@"
    equal "$(jq '.counters["floats that were not finite"]' stats.json)" 0
}

# more_colors_than COUNT: in each frame of that
more_colors_than() {
    local picture
    for picture in frame*.png; do
        (($(convert "$picture" -format %k info:) > $1)) || fail "$picture is blank"
    done
}
