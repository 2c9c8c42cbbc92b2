# shellcheck shell=bash
# After tools/common.sh: the scenes whose hashes are pinned, and how they are compiled and played.
# shellcheck source=tests/pins/listing.sh
source "$FX_SOURCE/tests/pins/listing.sh"

pins=$FX_SOURCE/tests/pins
# The long runs give a fault in the last bit 600 steps to grow. The others hold every effect.
long_runs=(free_swarm boids puddle)
# shellcheck disable=SC2034 # the tests use it
pinned_scenes=("${long_runs[@]}" forces cloth events layers surfaces film shaders color images assets)

# compile_pinned NAME OPTION...: to NAME.pack
compile_pinned() {
    local name=$1
    shift
    case $name in
    free_swarm) fxc "$FX_SOURCE/examples/free_swarm.fx" -o "$name.pack" "$@" ;;
    boids) fxc "$FX_SOURCE/bench/boids.fx" -D count=1_000 -o "$name.pack" "$@" ;;
    *) fxc --strict "$pins/$name.fx" -o "$name.pack" "$@" ;;
    esac
}

# list_pinned NAME OPTION...
list_pinned() {
    local pack=$1.pack name=$1
    shift
    case $name in
    # These films last 10 s. At 60 steps a second the last frame, at 9.99 s, lies between steps 599
    # and 600, and most of the others fall between steps too.
    free_swarm | boids | puddle) list_frames "$pack" --size 320x180 --fps 100 --frames 0-999:111 "$@" ;;
    layers | surfaces) list_frames "$pack" "$@" && list_passes "$pack" --alpha "$@" ;;
    film) list_frames "$pack" --motion-blur 3 --shutter 0.9 "$@" ;;
    *) list_frames "$pack" "$@" ;;
    esac
}

check_pinned() {
    echo "$*"
    list_pinned "$@" >listing
    diff -u "$pins/$1.digest" listing || fail "$* gives other bits. If that is meant: make pins"
}
