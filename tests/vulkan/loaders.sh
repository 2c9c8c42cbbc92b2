# shellcheck shell=bash
# After tools/common.sh: stand-ins for the Vulkan loader, and the validation layer.
need cc

# use_loaders NAME...: from now on, calls go through each tests/vulkan/NAME_loader.c in turn
use_loaders() {
    local folder next i
    folder=$(mktemp -d "$PWD/loaders.XXXXXX")
    next=$(realpath "$(cc -print-file-name=libvulkan.so.1)")
    for ((i = $#; i > 0; i--)); do
        cc -O1 -shared -fPIC -Wl,-z,nodelete -I"$FX_SOURCE" "-DNEXT_LOADER=\"$next\"" \
            -o "$folder/${!i}.so" "$FX_SOURCE/tests/vulkan/${!i}_loader.c" -ldl
        next=$folder/${!i}.so
    done
    ln -s "$next" "$folder/libvulkan.so.1"
    export LD_LIBRARY_PATH=$folder
}

# From now on the layer reports faults on standard output, with hazards within a submission and
# between them. It sees the second kind only where the host has not waited.
use_validation() {
    need /usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
    VK_LAYER_ENABLES+=:VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT
    # The loader passes over a layer that is missing, so have it say which it put in.
    export VK_LOADER_DEBUG=layer
    # The layer itself leaks. Programs are checked for leaks when they run without it.
    export ASAN_OPTIONS=detect_leaks=0
}

# was_validated: of the run that left the file err
was_validated() {
    contains err 'Insert instance layer.*VK_LAYER_KHRONOS_validation'
}
