// Every emitter and force. The state's hash covers them, so the picture is of points alone.

heat = attribute(particle.random)

fn crowding() -> vec3 {
    var push = vec3(0)
    for other in neighbors(14) {
        push += (particle.position - other.position) * of(other, heat)
    }
    return push
}

emitters = [
    emitter(count: 60, shape: .sphere, size: 70, birth: .burst),
    emitter(
        count: 40,
        shape: .shell,
        size: 50,
        group: 1,
        birth: .stagger,
        stagger: 400ms,
    ),
    emitter(
        count: 40,
        shape: .box,
        size: (90, 30, 50),
        lifetime: 300ms,
        lifetime_variance: 0.5,
    ),
    emitter(count: 30, shape: .disc, size: 60, lifetime: 600ms, respawn: false),
    emitter(
        count: 20,
        shape: .point,
        center: (40 * time, 10, 0),
        lifetime: 200ms,
        spread: 0.2,
    ),
    emitter(
        count: 20,
        shape: .line,
        size: 120,
        active: keys(0s: 0.2, 1s: 1),
        group: 1,
    ),
    emitter(
        count: 36,
        shape: .grid,
        size: 100,
        jitter: 0.4,
        heading: (1, 1, 0),
        spread: 0,
    ),
]

steered = simulate(
    from: emitters,
    forces: [
        flock(groups: .all),
        flock(groups: .same, radius: 20, fov: 200deg),
        flock(groups: .other, cohesion: -1, weight: 0.5),
        turbulence(seed: 3),
        curl_flow(center: (10, 0, 0), radius: 90),
        attractor(falloff: .smooth),
        attractor(position: (30, 0, 0), falloff: .linear),
        vortex(falloff: .inverse),
        vortex(axis: (1, 0, 0), falloff: .none, strength: 5),
        home_pull(),
        drag(),
        cruise(),
        wind(),
        clusters(by: .id),
        clusters(count: 2, by: .group),
        force(crowding()),
        update(heat, heat + particle.speed * dt / 50),
    ],
    rate: 20,
    min_speed: 2,
    max_speed: 90,
    max_acceleration: 300,
    plane: .none,
)

loop = [(0, 0, 40), (50, 20, 0), (0, -20, -40), (-50, 0, 0)]
routes = [
    path(shape: .circle),
    path(shape: .figure8, rotation: (20deg, 0, 0)),
    path(shape: .helix),
    path(shape: .line),
    path(shape: .spline, points: loop, closed: true),
]

guided = simulate(
    from: emitter(count: 50, center: along(routes[1], particle.random), size: 10),
    forces: [for i in 0..len(routes): follow_path(routes[i], where: particle.id % 5 == i)],
    rate: 20,
    plane: .xz,
)

// They are fast enough to meet every wall.
penned = simulate(
    from: emitter(count: 120, size: 45, speed: 150),
    forces: [
        boundary(sphere(radius: 60), mode: .contain, where: particle.id % 4 == 0),
        boundary(box(size: 100), mode: .wrap, where: particle.id % 4 == 1),
        boundary(
            capsule((-20, 0, 0), (20, 0, 0), 50),
            mode: .reflect,
            where: particle.id % 4 == 2,
        ),
        boundary(plane(center: (0, 50, 0)), mode: .kill, where: particle.id % 4 == 3),
        obstacle(sphere(radius: 15, center: (30 * time, 0, 0))),
        drag(
            amount: 2,
            where: inside(box(size: 40)) && fraction(0.5),
            enabled: time > 300ms,
        ),
    ],
    rate: 20,
    plane: .xy,
)

piled = simulate(
    from: emitter(count: 40, size: 12, center: (0, 8, 0)),
    forces: [
        force((0, -100, 0)),
        grains(3, substeps: 4),
        obstacle(sphere(5), friction: 0.2),
        obstacle(
            plane(center: (10 * time, 0, 0)),
            bounce: 0.5,
            friction: 0.4,
            stick: particle.id < 5,
        ),
    ],
    rate: 20,
)

swaying = simulate(
    from: emitter(count: 8),
    forces: force((0, oscillator(shape: .sine), oscillator(shape: .triangle))),
    rate: 20,
    plane: .yz,
    warmup: 200ms,
)

main = scene(
    size: (96, 54),
    fps: 3,
    shots: shot(1s, [
        for subject in [steered, guided, penned, piled, swaying]: points(subject, size: 40)
    ]),
)
