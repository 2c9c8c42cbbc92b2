#!/usr/bin/env bash
# An export, a recording or a bake whose Vulkan device is lost tries once more, and then exits with 3.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe"

fxc "$FX_SOURCE/tests/seeking/scene.fx" -o scene.pack
fxplay scene.pack --device cpu --motion-blur 2 --digest >straight

mkdir loader
cc -shared -fPIC -Wl,-z,nodelete -o loader/libvulkan.so.1 \
    "$FX_SOURCE/tests/seeking/losing_loader.c" -ldl
FX_REAL_LOADER=$(realpath "$(cc -print-file-name=libvulkan.so.1)")
export FX_REAL_LOADER VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt
losing() {
    FX_LOSE_AT=$1 LD_LIBRARY_PATH=$PWD/loader fxplay scene.pack --device vulkan "${@:2}"
}

# The self-test takes fewer than 200 submissions, and a frame more than 10.
exits 0 losing 300 --motion-blur 2 --frames 0-39 --digest
equal "$(cat out)" "$(head -40 straight)"
equal "$(grep -c 'device was lost.*trying once more' err)" 1

mkdir frames
exits 3 losing 300,700 --motion-blur 2 --digest -o 'frames/###.png'
equal "$(grep -c 'device was lost' err)" 2
equal "$(cat out)" "$(head -"$(wc -l <out)" straight)"
no_temporaries

exits 0 losing 300 --frames 0-39 --record lost.fxt
contains err 'trying once more'
exits 0 fxplay scene.pack --device cpu --frames 0-39 --record kept.fxt
cmp lost.fxt kept.fxt

exits 0 losing 200 --bake --cache cache
contains err 'trying once more'
exits 0 fxplay scene.pack --device cpu --motion-blur 2 --cache cache --frames 5-191:16 --digest
equal "$(cat out err)" "$(sed -n 6~16p straight)"

# A frame comes to the host while the next is drawn. Lose the last one, and then the one before too.
# With this clock every run has the same number of submissions.
use_loaders hasty
FX_REAL_LOADER=$LD_LIBRARY_PATH/hasty.so
FX_COUNT_TO=count losing '' --motion-blur 2 --frames 0-2 -o 'kept_#.png' --stats stats.json
for back in 0 1; do
    exits 0 losing $(($(cat count) - back)) --motion-blur 2 --frames 0-2 -o "lost${back}_#.png" --stats stats.json
    contains err 'trying once more'
    cmp <(cat kept_?.png) <(cat "lost$back"_?.png)
done
