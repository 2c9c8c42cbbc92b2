# shellcheck shell=bash
# The scenes whose hashes are pinned, and how they are compiled and played.

# shellcheck disable=SC2034 # the tests use it
pinned_scenes=(free_swarm boids puddle)

# compile_pinned NAME OPTION...: to NAME.pack
compile_pinned() {
    local name=$1
    shift
    case $name in
    free_swarm) fxc "$FX_SOURCE/examples/free_swarm.fx" -o "$name.pack" "$@" ;;
    boids) fxc "$FX_SOURCE/bench/boids.fx" -D count=1_000 -o "$name.pack" "$@" ;;
    puddle) fxc "$FX_SOURCE/tests/tools/puddle.fx" -o "$name.pack" "$@" ;;
    esac
}

# The films last 10 s. At 60 steps a second the last frame, at 9.99 s, lies between steps 599 and
# 600, and most of the others fall between steps too.
digest_pinned() {
    local name=$1
    shift
    fxplay "$name.pack" --digest --size 320x180 --fps 100 --frames 0-999:111 "$@"
}

check_pinned() {
    echo "$*"
    digest_pinned "$@" >listing
    diff -u "$FX_SOURCE/tests/tools/$1.digest" listing ||
        fail "$* gives other bits. If that is meant: make pins"
}
