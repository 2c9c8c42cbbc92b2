#!/usr/bin/env bash
# Every example gives the CPU's bits with the sort and loads that a GPU gets. tools/example.sh has
# played them with those for software drivers, so lavapipe has most of their kernels in its cache.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/tools/small_play.sh
source "$here/small_play.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe"

use_loaders pacing posing
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt LP_NUM_THREADS=0
export FX_DEVICE_TYPES=2 FX_FLUSHES=1 FX_PACE=late
preroll=0.25s

for scene in "$FX_SOURCE"/examples/*.fx; do
    echo "$scene"
    play_small "$scene" --device cpu --digest
    mv out expected
    play_small "$scene" --device vulkan --digest
    diff expected out
    equal "$(jq -r .device stats.json)" 'vulkan:0 (discrete 0)'
done
