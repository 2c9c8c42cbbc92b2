// Values that are rolled into rows. Array k has k + 1 elements.

import std.core.rows (alike, identical, item_of, rolled, rolled_ranges, staged, stored)

param scale = 2.0

private counts = [for k in 0..12: k + 1]
private arrays = [
    for k in 0..12: map(k + 1, fn(i) => record(a: i * scale + 100 * k, b: i * i + k))
]
private tables = [for k in 0..12: table([for i in 0..k + 1: i - 10 * k])]
private within = signal(0)

private fn series(x: float, terms: int, ratio: float, is_odd: bool) {
    var total = 0.0
    for i in range(0, terms) {
        for j in range(0, i + 1) {
            total += x * ratio + j
        }
    }
    return is_odd ? -total : total
}

private fn range_of(i: int) => among(counts, i, fn(k, j) => k)

_looped =
    map(12, fn(i) => rolled([for k in 0..12: series(i, k + 1, k * time, k % 2 == 1)], i))
_joined = map(78, fn(i) => among(counts, i, fn(k, j) {
    return (arrays[k][j + 1].a, arrays[k][j - 1].b, tables[k][j + 1], arrays[k % 3][j].a)
}))
_direct = map(78, fn(i) {
    let items = [for each in arrays: each[within].a + each[within].b + within]
    return rolled_ranges(items, range_of(i), counts, within, i)
})
_mixed =
    map(6, fn(i) => item_of([i * scale, i + time, i * 3.0, i / scale, i + 7.5, i * time], i))

// A part of the join changes at each iteration, and the other does not.
_repeated = repeat(
    3,
    record(sums: map(3, fn(i) => 0.0), stop: map(1, fn(i) => false)),
    fn(before) {
        let parts = [map(2, fn(i) => i + 1.0), map(3, fn(i) => before.sums[i] + 10)]
        let sums =
            map(3, fn(i) => before.sums[i] + rolled([for part in parts: part[i]], i & 1))
        return with(before, sums: sums)
    },
).sums

private first = map(4, fn(i) => i * time)
_bounded = map(4, fn(i) => stored(first)[i] + staged(map(4, fn(j) => j * scale))[i])
_kinds = (
    len(alike([particle.age * 2, particle.age * scale, particle.age * time])),
    len(alike([
        particle.age * 2,
        particle.life * 2,
        particle.age + 2,
        (particle.age * 2, 0),
    ])),
    len(alike([record(a: 1), record(b: 1), "x", "x", none])),
    len(identical([cube, ball, cube, scale, scale, 2.0])),
)

main = scene(shots: [shot(duration: 1s)])
