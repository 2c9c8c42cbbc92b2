// Every size is `size` and every direction that long, and all particles start on the origin.
param size = 0.0
param speed = 0.0
param active = 1.0

dot = sphere(size)
shapes = [
    dot,
    box(size),
    capsule(0, size, size),
    plane(size),
    field(length(point) * size, size),
    place(union([dot, box(size)], size), scale: size),
    subtract(dot, dot),
]

forces = [
    flock(radius: size, separation_radius: size, fov: size),
    attractor(radius: size, falloff: .inverse),
    vortex(axis: size, radius: size),
    curl_flow(frequency: size, radius: size),
    home_pull(),
    drag(size),
    cruise(size),
    wind(size),
    clusters(1, spread: size, radius: size),
    follow_path(path(.figure8, radius: size, height: size), tube: size, lookahead: size),
    follow_path(path(.spline, points: [size])),
    [for shape in shapes: obstacle(shape, size)],
    boundary(shapes[1], .wrap),
    boundary(shapes[4], .wrap),
    boundary(shapes[0], .reflect),
    boundary(shapes[2], .contain, size),
]

// The first has every force, and each of the others one.
fn dealt(all: [Force]) {
    return [
        for i in 0..len(all): where(all[i], particle.id == 0 || particle.id % len(all) == i)
    ]
}

heap = simulate(
    from: [
        emitter(count: 300, size: 0, speed: speed, heading: size, active: active),
        emitter(count: 0),
        emitter(
            count: 1,
            shape: .grid,
            size: size,
            lifetime: size,
            lifetime_variance: 1,
            active: active,
        ),
    ],
    forces: dealt(forces),
    min_speed: speed,
    turn_rate: size,
)

alone = simulate(from: emitter(count: 1, size: size, speed: speed), forces: attractor())
nobody = simulate(from: emitter(count: 0), forces: attractor())

main = scene(shots: [shot(duration: 1s)])
