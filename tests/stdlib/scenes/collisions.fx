param speed = 200.0
param thickness = 0.01
param gravity = 0.0
param spin = 0.0

fall = force((0, -gravity, 0))

// Half are born at once, and half within steps.
fn spray(center: vec3, size: float) {
    let pace = speed * (0.2 + particle.random)
    let stagger = particle.id < 128 ? 0 : 0.4
    return emitter(256, .box, center, size, birth: .stagger, stagger: stagger, speed: pace, respawn: false)
}

fn solid(shape: Shape) => obstacle(shape, strength: 0)

hail = simulate(
    from: emitter(256, .box, (-50, 0, 0), 20, speed: speed, spread: 0, heading: (1, 0, 0)),
    forces: obstacle(box((thickness, 500, 500))),
)

shell = subtract(sphere(20 + thickness), sphere(20))
in_shell = simulate(spray(0, 10), [fall, solid(shell)])
in_field = simulate(spray(0, 10), [fall, solid(field(abs(length(point) - 20 - thickness / 2) - thickness / 2))])
mirrored = simulate(spray(0, 10), boundary(subtract(sphere(40), shell), .reflect))
killed = simulate(spray(0, 10), boundary(subtract(sphere(1e5), shell), .kill))

// The two plates are separate forces, and meet at 20 degrees.
in_wedge = simulate(spray((0, 20, 0), 2), [
    fall,
    [for side in [-1, 1]: solid(box((thickness, 900, 900), rotation: (0, 0, side * 10deg)))],
    boundary(box(100), .reflect),
])

crate = subtract(box(30 + 2 * thickness), box(30))
carried = (20 * spin * time, 0, 0)
in_crate = simulate(spray(carried, 10), [
    fall,
    solid(place(crate, carried, (0, 0, spin * time))),
])

paddle = box((thickness, 100, 100), (speed * (time - 0.25), 0, 0))
swept = simulate(emitter(256, .box, size: 20, speed: 0), solid(paddle))

on_slope = simulate(emitter(1, .point, speed: 0), [force((0, -10, 0)), solid(plane((3, 4, 0)))])

bulb = mandelbulb()
freed = simulate(emitter(64, size: 0.3, speed: 0), [obstacle(bulb, margin: 0.1, strength: 20)])

main = scene(shots: [shot(duration: 1s)])
