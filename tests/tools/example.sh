#!/usr/bin/env bash
# usage: example.sh SCENE.fx
# An example gives the same bits on the CPU and on Vulkan, at the start of each of its shots and in
# the middle of each transition, and its picture is not blank. It runs small, to be quick.
scene=$(realpath "$1")
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need "$lavapipe" jq convert
export VK_DRIVER_FILES=$lavapipe

# Lavapipe would spend most of the test optimising. tests/kernels runs it with its optimiser.
export GALLIVM_PERF=nopt

settings=()
if least=$(grep -oP '^param count = .* in \K[0-9_]+' "$scene"); then
    settings+=(-D "count=$((${least//_/} > 200 ? ${least//_/} : 200))")
fi
if least=$(grep -oP '^param cells = .* in \K[0-9]+' "$scene"); then
    settings+=(-D "cells=$least")
fi
fxc "$scene" "${settings[@]}" -o example.pack

frames=$(fxplay example.pack --plan | jq -rs '
    group_by([.shot, .transition]) | map(.[if .[0].transition then length / 2 | floor else 2 end].frame)
    | sort | join(",")')
exits 0 fxplay example.pack --verify --size 48x27 --frames "$frames" --stats stats.json -o 'frame####.png'
contains out 'verified: the same bits'
equal "$(jq '.counters["floats that were not finite"]' stats.json)" 0
for picture in frame*.png; do
    (($(convert "$picture" -format %k info:) > 8)) || fail "$picture is blank"
done
