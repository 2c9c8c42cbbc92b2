#!/usr/bin/env bash
# On AMD's cards, no kernel of the examples spills, and those of the benchmarks have not grown.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"
need "/usr/share/vulkan/icd.d/radeon_icd.$(uname -m).json" cc pkg-config
! is_sanitized || exit 77
amd=(bash "$FX_SOURCE/bench/amd" --tools "$FX_BUILD")

exits 0 "${amd[@]}"
cat err
for scene in "$FX_SOURCE"/examples/*.fx; do
    contains out "^\| $(basename "$scene" .fx) "
done
[[ -z ${CI:-} || ! -s err ]] || fail "the baseline is for another driver"

# More values are carried round this loop than a card has registers.
cat >crowded.fx <<END
fn stirred(first) {
$(for i in {0..299}; do echo "var w$i = first + $i"; done)
    for i in range(0, first) {
$(for i in {0..299}; do echo "w$i = w$i * 3 + w$(((i + 1) % 300))"; done)
    }
    return w0
}
words = map(1000, stirred)
main = scene(shots: shot(1s, []))
END
exits 1 "${amd[@]}" crowded.fx
contains err '^crowded, .*: spills [0-9]+ bytes on navi21'

# compares STATUS NAME INSTRUCTIONS REGISTERS: one kernel of two, which had 100 and 40
compares() {
    local line='navi21\tboids\t%s\t%s\t%s\n'
    # shellcheck disable=SC2059 # it is the format
    {
        printf "Mesa\n$line$line" step 100 40 draw 1000 64 >before
        printf "Mesa\n$line$line" "${@:2}" draw 1000 64 >now
    }
    exits "$1" awk -f "$FX_SOURCE/bench/radv/compare.awk" before now
}
compares 0 step 105 40
compares 1 step 106 40
compares 1 step 90 48
compares 0 advance 105 40
compares 1 advance 106 40
contains out '^boids, renamed kernels, on navi21: 106 instructions, against 100'
