#!/usr/bin/env bash
# The pinned hashes on two Vulkan drivers, with the sort and loads that a GPU gets and with those for
# software, and with the validation layer silent.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe" "$swiftshader"

# The layer reports on standard output, where any word from it spoils the listing.
use_validation
export LP_NUM_THREADS=0

# check_each LABEL SCENE...
check_each() {
    local scene
    for scene in "${@:2}"; do
        (check_pinned "$scene" --device vulkan) 2>err || fail "$1: $(grep -v '^LAYER' err)"
        was_validated
    done
}

for scene in "${pinned_scenes[@]}"; do
    compile_pinned "$scene" --cpu none
done

export VK_DRIVER_FILES=$lavapipe
use_loaders watching posing
# No GPU has lavapipe's optimiser, which takes a third of the time. The next run has it.
GALLIVM_PERF=nopt FX_DEVICE_TYPES=2 FX_FLUSHES=1 check_each 'lavapipe as a GPU' "${pinned_scenes[@]}"
use_loaders pacing
FX_PACE=early check_each lavapipe "${pinned_scenes[@]}"

export VK_DRIVER_FILES=$swiftshader
FX_PACE=late check_each SwiftShader "${pinned_scenes[@]}"
