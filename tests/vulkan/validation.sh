#!/usr/bin/env bash
# The Khronos validation layer, with its synchronisation checks, finds nothing in the device's work.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe" "$swiftshader"

use_validation
use_loaders watching
export VK_DRIVER_FILES=$lavapipe:$swiftshader FX_TEST_SKIP='large*'

for name in passes chains kernels loops bindings; do
    exits 0 "$FX_BUILD/tests/vulkan/$name.test"
    was_validated
    if grep -E -m 10 'Validation (Error|Warning|Performance)|VUID-|SYNC-' out err; then
        fail "in $name.test"
    fi
done
