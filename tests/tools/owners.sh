#!/usr/bin/env bash
# A message about a pass or an array names the scene's own node, and not the library's name for it.
# shellcheck disable=SC2016 # the backquotes are the messages'
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"
need "$lavapipe"
export VK_DRIVER_FILES=$lavapipe GALLIVM_PERF=nopt

scene() {
    cat - <(echo 'main = scene(shots: shot(1s, []))') >"$1"
}

scene deep.fx <<'END'
fn twice(first, body) {
    let start = record(value: first, stop: map(1, fn(i) => false))
    return repeat(2, start, fn(state) => with(state, value: body(state.value))).value
}
fn bumped(array) => map(1, fn(i) => array[i] + 1)
_deep = twice(map(1, fn(i) => i), fn(a) => twice(a, fn(b) => twice(b, fn(c) {
    return twice(c, fn(d) => twice(d, bumped))
})))
END
refuses 1 'repeats lie more than 4 deep in `_deep`$' fxc deep.fx -o deep.pack

scene wide.fx <<'END'
fn total(at) {
    var word = 0
    for sums in [for k in 0..2100: scan(map(5 + k, fn(i) => i))] {
        word += sums[at]
    }
    return word
}
_wide = map(1, total)
END
refuses 1 '`_wide` uses 2101 arrays at once, and the limit is 2048' fxc wide.fx -o wide.pack

# These come from a pack.
scene large.fx <<'END'
_long = map(40_000_000, fn(i) => i)
_order = sort(map(20_000_000, fn(i) => i))
END
exits 0 fxc large.fx -o large.pack
refuses 3 'in `_long`, an array of 40000000 elements needs a buffer of' \
    fxplay large.pack --device vulkan --dump _long
refuses 3 ': `_order` needs to sort 20000000 items' fxplay large.pack --device vulkan --dump _order
