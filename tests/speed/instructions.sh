#!/usr/bin/env bash
# usage: instructions.sh [--rewrite]
# Small versions of the three benchmarks take at most 5% more instructions than instructions.txt
# says. `make counts` rewrites that file.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
figures=$FX_SOURCE/tests/speed/instructions.txt

# Unlike a missing program, another kind of machine is no fault of CI's.
pass_over() {
    echo "skipped: $*"
    exit 77
}

compiler="$(cc -dumpmachine) $(cc -v 2>&1 | grep -oE '(gcc|clang) version [0-9]+')"
if [[ ${1:-} != --rewrite && $compiler != "$(head -n 1 "$figures")" ]]; then
    pass_over "the figures are for $(head -n 1 "$figures"), and cc is $compiler"
fi
fxplay --devices >devices 2>/dev/null
grep -qx cpu:x86-64-v3 devices || pass_over "this processor cannot run x86-64-v3 code"
need valgrind nm pkg-config
nm -u "$FX_BUILD/libfx.a" >symbols
! grep -qE '__(a|t|ub)san_|__gcov' symbols || pass_over "this build is instrumented"

# Kernels have flags of their own. The CPU device is built again here, so that CFLAGS reach only the
# little that the player does between passes.
read -ra libraries < <(pkg-config --cflags --libs libcjson libxxhash libzstd)
cc -std=c11 -O2 -pthread -D_GNU_SOURCE -I"$FX_SOURCE" -o play \
    "$FX_SOURCE"/tests/speed/play.c "$FX_SOURCE"/runtime/cpu/*.c \
    "$FX_BUILD"/libfx{,format,base}.a "${libraries[@]}" -ldl -lm -Wl,--strip-debug

# count BENCHMARK NODE TIME LATER-TIME [FXC-OPTION...]
count() {
    fxc "$FX_SOURCE/bench/$1.fx" --cpu x86-64-v3 -o scene.pack "${@:5}"
    valgrind --quiet --tool=callgrind --toggle-collect=counted --callgrind-out-file=profile \
        ./play scene.pack "${@:2:3}"
    echo "$1 $(sed -n 's/^totals: //p' profile)"
}

{
    echo "$compiler"
    count boids node.swarm 0.02 0.15 -D count=8000
    count bulb image 0 1
    count dam node.water 0.01 0.05 -D cells=16
} >counts

if [[ ${1:-} == --rewrite ]]; then
    tee "$figures" <counts
    exit
fi
# A count of under half is taken for a measurement that broke, and one that is right is worth keeping.
awk 'FNR == 1 { next }
    NR == FNR { figure[$1] = $2; next }
    {
        printf "%s: %.0f instructions, against %.0f\n", $1, $2, figure[$1]
        if (!($2 <= 1.05 * figure[$1] && $2 > figure[$1] / 2)) is_wrong = 1
    }
    END { exit is_wrong }' "$figures" counts ||
    fail "a count rose by over 5%, or halved; if that is meant, run make counts"
