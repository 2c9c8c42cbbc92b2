#!/usr/bin/env bash
# The pinned hashes over 600 steps, from every CPU build, thread count and C compiler.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/tools/pinned.sh
source "$here/pinned.sh"
need gcc clang

# Widest first, and scalar last.
mapfile -t builds < <(fxplay --devices 2>/dev/null | sed -n 's/^cpu://p')
((${#builds[@]} >= 2)) || fail "this processor has no SIMD build"

for scene in "${pinned_scenes[@]}"; do
    # A listing of still pictures would prove little.
    equal "$(cut -d' ' -f2,3 "$here/$scene.digest" | tr ' ' '\n' | sort -u | wc -l)" 20

    CC=gcc compile_pinned "$scene" --cpu "$(IFS=, && echo "${builds[*]}")"
    for threads in 1 2 7; do
        check_pinned "$scene" --device "cpu:${builds[0]}" --threads "$threads"
    done
    for build in "${builds[@]:1}"; do
        check_pinned "$scene" --device "cpu:$build" --threads 2
    done

    CC=clang compile_pinned "$scene" --cpu "${builds[0]}"
    check_pinned "$scene" --device "cpu:${builds[0]}"
done
