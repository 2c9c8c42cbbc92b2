#!/usr/bin/env bash
# What a pack declares of its picture: any number of prepasses, and any planes.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need ffmpeg jq xz "$lavapipe"
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt

fxc "$here/post_chain.fx" -o post.pack
play() {
    fxplay post.pack --device cpu --frames 3-4 "$@"
}

# Bands have the bits of the whole frame, whichever prepasses are needed.
for settings in first=2,second=3 first=2,second=0 first=0,second=3 first=0,second=0; do
    options=(--digest --set "${settings%,*}" --set "${settings#*,}")
    play "${options[@]}" >"$settings"
    for rows in 1 17 50; do
        equal "$(play "${options[@]}" --fragment-rows $rows)" "$(<"$settings")"
    done
done
equal "$(play --digest --motion-blur 3 --fragment-rows 9)" "$(play --digest --motion-blur 3)"
exits 0 fxplay post.pack --device vulkan --frames 3 --fragment-rows 30 --expect first=2,second=3

# The second bloom gathers what the first has made.
different "$(<first=2,second=3)" "$(<first=2,second=0)"
different "$(<first=2,second=0)" "$(<first=0,second=0)"
equal "$(<first=0,second=3)" "$(<first=0,second=0)"

# An effect reads no farther than it has declared.
different "$(play --digest --set shift=10)" "$(<first=2,second=3)"
equal "$(play --digest --set shift=60)" "$(<first=2,second=3)"
equal "$(play --digest --set shift=60 --fragment-rows 5)" "$(<first=2,second=3)"

# pixel FILE FORMAT: the channels at column 5 of row 70, as FFmpeg orders them
pixel() {
    ffmpeg -v error -i "$1" -vf crop=1:1:5:70 -f rawvideo -pix_fmt "$2" - | od -An -v -t f4 | xargs
}
equal "$(fxplay post.pack --info | jq -r '.passes | join(" ")')" \
    "depth normal id place count with apart wide odd"
play -o '#.png' --passes place,count --passes with,apart,place --fragment-rows 32
equal "$(pixel 3.place.exr gbrpf32le)" "70 0 5"
equal "$(pixel 3.count.exr gbrpf32le)" "-1 0 $((-20000070 + (1 << 24)))"
equal "$(pixel 3.with.exr grayf32le) $(pixel 3.apart.exr grayf32le)" "0 1"
refuses 1 "the pass 'wide' needs more channels" play -o 'no.#.png' --passes wide
refuses 2 "'odd' cannot be drawn with the other planes" play -o 'no.#.png' --passes depth,odd
refuses 2 "'float' is not one of depth, normal, id, place" play -o 'no.#.png' --passes float

# refuses_plane PLANE PATTERN
refuses_plane() {
    echo "import std.render.request (Plane)
        plain = scene(shot(1s))
        main = with(plain, planes: flatten([plain.planes, $1]))" >bad.fx
    exits 1 fxc --check bad.fx
    contains err "$2"
}
refuses_plane 'Plane("glow", "ligh")' 'no field "ligh" for the plane "glow"'
refuses_plane 'Plane("glow", [])' 'the plane "glow" has no fields'
refuses_plane 'Plane("depth", "light")' 'two planes named "depth"'
refuses_plane 'Plane("glow", "light", own_run: int(scene_time))' 'own_run. of a Plane must be a constant'

# A pack of version 1 declares nothing, and has every form. These sums are from release 0.1.
tar -xf "$FX_SOURCE/tests/releases/0.1/files.tar.xz" ./flock.pack
# sum FILE FORMAT OPTION...
sum() {
    fxplay flock.pack --device cpu --frames 5 --fragment-rows 16 -o "$1" "${@:3}"
    ffmpeg -v error -i "$1" -f rawvideo -pix_fmt "$2" - | cksum | cut -d' ' -f1
}
for alpha in "" --alpha --linear-alpha; do
    echo "$(sum a.png rgba $alpha) $(sum a.png rgba64be --codec png16 $alpha)" \
        "$(sum a.exr "gbr${alpha:+a}pf32le" $alpha)"
done >sums
diff -u - sums <<'END'
4057858708 1067375951 3342504060
3647903754 1557454605 3360979979
4287979784 2602520880 3360979979
END
