fn takes(x: float = 0, v: vec3 = 0, n: int = 0, c: color = 0, on: bool = true) => x
a = takes(x: (1, 2), v: (1, 2), n: 7 / 2, c: "red", on: 1)
b = takes(v: [1, 2, 3], x: takes)
c = (1, 2) + (1, 2, 3)
d = 0 < time < 1
e = 5.5 % 2
f = 2.0 ^ 3
g = time ? 1 : 2
h = time > 1 ? "a" : 2
i = (1, 2, 3, 4, 5)
j = [1, 2][2]
k = 1 && true

fn result() -> vec2 => (1, 2, 3)
l = result()
fn narrow() {
    var total = 0
    total += 0.5
    return total
}
m = narrow()

record Seed(size: float = 1)
record Tree(height: float = 1)
fn grow(seed: Seed) -> Tree => Tree(seed.size)
fn fell(trees: [Tree]) => len(trees)
n = fell([Tree(), Seed()])
o = grow(Tree())

main = scene(shots: [shot(duration: 1s)])
