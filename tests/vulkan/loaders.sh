# shellcheck shell=bash
# After tools/common.sh: stand-ins for the Vulkan loader.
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
