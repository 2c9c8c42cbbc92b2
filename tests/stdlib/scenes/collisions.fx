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

// The shell's middle is off the plane, which it cuts in a circle of radius 12.
in_circle = simulate(spray(0, 10), [fall, solid(place(shell, (0, 0, 16)))], plane: .xy)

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

resting = emitter(256, .box, size: 20, speed: 0)
by_age = simulate(resting, solid(box((thickness, 100, 100), (speed * (particle.age - 0.25), 0, 0))))
shaken = simulate(resting, solid(box((0.1, 100, 100), (oscillator(30, 12), 0, 0))))
frozen = simulate(resting, solid(sphere(8, (40 * time - 20, 0, 0))), pace: keys(0s: 1, 0.3s: 0, 0.7s: 0, 1s: 1))

// The wall is just inside the side at which they come back in.
wrapped = simulate(
    from: emitter(256, .box, size: 20, speed: 300, spread: 0, heading: (1, 0, 0)),
    forces: [boundary(box(100), .wrap), solid(box((0.5, 500, 500), (-48, 0, 0)))],
)

// They bounce within the step that they are born in.
sprayed = simulate(
    from: emitter(256, .point, (0, 0.1, 0), birth: .stagger, stagger: 0.1s, speed: 100),
    forces: boundary(plane((0, -1, 0)), .reflect),
)
gathered = simulate(emitter(256), boundary(sphere(50), .reflect))

on_slope = simulate(emitter(1, .point, speed: 0), [force((0, -10, 0)), solid(plane((3, 4, 0)))])

bulb = mandelbulb()
freed = simulate(emitter(64, size: 0.3, speed: 0), [obstacle(bulb, margin: 0.1, strength: 20)])

main = scene(shots: [shot(duration: 1s)])
