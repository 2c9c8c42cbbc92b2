param radius = 9.0
param shrink = 0.0
param size = (30.0, 30.0, 30.0)
param center = (0.0, 0.0, 0.0)

// Both are stored in their own searches' order, and some of the prey are dead or unborn.
meat = attribute(particle.id % 7)
prey = simulate(
    emitter(
        600,
        .box,
        center,
        size,
        birth: .stagger,
        stagger: 0.5s,
        lifetime: 0.6s,
        respawn: false,
    ),
    [flock(radius: 4), update(meat, meat + 1)],
    rate: 20,
)
rocks = [
    record(x: 0, y: 0, alive: true),
    record(x: 5, y: 3, alive: false),
    record(x: 4, y: 9, alive: true),
]

fn tally(others, radius: float, budget: int | none = none) {
    var found = ivec3(0)
    for other in neighbors(radius, of: others, budget: budget) {
        found += (1, other.id * other.id, of(other, meat))
    }
    return found
}

seen = attribute(ivec3(0))
hunters = simulate(
    emitter(100, .box, center, size, seed: 2),
    [
        flock(radius: 6),
        update(seen, tally(prey, radius * exp2(-shrink * time), budget: 600)),
        force((0, tally(rocks, 10).x, 0)),
    ],
    rate: 10,
)

found = map(100, fn(i) => of(hunters.shown[i], [
    seen,
    tally(prey, radius, budget: 600),
    tally(rocks, radius),
    tally(prey, radius, budget: 40),
]))
meats = map(600, fn(i) => of(prey.shown[i], record(meat: meat, alive: particle.alive)))

main = scene(shot(1s))
