import "sheet.fx"
import std.layers.particle_set (particle_set)

param show = 0
param left_out = -1

private fn seen(particles) => particle_set(particles).shown

lattice = seen(map((4, 2, 3), fn(at) => at))
flat = seen([(1, 2), (3.5, 4)])
spreadsheet =
    seen(map(3, fn(i) => record(y: 2 * i, x: i, id: 10.0 + i, alive: i, mass: 5)))
sparse =
    seen(map(1000, fn(i) => Particle(position: (i, 0, 0), velocity: (0, -3, 4) * i)))

// Nothing is left open, so nothing is filled in.
whole = seen(map(2, fn(i) => Particle(
    position: 1,
    velocity: (1, 0, 0),
    forward: (0, 1, 0),
    speed: 7,
    age: 1,
    life: 0.25,
    lifetime: 2,
    id: 0,
    random: 0,
    home: 0,
    uv: 0,
    alive: false,
)))
nobody = seen([Particle(), Particle(position: 0)])
aging = seen([record(position: vec3(0), age: 1, lifetime: 4)])

// Two that are 20 apart, and go up by 10 a second.
rising = map(2, fn(i) => record(
    position: (20 * i - 10, 10 * time, 0),
    velocity: (0, 8, 0),
    id: 70 + i,
    size: 4 + 4 * i,
))
size = rising[particle.index].size

// One that goes round a circle of radius 30, a radian a second, and is reborn at 5 s.
circling =
    map(1, fn(i) => record(position: 30 * (cos(time), sin(time)), generation: time >= 5))

// The same circle, in a state's steps.
stepped = state(
    map(1, fn(i) => (30.0, 0.0)),
    fn(before, step) => map(1, fn(i) => 30 * (cos(step / 60), sin(step / 60))),
)

private fn trail(particles) {
    return curves(
        trails(particles, fraction: 1, samples: 31),
        2 * px,
        taper: 0,
        fade: 0,
    )
}

main = sheet([
    points(
        rising,
        size * px,
        shape: .square,
        where: particle.id != left_out,
        enabled: show == 0,
    ),
    glyphs(rising, .dot, size: size * px, enabled: show == 1),
    instances(rising, cube, size, swim: 0, lit: false, enabled: show == 2),
    vectors(rising, 1, 2 * px, enabled: show == 3),
    links(rising, 40, width: 2 * px, opacity: 1, fade: 0, enabled: show == 4),
    trail(rising, enabled: show == 5),
    trail(circling, enabled: show == 6),
    trail(at_step(stepped, int(round(time * 60))).now, enabled: show == 7),
    points(
        map((3, 3), fn(at) => 20 * at - 20),
        px,
        shape: .square,
        blend: .add,
        children: 16,
        enabled: show == 8,
    ),
    points([]),
])
