#!/usr/bin/env bash
# What the benchmarks' steps and frames ask of a GPU, as --stats counts it, stays within what
# docs/vulkan.md says.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/vulkan/loaders.sh
source "$FX_SOURCE/tests/vulkan/loaders.sh"
need "$lavapipe" jq

use_loaders hasty posing
export VK_DRIVER_FILES=$lavapipe FX_DEVICE_TYPES=2

# within KIND COMMAND MOST: how many the second run had, beyond the first, for each step or frame
within() {
    local each
    each=$(jq -s "(.[1].commands.$1.$2 - .[0].commands.$1.$2) / (.[1].$1 - .[0].$1)" first second)
    jq -en "$each > 0 and $each <= $3" >/dev/null || fail "$each $2 for each of the $1, and not $3"
}

fxc -w "$FX_SOURCE/examples/free_swarm.fx" -D count=100000 -o swarm.pack
fxplay swarm.pack --device vulkan --fps 60 --frames 1 --stats first
fxplay swarm.pack --device vulkan --fps 60 --frames 1-2 --stats second
within steps dispatches 12
within steps barriers 10
within frames dispatches 35
within frames waits 2

fxc -w "$FX_SOURCE/bench/dam.fx" -o dam.pack
fxplay dam.pack --device vulkan --fps 120 --size 960x540 --frames 2 --stats first
fxplay dam.pack --device vulkan --fps 120 --size 960x540 --frames 3 --stats second
within steps dispatches 200

fxplay swarm.pack --device cpu --size 16x16 --frames 0 --stats first
equal "$(jq .commands first)" null
