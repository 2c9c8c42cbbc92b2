fn blend(a, b = a * 2, mode: .sum | .product) => mode == .sum ? a + b : a * b
arguments = (blend(3), blend(3, 4), blend(b: 1, a: 5), blend(3, mode: .product,))

fn copies(const count: int) => len([for i in 0..count: i])
compiled_in = copies(2 + 3)

fn adder(n) => fn(x) => x + n
fn twice(f, x) => f(f(x))
closures = (twice(adder(3), 1), twice(sqrt, 16))

componentwise fn halved(x: float) => x > 2 ? x / 2 : x
by_parts = halved((1, 4, 8))

record Spring(table_size: int = len([for i in 0..3: i]), rest: float = 1, most: float = 2 in rest..9)
spring = with(Spring(rest: 2), most: 5)
fields = (spring.table_size, spring.rest, spring.most)

// `enabled:` and `where:` apply to a scene's own functions, even beside others of those names.
fn push() -> Force => force((1, 0, 0))
fn pushes() => [push(), [push()]]
fn where(x) => x
bypassed = ivec3(push().selected, push(enabled: false).selected, push(where: time > 1).selected)
each = ivec2(pushes(enabled: time < 1)[0].selected, pushes(enabled: time < 1)[1][0].selected)

main = scene(shots: [shot(duration: 1s)])
