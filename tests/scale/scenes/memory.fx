param turns = 3
param is_wanted = true

size = 100_000

// Each reads two elements, so that none is fused into the next.
fn turned(row: array) => map(size, fn(i) => row[(i + 1) % size] + row[(i + 2) % size])

fn chain(row: array) {
    var last = row
    for link in 0..8 {
        last = turned(last)
    }
    return last
}

ones = map(size, fn(i) => 1 + i % 2)

counter = state(ones, fn(row, step) => turned(turned(row)))

// `early` lives while the simulation runs.
early = turned(turned(ones))
across = map(size, fn(i) => early[i] + early[0] - at_step(counter, 2).now[i])

fn grown(carried) {
    let count = map(1, fn(i) => carried.count[0] + 1)
    return record(
        older: carried.newer,
        newer: map(size, fn(i) => turned(carried.older)[i] + turned(ones)[0] + carried.newer[i]),
        count: count,
        stop: map(1, fn(i) => count[0] >= turns),
    )
}

looped = repeat(
    6,
    record(older: ones, newer: ones, count: map(1, fn(i) => 0), stop: map(1, fn(i) => turns == 0)),
    grown,
).newer

// The pass that makes `maybe` is skipped while it is not wanted, but a kernel still has it bound.
maybe = turned(turned(turned(map(size, fn(i) => i % 2))))
chosen = turned(map(size, fn(i) => (is_wanted ? maybe[i] + maybe[0] : 0) + chain(ones)[i]))

long = chain(chain(ones))

squares = scan(map(10, fn(i) => i * i + turns))
timed = map(10, fn(i) => squares[i + 1] + time)

main = scene(shots: [shot(duration: 1s)])
