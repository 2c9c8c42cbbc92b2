xs = [10, 20, 30, 40, 50, 60]

items = (xs[0], xs[5], len(xs), len([]))
squares = sum([for i in 0..5: i * i])
filtered = sum([for x in xs if x % 20 == 0: x])
nested = [for i in 1..4: [for j in 0..i: 10 * i + j]][2][1]
empty = len([for i in 3..1: i])
mixed = [1, "a", (2, 3)][2]
moving = (xs[int(time)], [1, 2.5][int(time)])

fn changed() {
    var ys = xs
    ys[1] += 1
    var r = record(v: (1, 2, 3))
    r.v.zx = (7, 8)
    r.v[1] *= 2
    return (ys[1] - xs[1], r.v)
}
copies = changed()

main = scene(shots: [shot(duration: 1s)])
