# shellcheck shell=bash
# After tools/common.sh: an example's reference picture, and whether another looks the same.
need convert identify jq

pictures=$FX_SOURCE/tests/pictures

# moment_of NAME: sets $frames, and $defines to the options of fxc
moment_of() {
    local params param
    read -r _ frames params < <(grep "^$1 " "$pictures/moments") ||
        fail "add $1 to tests/pictures/moments, and then: make pictures"
    defines=()
    for param in $params; do
        defines+=(-D "$param")
    done
}

# take_picture SCENE.fx [FXC-OPTION]...: its frames side by side, as picture.png
take_picture() {
    local frames defines folder size
    moment_of "$(basename "$1" .fx)"
    fxc "$@" "${defines[@]}" -o picture.pack
    size=$(fxplay picture.pack --info | jq -r '"\(18 * .size[0] / .size[1] | round * 4)x72"')
    folder=$(mktemp -d frames.XXXXXX)
    exits 0 fxplay picture.pack --device cpu --size "$size" --frames "$frames" -o "$folder/####.png"
    convert "$folder"/*.png +append -strip PNG24:picture.png
}

# changed_cells A.png B.png: how many cells of 4 by 4 pixels differ in the mean of some channel by
# more than 3 levels. Dither moves a mean by less than that.
changed_cells() {
    equal "$(identify -format %wx%h "$1")" "$(identify -format %wx%h "$2")"
    convert "$1" "$2" -scale 25% -compose difference -composite -separate -evaluate-sequence max \
        -threshold $((3 * 257)) -format '%[fx:round(mean * w * h)]' info:
}

# The last bit of a position can move an edge over a sample, and so change a cell or two.
looks_alike() {
    local changed
    changed=$(changed_cells "$@") && ((changed <= 2))
}

# check_picture NAME: picture.png, which is kept for a look if it fails
check_picture() {
    looks_alike picture.png "$pictures/$1.png" && return
    mkdir -p "$FX_BUILD/tests/pictures"
    cp picture.png "$FX_BUILD/tests/pictures/$1.new.png"
    fail "$(changed_cells picture.png "$pictures/$1.png") cells of $FX_BUILD/tests/pictures/$1.new.png" \
        "differ from tests/pictures/$1.png. If that is meant: make pictures"
}
