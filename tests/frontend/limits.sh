#!/usr/bin/env bash
# Scenes that are huge compile, and those that would never end are refused with a place.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

# Reads a scene that lacks its `main`. A run that grew faster than its scene would meet the limit.
check() {
    { cat && echo 'main = scene(shots: [shot(duration: 1s)])'; } >scene.fx
    (ulimit -t 60 && exits "$1" fxc --check --no-warnings scene.fx)
    (($1 == 0)) || contains err "^scene.fx:[0-9]+:[0-9]+: error: .*$2"
}

# lines COUNT FORMAT: the format is given each number from 1, and the one before it twice.
lines() {
    awk -v count="$1" -v format="$2" \
        'BEGIN { for (i = 1; i <= count; i++) printf format, i, i - 1, i - 1 }'
}

check 0 < <(lines 10000 'n%d = n%d + 1.5\n' | tac && echo 'n0 = time')
check 0 < <(echo 'k = keys(' && lines 20000 '%d: %d,\n' && echo ')')

# The numbers are those of docs/limits.md.
check 0 < <(echo "a = $(lines 250 '(')1$(lines 250 ')')")
check 1 'limit is 250 brackets' < <(echo "a = $(lines 251 '(')1$(lines 251 ')')")
check 0 < <(echo "a = $(lines 3990 'time < %d ? 1 : ')0")
check 1 'limit is 4000 levels' < <(echo "a = $(lines 50000 '-')1")
check 0 < <(echo "fn f() { $(lines 1000 'let v%d = 1;') }")
check 1 'variables .* limit is 1000$' < <(echo "fn f($(lines 50000 'v%d,')) => 1")
check 1 'keys .* limit is 150000$' < <(echo "a = keys($(lines 150001 '%d: 1,'))")
check 1 'at most 100000 nodes' < <(lines 100000 'n%d = 1\n')
check 1 'at most 4000000 words' < <(head -c 4000002 /dev/zero | tr '\0' ',')
check 1 'under 16 MiB' < <(head -c 16M /dev/zero | tr '\0' ' ')
check 1 'not how a comment' < <(lines 1000000 '/* ')
mkdir parts
lines 4001 'parts/%d\n' | xargs touch
check 0 < <(lines 4000 'import "parts/%d"\n')
check 1 'at most 4000 files' < <(lines 4001 'import "parts/%d"\n')
# A chain of files with the same 24 names, each private, and then each a module's.
chain() {
    awk -v qualifier="$1" -v ending="$2" 'BEGIN { for (i = 1; i <= 4000; i++) {
        file = "parts/" i
        if (i < 4000) printf "import \"%d\"%s\n", i + 1, ending >file
        for (k = 0; k < 24; k++) printf "%sfn f%d() => abs(%s)\n", qualifier, k, k ? "f0()" : 1 >file
        close(file)
    } }'
}
chain 'private ' ''
check 0 <<<'import "parts/1"'
chain '' ' as next'
check 0 <<<'import "parts/1"'
head -c 9M /dev/zero | tr '\0' ' ' >large.fx
check 0 < <(lines 1000 'import "large.fx"\n')
check 1 'too many operations' <<'END'
turned = [for i in 0..2000: sin(time + i)]
a = [for k in 0..100: bind(turned, time, time + k)]
END

check 1 'limit is 4000 levels' < <(echo "a = 1$(lines 50000 ' + %d')")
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

# Six hours and a second of 8-bit sound, in a file of unstated length.
printf '.snd\0\0\0\x18\xff\xff\xff\xff\0\0\0\x02\0\0\x1f\x40\0\0\0\x01' >long.au
truncate -s $((24 + 21601 * 8000)) long.au
check 1 'at most 6 hours' <<<'a = audio("long.au")'

# A bound that only the device knows is held to the limit there. Passing it fails the run, unless the
# loop leaves early by itself. The host has no need of so low a limit.
check 0 <<'END'
param most = 1_000_000
param enough = 1_000_000
fn turns(bound: int) {
    var made = 0
    for turn in 0..bound { made += 1 }
    return made
}
fn search(bound: int) {
    for turn in 0..bound { if turn + 1 == enough { return turn + 1 } }
    return 0
}
fn total(i: int) {
    var sum = 0
    for turn in 0..int(time) * most { sum += i }
    return sum
}
plain = map(2, fn(i) => turns(i * most))
early = map(2, fn(i) => search(i * 1_000_000_000))
timed = map(2, fn(i) => total(i))
hosted = turns(int(time) * most)
END
fxc -w scene.fx -o scene.pack
dump() {
    fxplay scene.pack --device cpu --dump "$@" | xargs -r
}
equal "$(dump plain) $(dump early) $(dump timed --at 1)" 'value 0 1000000 value 0 1000000 value 0 1000000'
over='a loop whose bound varies would make over 1000000 iterations'
refuses 1 "$over" dump plain --set most=1000001
refuses 1 "$over" dump early --set enough=1000001
refuses 1 "$over" dump timed --at 2
equal "$(dump hosted --at 2)" 2000000
refuses 1 'ran more than 50000000 iterations' dump hosted --at 51
