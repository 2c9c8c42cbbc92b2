// For contacts.c: particles on still solids, and on moving ones.

param slope = 0.0
param bounce = 0.0
param friction = 0.5
param height = 0.0
param speed = 0.0
param radius = 0.0
param pace = 1.0
param air = 0.0
param lean = 90deg
param gate_time = 1000.0

down = force((0, -100, 0))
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

fn touches(particles: Particles) => map(particles.count, fn(i) {
    let own = particles.shown[i]
    return record(touching: own.touching, stuck: own.stuck, normal: own.contact_normal)
})

ball = simulate(thrown, [down, hill], pace: pace, radius: radius)
ball_touches = touches(ball)
dragged = simulate(thrown, [down, hill, drag(air)], pace: pace)

// A groove along Z whose walls rise at `lean`, a ball in it, and a gate at its end.
fn wall(normal: vec3, center: vec3 = 0) =>
    obstacle(plane(normal, center), bounce: bounce, friction: friction)

litter = simulate(
    emitter(200, .box, size: (10, 10, 60), center: (0, 80, 0), speed: 10),
    [
        force((0, -100 * cos(slope), 100 * sin(slope))),
        wall((sin(lean), cos(lean), 0)),
        wall((-sin(lean), cos(lean), 0)),
        obstacle(sphere(25, (0, 20, 0)), bounce: bounce, friction: friction),
        boundary(box((1000, 1000, 120), (0, 0, 0)), bounce: bounce, friction: friction),
    ],
    pace: pace,
)
litter_touches = touches(litter)

param spin = 1.0
param sticks_until = 0.0

table_top = place(
    subtract(box((200, 10, 200), (0, -5, 0)), sphere(8)),
    rotation: (0, spin * time, 0),
)
riders = simulate(
    emitter(
        4,
        .point,
        center: (20 + 20 * particle.id, 0, 0),
        heading: (0, 0, -1),
        spread: 0,
        speed: spin * (20 + 20 * particle.id),
    ),
    [down, obstacle(table_top, friction: friction)],
)

belt =
    simulate(thrown, [down, obstacle(plane(center: (30 * time, 0, 0)), friction: friction)])

moment = max(time - 1s, 0)
turn = (0.7 * moment, 2 * moment, 0)
growth = 1 + 0.5 * sin(moment)
shift = (40 * sin(3 * moment), 10 * moment, 0)
lump = union([
    subtract(box(40), sphere(15, (20, 0, 0))),
    capsule((0, 0, 0), (0, 30, 0), 10),
])
burrs = simulate(emitter(200, .shell, size: 60, speed: 0), [
    force(-normalize(particle.position) * 400),
    obstacle(place(lump, shift, turn, growth), stick: time < sticks_until),
])
burr_touches = touches(burrs)

main = scene(shot(1s))
