#!/usr/bin/env bash
# The pinned hashes from every CPU build that runs here, and from both C compilers.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
# shellcheck source=tests/pins/pinned.sh
source "$FX_SOURCE/tests/pins/pinned.sh"
need gcc clang

# Widest first, and scalar last.
mapfile -t builds < <(fxplay --devices 2>/dev/null | sed -n 's/^cpu://p')
((${#builds[@]} >= 2)) || fail "this processor has no SIMD build"
# The kernel cache goes by the compiler's name, and the other tests have filled it for cc.
[[ $(realpath "$(command -v cc)") == "$(realpath "$(command -v gcc)")" ]] || export CC=gcc

for scene in "${pinned_scenes[@]}"; do
    compile_pinned "$scene" --cpu "$(IFS=, && echo "${builds[*]}")"
    for build in "${builds[@]}"; do
        check_pinned "$scene" --device "cpu:$build" --threads 2
    done

    CC=clang compile_pinned "$scene" --cpu "${builds[0]}"
    check_pinned "$scene" --device "cpu:${builds[0]}"
done
