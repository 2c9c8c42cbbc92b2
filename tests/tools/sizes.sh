#!/usr/bin/env bash
# Sizes are data: scenes that differ only in their counts have the same kernels, whether or not
# those are equal or powers of two.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/common.sh"

# same_code SCENE 'A B'...: with each pair as its params a and b
same_code() {
    local scene=$1 pair a b
    shift
    rm -f first
    for pair; do
        read -r a b <<<"$pair"
        fxc "$scene" -w -D "a=$a" -D "b=$b" --emit c >code
        [[ -e first ]] || cp code first
        cmp -s first code || fail "$scene has other kernels with $pair: $(diff first code | head)"
    done
}

# fan TRIANGLES: an OBJ file
fan() {
    echo 'v 0 0 0'
    for ((i = 0; i <= $1; i++)); do echo "v $i 9 $((i % 2))"; done
    for ((i = 0; i < $1; i++)); do echo "f 1 $((i + 2)) $((i + 3))"; done
}

cat >particles.fx <<'END'
param a = 1
param b = 1
birds = simulate(from: emitter(count: a), forces: [flock()])
sheet = simulate(from: [emitter(count: b, shape: .grid), emitter(count: a, birth: .stagger)])
main = scene(shots: [shot(duration: 1s, layers: [
    points(birds),
    links(birds, radius: 9),
    curves(trails(birds)),
    points(sheet, blend: .opaque),
])])
END
same_code particles.fx '300 700' '512 512' '1000 256'

cat >layers.fx <<'END'
param a = 1
param b = 1
swarm = simulate(emitter(count: 900))
wave = map(a, fn(i) => (i, sin(time + i)))
main = scene(shot(1s, [
    curves(trails(swarm, fraction: a / 1000, samples: b, interval: a)),
    glyphs(trails(wave, fraction: b / 1000, samples: b, interval: a), at: .tail),
    links(wave, limit: b),
]))
END
same_code layers.fx '300 70' '512 64' '100 33'

cat >arrays.fx <<'END'
import std.core.grid
import std.core.list (binary_search)
import std.core.multigrid
import std.core.reduce
import std.core.spatial_hash
param a = 1
param b = 1
rows = map((a, b), fn(at) => at.x * 3.0 + at.y)
turned = map((b, a), fn(at) => rows[at.y, at.x] / len(rows) + rows[(at.x + 1) % extent(rows).x])
spots = map(a * b, fn(i) => vec3(turned[i], i, reduce.mean(rows)))
hashed = spatial_hash.build(spots, radius: 2)
found = map(b, fn(k) {
    var total = binary_search(rows, k, len(rows))
    for i in spatial_hash.near(hashed, spots[k]) {
        total += i
    }
    return total
})
solved = multigrid.solve(grid.regular((a, b)), rows).x
main = scene(shots: [shot(duration: 1s)])
END
same_code arrays.fx '20 27' '32 32' '31 17'

cat >liquid.fx <<'END'
param a = 1
param b = 1
water = simulate(from: emitter(count: a, size: 40), forces: [liquid(size: 160, cell: 160 / b)])
main = scene(shots: [shot(duration: 1s, layers: [points(water)])])
END
same_code liquid.fx '3000 13' '4096 16' '2744 14'

cat >model.fx <<'END'
shape = model("shape.obj")
dust = simulate(from: emitter(count: 100, model: shape))
main = scene(shots: [shot(duration: 1s, layers: [instances(dust, model: shape)])])
END
fan 21 >shape.obj
fxc model.fx --emit c >first
fan 32 >shape.obj
fxc model.fx --emit c | cmp - first

# A size still decides what must be known at compile time, and equal ones still match.
cat >decided.fx <<'END'
param a = 3
row = map(a, fn(i) => i + 1)
other = map(3, fn(i) => 10 * i)
fn kept(const count: int) => [for i in 0..count: row[i]]
listed = map(1, fn(i) => sum(kept(len(row))))
chosen = map(time < 1 ? len(row) : len(other), fn(i) => len(row) > 2 ? other[i] : "too short")
joined = with(map(3, fn(i) => record(x: 0)), x: row).x
main = scene(shots: [shot(duration: 1s)])
END
fxc decided.fx -w --cpu scalar
dumped() {
    fxplay decided.pack --dump "$1" | tail -n +2 | xargs
}
equal "$(dumped listed)" 6
equal "$(dumped chosen)" "0 10 20"
equal "$(dumped joined)" "1 2 3"
