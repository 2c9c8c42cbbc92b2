#!/usr/bin/env bash
# The pinned hashes on two Vulkan drivers, with the validation layer silent.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"
need "$lavapipe" "$swiftshader" /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json

# The layer reports on standard output, where any word from it spoils the listing. The loader says
# on standard error which layers it put in.
export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer
export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT

for scene in "${pinned_scenes[@]}"; do
    compile_pinned "$scene" --cpu none
    for driver in "$lavapipe" "$swiftshader"; do
        export VK_DRIVER_FILES=$driver
        (check_pinned "$scene" --device vulkan) 2>err || fail "$driver: $(grep -v '^LAYER' err)"
        contains err 'Insert instance layer.*VK_LAYER_KHRONOS_validation'
    done
done
