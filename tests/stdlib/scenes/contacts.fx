// For contacts.c: particles on still solids, and on moving ones.

param slope = 0.0
param bounce = 0.0
param friction = 0.5
param height = 0.0
param speed = 0.0
param radius = 0.0
param pace = 1.0
param air = 0.0

down = force((0, -100, 0))

fn touches(particles: Particles) => map(particles.count, fn(i) {
    let own = particles.shown[i]
    return record(touching: own.touching, stuck: own.stuck, normal: own.contact_normal)
})

// One ball on a hill. `drag` brings the other integrator.
up = (sin(slope), cos(slope), 0)
hill = obstacle(plane(up), bounce: bounce, friction: friction)
thrown = emitter(
    1,
    .point,
    center: up * height,
    heading: (0, 0, 1),
    spread: 0,
    speed: speed,
)
ball = simulate(thrown, [down, hill], pace: pace, radius: radius)
ball_touches = touches(ball)
dragged = simulate(thrown, [down, hill, drag(air)], pace: pace)

// A groove that runs down along Z, with walls that rise at `lean`, a boulder, and an end.
param lean = 45deg
param boulder = 0.0
param end = 1e4

groove = intersect([
    plane((-sin(lean), -cos(lean), 0)),
    plane((sin(lean), -cos(lean), 0)),
    plane((0, 0, 1), (0, 0, end)),
])
litter = simulate(
    emitter(32, .box, size: 8, center: (0, height, 0), speed: speed),
    [
        force((0, -100 * cos(slope), 100 * sin(slope))),
        boundary(groove, bounce: bounce, friction: friction),
        obstacle(sphere(boulder, (0, -5, 0)), bounce: bounce, friction: friction),
    ],
)

// A table that spins or slides, and a thin broom that crosses it from 1 s on.
param spin = 0.0
param slide = 0.0
param sweep = 0.0
param deadly_from = 1e4

top = subtract(box((2000, 10, 2000), (0, -5, 0)), sphere(8))
broom = box((0.01, 40, 400), (-500 + sweep * max(time - 1s, 0), 0, 0))
out = 20 + 20 * particle.id
riders = simulate(
    emitter(
        6,
        .point,
        center: (out, 0, 0),
        heading: (0, 0, -1),
        spread: 0,
        speed: spin * out,
        respawn: false,
    ),
    [
        down,
        obstacle(
            place(top, (slide * time, 0, 0), (0, spin * time, 0)),
            friction: friction,
        ),
        obstacle(broom, kill: time > deadly_from),
    ],
)

// From 1 s on, each part moves, turns and grows as the others do, but by its own parameters.
param sticks_until = 1e4

moment = max(time - 1s, 0)
growth = 1 + 0.5 * sin(moment)
turn = (0, 2 * moment, 0)
east = (cos(turn.y), 0, -sin(turn.y)) * growth
lump = union([
    place(subtract(box(30), sphere(12, (15, 0, 0))), rotation: turn, scale: growth),
    box(vec3(10, 20, 30) * growth, -30 * east, turn),
    capsule(15 * east, 40 * east, 6 * growth),
])
burrs = simulate(emitter(100, .shell, size: 60, speed: 0), [
    force(time < 1s ? -normalize(particle.position) * 400 : 0),
    obstacle(
        place(lump, (40 * sin(3 * moment), 0, 0), (0, 0, 0.7 * moment)),
        stick: time < sticks_until,
    ),
])
burr_touches = touches(burrs)

main = scene(shot(1s))
