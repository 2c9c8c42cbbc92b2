// Ropes and cloth, with each choice of pins, in the wind and on a solid.

forces = [
    force((0, -300, 0)),
    wind(direction: (1, 0, 1), strength: 200),
    obstacle(sphere(25, (20 * time, -60, 0)), friction: 0.8),
]
sheets = [
    for i in 0..7: cloth(
        size: (80, 60),
        resolution: 6,
        pins: [.none, .top, .bottom, .left, .right, .corners, .top_corners][i],
        forces: forces,
        center: (60 * i - 120, 0, 0),
        self_collision: i == 0,
        max_substeps: 160,
        rate: 10,
    )
]
ropes = [
    for i in 0..4: rope(
        (-60, 50, 0),
        (60, 50 + 20 * time, 0),
        length: 150,
        segments: 5,
        pins: [.both, .first, .last, .none][i],
        forces: forces[0],
        max_substeps: 160,
        rate: 10,
    )
]
bag = cloth(
    cube,
    size: 40,
    forces: forces,
    self_collision: false,
    max_substeps: 160,
    rate: 10,
)

main = scene(
    size: (96, 54),
    fps: 3,
    shots: shot(1s, [
        mesh(sheets[0], color: vec3(particle.uv, 1)),
        curves(ropes[0], width: 40),
        [for each in flatten([sheets, ropes, bag]): points(each, size: 30)],
    ]),
)
