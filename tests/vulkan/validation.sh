#!/bin/bash
# The Khronos validation layer, with its synchronisation checks, finds nothing in the device's work.
set -euo pipefail

export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
# The loader passes over a layer that is missing, so have it say which it put in.
export VK_LOADER_DEBUG=layer
# The layer itself leaks. These programs are checked for leaks when they run without it.
export ASAN_OPTIONS=detect_leaks=0
export FX_TEST_SKIP='large*'

for name in passes kernels loops bindings; do
    status=0
    output=$("$FX_BUILD/tests/vulkan/$name.test" 2>&1) || status=$?
    if ((status != 0)); then
        echo "$output"
        exit "$status"
    fi
    if ! grep -q "Insert.* layer .*$VK_INSTANCE_LAYERS" <<<"$output"; then
        echo "the validation layer is missing (Debian: vulkan-validationlayers)"
        if [[ ${CI:-} ]]; then exit 1; else exit 77; fi
    fi
    if grep -E -m 10 'Validation (Error|Warning|Performance)|VUID-|SYNC-' <<<"$output"; then
        exit 1
    fi
done
