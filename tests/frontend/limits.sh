#!/usr/bin/env bash
# Scenes that are huge compile, and those that would never end are refused with a place.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

# Reads a scene that lacks its `main`. A run that grew faster than its scene would meet the limit.
check() {
    { cat && echo 'main = scene(shots: [shot(duration: 1s)])'; } >scene.fx
    (ulimit -t 60 && exits "$1" fxc --check scene.fx)
    (($1 == 0)) || contains err "^scene.fx:[0-9]+:[0-9]+: error: .*$2"
}

# lines COUNT FORMAT: the format is given each number from 1, and the one before it twice.
lines() {
    awk -v count="$1" -v format="$2" \
        'BEGIN { for (i = 1; i <= count; i++) printf format, i, i - 1, i - 1 }'
}

check 0 < <(lines 10000 'n%d = n%d + 1.5\n' | tac && echo 'n0 = time')
check 0 < <(echo 'k = keys(' && lines 20000 '%d: %d,\n' && echo ')')

check 1 'nested too deeply' < <(echo "a = $(lines 5000 '(')1$(lines 5000 ')')")
check 1 'nested too deeply' < <(echo "a = 1$(lines 50000 ' + %d')")
check 1 'is part of a cycle: .* \.\.\. ' < <(lines 20000 'n%d = n%d\n' && echo 'n0 = n20000')
check 1 'steps to expand' < <(echo 'a = [for i in 0..2_000_000_000: i]')
check 1 'steps to expand' < <(echo 'r0 = 1' && lines 60 'r%d = record(a: r%d, b: r%d)\n')
check 1 'steps to expand' < <(echo 'r0 = 1' && lines 60 'r%d = [r%d, r%d]\n')
check 1 'steps to expand' < <(lines 60 'fn f%d() => f%d() && f%d()\n' &&
    printf 'fn f0() => none == none\na = f60()\n')
check 1 'too many nested' < <(printf 'fn apply(f) => f(f)\na = apply(apply)\n')
check 1 'too many' <<'END'
fn again(f) {
    for x in f(f) { yield x }
}
fn first() {
    for x in again(again) { return x }
    return 0
}
a = first()
END

# A bound that only the device knows is held to the limit there, and counted.
check 0 <<'END'
turns = map(3, fn(i) {
    var made = 0
    for turn in 0..i * 1_000_000_000 { made += 1 }
    return made
})
END
fxc scene.fx -o scene.pack
equal "$(fxplay scene.pack --device cpu --dump turns --stats stats.json | xargs)" \
    'value 0 1000000 1000000'
contains stats.json '"loops that were cut short":\s*2\b'
