#!/usr/bin/env bash
# usage: example.sh SCENE.fx
# An example gives the same bits on the CPU and on Vulkan, at the start of each of its shots and in
# the middle of each transition, and it looks like its reference picture.
scene=$(realpath "$1")
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/small_play.sh
source "$here/small_play.sh"
# shellcheck source=tests/pictures/pictures.sh
source "$FX_SOURCE/tests/pictures/pictures.sh"

take_picture "$scene"
check_picture "$(basename "$scene" .fx)"

need "$lavapipe"
export VK_DRIVER_FILES=$lavapipe

# Lavapipe would spend most of the test optimising. tests/kernels runs it with its optimiser.
# At this size, handing work to its threads costs more than the work.
export GALLIVM_PERF=nopt LP_NUM_THREADS=0

play_small "$scene" --verify
contains out 'verified: the same bits'
more_colors_than 8
