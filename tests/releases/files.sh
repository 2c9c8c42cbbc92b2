#!/usr/bin/env bash
# The packs, bake and recording of each release open, and give what they gave. Its operators remain.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/releases/kept.sh
source "$FX_SOURCE/tests/releases/kept.sh"
need "$lavapipe" jq
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt

# counts FOLDER NAME FRAME OPTION...: steps made, and checkpoints loaded or not of use
counts() {
    exits 0 fxplay "$2.pack" --frames "$3" --expect "$1/$2.digest" --stats stats.json "${@:4}"
    jq -r '"\(.steps) \(.cache.loaded // 0) \(.cache.stale + .cache.damaged // 0)"' stats.json
}

check_release() {
    local device name
    for device in cpu vulkan; do
        check_packs "$1" --device $device
        equal "$(counts "$1" flock 14 --device $device --cache flock.bake)" "18 2 0"
    done
    equal "$(counts "$1" flock 14 --device cpu)" "58 0 0"
    equal "$(counts "$1" pool 3 --device cpu --cache pool.bake)" "8 1 0"

    for name in "${kept_packs[@]}"; do
        exits 0 fxplay "$name.pack" --device cpu --expect "$1/$name.digest" --fragment-rows 16
        exits 0 fxplay "$name.pack" --device cpu --bake --cache "$name.bake" --stats stats.json
        equal "$(jq -c '[.steps, .cache.written]' stats.json)" '[0,0]'
    done
    refuses 1 'frame 1: the state' fxplay flock.pack --device cpu --frames 1 --expect "$1/flock.digest" --set speed=5

    # Its C source still builds, for each target.
    for name in "${kept_packs[@]}"; do
        for device in $(fxplay --devices | grep '^cpu:'); do
            fxc "$name.pack" --cpu "${device#cpu:}" -o rebuilt.pack
            exits 0 fxplay rebuilt.pack --device "$device" --expect "$1/$name.digest"
        done
    done

    fxtrack dump flock.fxt | diff -u flock.dump -
    fxplay flock.pack --device cpu --frames 0-14:2 --record again.fxt
    fxtrack dump again.fxt | diff -u flock.dump -

    # Its operators are in the prelude, and new parameters come after the old.
    equal "$(list_operators | awk 'NR == FNR { now[$0]; next }
        { for (line in now) if (index(line, $0) == 1) next; print }' - "$1/operators")" ""
}

for_each_release files check_release
