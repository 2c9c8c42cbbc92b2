// Every layer that draws particles or meshes, and the lights and groups that act on them.

swarm = simulate(
    emitter(count: 60, size: (110, 60, 60), speed: 70),
    vortex(),
    rate: 10,
)
wakes = trails(swarm, fraction: 0.5, samples: 4, interval: 1)
tint = palette([#ff6020, #40c0ff], particle.random)

fn part(index: int) => particle.id % 6 == index

sprites = [
    points(
        swarm,
        90,
        shape: .soft,
        color: tint,
        blend: .add,
        softness: 0.4,
        stretch: 100ms,
    ),
    points(
        swarm,
        8,
        .world,
        shape: .square,
        blend: .alpha,
        opacity_variance: 0.8,
        fade: 0.5,
    ),
    points(
        swarm,
        9,
        space: .world,
        shape: .dot,
        blend: .opaque,
        lit: true,
        where: part(0),
    ),
    points(
        swarm,
        2,
        space: .screen,
        blend: .opaque,
        children: 4,
        spread: 9,
        relief: 3,
    ),
    light(),
]

strokes = [
    curves(wakes, width: 16, color: tint, blend: .add),
    links(swarm, radius: 40, width: 12, color: tint),
    vectors(swarm, width: 14, taper: 0.5, blend: .opaque),
    glyphs(swarm, glyph: .dot, at: .head, size: 40, where: part(0)),
    glyphs(wakes, glyph: .ring, at: .tail, size: 70, width: 9),
    glyphs(swarm, glyph: .square, size: 70, width: 9, where: part(2)),
    glyphs(swarm, glyph: .cross, size: 70, width: 9, where: part(3)),
    glyphs(swarm, glyph: .diamond, size: 70, width: 9, where: part(4)),
    glyphs(
        swarm,
        glyph: .cube,
        size: 16,
        space: .world,
        width: 9,
        rotation: 1,
        where: part(5),
    ),
]

bodies = [
    instances(swarm, model: krill, size: 45, color: tint, where: part(0)),
    instances(swarm, model: fish, size: 35, lit: false, where: part(1)),
    instances(
        swarm,
        quad,
        30,
        rotation: tumble(time),
        scale: (1, -0.5, 1),
        where: part(2),
    ),
    group(mesh(ball, size: 60, gloss: 0.6), position: (-80, -30, 0)),
    group(mesh(cube, size: 40), position: (70, -40, 0), rotation: (0.3, 0.5, 0)),
    room(size: (300, 160, 140), frame: 10),
    light(),
    point_light(position: (0, 40, 60), color: #ff8040),
    panel_light(position: (-120, 20, 80), color: #4080ff, intensity: 1),
    ambient_light(0.05),
]

darts = coordinate_frame(
    origin: (1e20, 0, 0),
    rotation: (0.6, 1, 0),
    layers: [
        group(mesh(tetra, size: 120), position: (0, 30, -60), scale: (1, 2, 1)),
        group(mesh(arrow, size: 120), position: (0, -20, 60)),
        viewpoint("near", look(from: (200, 90, 60), roll: 10deg)),
    ],
)

fn cloud(index: int) => clip(points(swarm, 300, color: tint), start: 200ms * index, loop: 1s)

blended = [
    group(cloud(0), opacity: 0.6, blend: .normal),
    group(cloud(1), blend: .add),
    group(cloud(2), blend: .multiply),
    group(cloud(3), blend: .screen, name: "top"),
]

main = scene(
    size: (128, 72),
    fps: 1,
    background: #203040,
    shots: [
        shot(1s, sprites),
        shot(
            1s,
            strokes,
            orbit(distance: 220, azimuth: 20deg, focus: 150, aperture: 8),
        ),
        shot(1s, bodies, orbit(distance: 260, elevation: 8deg)),
        shot(1s, darts, flight(
            0s: camera_at(darts, "near"),
            1s: orbit(distance: 300, origin: (1e20, 0, 0)),
        )),
        shot(1s, blended),
    ],
)
