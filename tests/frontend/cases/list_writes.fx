fn written(items, item) {
    var xs = items
    xs[int(time)] = item
    return xs
}
fn fits() {
    var xs = [for i in 0..64: vec4(i)]
    xs[int(time)] = 1
    return xs
}
fn too_long() {
    var xs = [for i in 0..257: 0.0]
    xs[int(time)] = 1
    return xs
}
a = written([], 1)
b = written([1, 2.5], 1)
c = written([1, 2], 0.5)
d = written(["a", "b"], "c")
e = written([[1, 2], [3, 4]], [5, 6, 7])
f = written([record(x: 1), record(x: 2)], record(x: 0.5))
g = written(map(4, fn(i) => i), 1)
h = [fits(), too_long()]

main = scene(shots: [shot(duration: 1s)])
