import std.core.array (bin_items)
import std.core.reduce
import std.core.spatial_hash

param size = (30.0, 30.0, 30.0)
param center = (0.0, 0.0, 0.0)
param reach = 5.0
param radius = 5.0

fn noise_at(i: int, salt: int) => random(hash(i * 4 + salt)) - 0.5
fn cloud(i: int) => center + size * (noise_at(i, 0), noise_at(i, 1), noise_at(i, 2))

// Three passes deep, and no multiple of the fan-in. The ints have ties.
items = map((71, 67), fn(at) {
    let i = at.x + 71 * at.y
    return record(position: cloud(i), whole: int(noise_at(i, 3) * 40) + 100)
})
empty = map(0, fn(i) => 1.5)

reduced = map(1, fn(_) => record(
    sum: reduce.sum(items.position),
    mean: reduce.mean(items.position),
    min: reduce.min(items.position),
    max: reduce.max(items.position),
    whole_min: reduce.min(items.whole),
    first_min: reduce.argmin(items.whole),
    large_mean: reduce.mean(fn(i) => 2_000_000_000 + i % 2, 100),
    above: reduce.sum(fn(i) => items.whole[i] > 100, 1000),
))
of_none = map(1, fn(_) => [
    reduce.sum(empty),
    reduce.mean(empty),
    reduce.min(empty),
    reduce.max(fn(i) => 7, 0),
    reduce.argmin(empty) + 1,
])

points = map(400, cloud)
queries = map(200, fn(i) => cloud(i + 300))

fn tally(hash: spatial_hash.SpatialHash, position: vec3) {
    var found = ivec2(0)
    for i in spatial_hash.near(hash, position, radius) {
        found += (1, i * i)
    }
    return found
}

found = map(len(queries), fn(i) => [
    tally(spatial_hash.build(points, reach, map(400, fn(k) => k % 5 != 0)), queries[i]),
    tally(spatial_hash.build(map(400, fn(k) => points[k].xy), reach), queries[i]),
    tally(spatial_hash.build(map(0, cloud), reach), queries[i]),
])

fullest_bin = map(1, fn(_) {
    let starts = spatial_hash.build(points, reach).starts
    return reduce.max(fn(bin) => starts[bin + 1] - starts[bin], len(starts) - 1)
})

// The digits of each bin's indices, from bin -1 on.
walked = map(6, fn(k) {
    var digits = 0
    for i in bin_items(bins(table([9, 2, 0, 2, -1, 3, 2]), 4), k - 1) {
        digits = 10 * digits + i
    }
    return digits
})

main = scene(shots: [shot(duration: 1s)])
