#!/bin/bash
# Without a Vulkan loader or driver there is one line that says what to install, and nothing else.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# usage: expect PATTERN NAME=VALUE...
expect() {
    local pattern=$1 output
    shift
    output=$(env "$@" "$FX_BUILD/tests/vulkan/faults.test" 2>&1) || true
    if [[ $output == *$'\n'* || ! $output =~ $pattern ]]; then
        echo "with $*, expected one line like '$pattern', but got: $output"
        exit 1
    fi
}

touch "$scratch/libvulkan.so.1"
expect '^the Vulkan loader .* is missing: install .*libvulkan1' LD_LIBRARY_PATH="$scratch"

# The second wording is for a machine that really has no loader.
no_driver='^(no Vulkan driver was found|the Vulkan loader .*): install .*mesa-vulkan-drivers'
expect "$no_driver" VK_DRIVER_FILES="$scratch/absent.json"
echo '{"file_format_version": "1.0.0", "ICD": {"library_path": "./absent.so", "api_version": "1.3.0"}}' \
    >"$scratch/driver.json"
expect "$no_driver" VK_DRIVER_FILES="$scratch/driver.json"
