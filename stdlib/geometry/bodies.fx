// The built-in meshes for `instances` and `mesh`.
//
// They are pale, to be tinted.

import std.core.axes (unit_axes)
import std.geometry.loft (Loft, loft_mesh, mirror_loft)
import std.geometry.mesh (flat_shaded_mesh)

private shell = (1.0, 0.82, 0.74)
private pale = (1.0, 0.95, 0.9)

private fn coarsen(lofts, rings: int, sides: int) {
    return [for loft in flatten(lofts): with(loft, rings: rings, sides: sides, bands: 0)]
}

private fn eyes(from: vec3, to: vec3, radius: float) {
    return mirror_loft(Loft(from, to, radius, color: 0.012, rings: 8, sides: 10))
}

private krill_belly = (1, 1.12, 1.18)

private krill_head = Loft(
    from: (0, 0.025, 0.42),
    via: (0, 0.055, 0.2),
    to: (0, 0.045, -0.01),
    width: (0.034, 0.056, 0.05),
    height: (0.036, 0.072, 0.062),
    blunt: 2.2,
    color: (1, 0.7, 0.6),
    tip: shell,
    belly: krill_belly,
    rings: 22,
    sides: 20,
)

private krill_tail = Loft(
    from: (0, 0.045, 0.14),
    via: (0, 0.075, -0.2),
    to: (0, -0.085, -0.39),
    width: (0.046, 0.043, 0.017),
    height: (0.058, 0.058, 0.021),
    blunt: 6,
    bands: 7,
    color: shell,
    tip: (1, 0.72, 0.62),
    belly: krill_belly,
    rings: 70,
    sides: 18,
)

private krill_fan = Loft(
    from: (0, -0.07, -0.36),
    to: (0, -0.15, -0.5),
    width: (0.012, 0.014, 0.004),
    height: 0.005,
    color: shell,
    tip: (1, 0.5, 0.4),
    rings: 6,
    sides: 6,
)

private krill_flippers = mirror_loft(Loft(
    from: (0.006, -0.07, -0.36),
    to: (0.07, -0.135, -0.49),
    width: (0.01, 0.023, 0.018),
    height: 0.004,
    color: shell,
    tip: (1, 0.5, 0.4),
    rings: 8,
    sides: 6,
))

private krill_eyes = eyes((0.036, 0.05, 0.385), (0.036, 0.05, 0.339), 0.023)

private krill_feelers = [
    mirror_loft(Loft(
        from: (0.012, 0.03, 0.39),
        via: (0.02, 0.03, 0.58),
        to: (0.13, 0.12, 0.72),
        width: (0.006, 0.003, 0.0012),
        blunt: 9,
        color: shell,
        tip: pale,
        rings: 12,
    )),
    mirror_loft(Loft(
        from: (0.018, 0.005, 0.38),
        via: (0.09, -0.02, 0.72),
        to: (0.24, -0.09, 0.42),
        width: (0.006, 0.003, 0.0012),
        across: (0, 1, 0),
        blunt: 9,
        color: shell,
        tip: pale,
        rings: 14,
    )),
]

private krill_beak = Loft(
    from: (0, 0.062, 0.33),
    to: (0, 0.085, 0.48),
    width: (0.011, 0.005, 0.001),
    height: (0.018, 0.009, 0.001),
    blunt: 3,
    color: (1, 0.66, 0.56),
    rings: 6,
    sides: 6,
)

private krill_legs = [
    for k in 0..6: mirror_loft(Loft(
        from: (0.026, -0.005, 0.31 - 0.042 * k),
        via: (0.07, -0.11, 0.27 - 0.044 * k),
        to: (0.03, -0.16 + 0.004 * k, 0.39 - 0.052 * k),
        width: (0.0065, 0.004, 0.0015),
        blunt: 9,
        color: shell,
        tip: pale,
        rings: 7,
    ))
]

private krill_paddles = [
    for k in 0..5: mirror_loft(Loft(
        from: (0.02, -0.002 - 0.002 * k * k, 0.01 - 0.062 * k),
        via: (0.03, -0.07 - 0.0015 * k * k, 0.015 - 0.06 * k),
        to: (0.034, -0.105 - 0.0012 * k * k, -0.04 - 0.058 * k),
        width: 0.003,
        height: (0.006, 0.011, 0.005),
        blunt: 3,
        color: shell,
        tip: pale,
        rings: 5,
    ))
]

// One tube for the whole animal, for when it is a few pixels long.
private krill_silhouette = Loft(
    from: (0, 0.02, 0.47),
    via: (0, 0.12, -0.08),
    to: (0, -0.13, -0.5),
    width: (0.065, 0.062, 0.04),
    height: (0.1, 0.08, 0.03),
    blunt: 2,
    color: (1, 0.72, 0.62),
    tip: shell,
)

/// A mesh of a krill, which flexes its tail up and down.
///
/// Example: instances(swarm, krill)
krill = loft_mesh(
    [
        [
            krill_head,
            krill_tail,
            krill_fan,
            krill_flippers,
            krill_eyes,
            krill_feelers,
            krill_beak,
            krill_legs,
            krill_paddles,
        ],
        [
            coarsen([krill_head, krill_tail], 6, 6),
            coarsen([krill_flippers, krill_eyes], 3, 4),
            coarsen(krill_feelers, 4, 3),
            coarsen(krill_legs, 3, 3),
        ],
        [
            coarsen(krill_silhouette, 5, 4),
            coarsen([krill_flippers, krill_eyes], 2, 4),
            coarsen(krill_feelers[0], 2, 3),
        ],
        coarsen(krill_silhouette, 5, 4),
        coarsen(krill_silhouette, 3, 3),
        coarsen(krill_silhouette, 2, 3),
    ],
    sway: (0, 1, 0),
)

private fish_back = (0.55, 0.62, 0.68)

private fish_body = Loft(
    from: (0, 0, 0.5),
    to: (0, 0, -0.36),
    width: (0.055, 0.056, 0.006),
    height: (0.1, 0.125, 0.016),
    blunt: 1.3,
    color: fish_back,
    belly: 1 / fish_back,
    rings: 28,
    sides: 20,
)

private fn fin(from: vec3, to: vec3, height: vec3) {
    return Loft(from, to, 0.005, height, color: fish_back, tip: 0.9, rings: 8, sides: 6)
}

private fish_tail = [
    fin((0, -0.005, -0.28), (0, 0.16, -0.5), (0.03, 0.04, 0.01)),
    fin((0, 0.005, -0.28), (0, -0.16, -0.5), (0.03, 0.04, 0.01)),
]
// Both lobes as one, for when it is a few pixels long.
private fish_tail_silhouette = fin((0, 0, -0.28), (0, 0, -0.5), (0.03, 0.11, 0.16))
private fish_dorsal = fin((0, 0.08, 0.2), (0, 0.19, -0.08), (0.05, 0.045, 0.01))
private fish_fins = [
    fin((0, -0.05, -0.02), (0, -0.125, -0.2), (0.03, 0.028, 0.008)),
    mirror_loft(fin((0.045, -0.035, 0.25), (0.13, -0.09, 0.1), (0.015, 0.028, 0.012))),
]
private fish_eyes = eyes((0.031, 0.024, 0.415), (0.031, 0.024, 0.379), 0.018)

/// A mesh of a fish with a forked tail, dark above and pale below.
///
/// Example: instances(swarm, fish)
fish = loft_mesh(
    [
        [fish_body, fish_tail, fish_dorsal, fish_fins, fish_eyes],
        [
            coarsen(fish_body, 7, 8),
            coarsen([fish_tail, fish_dorsal, fish_fins, fish_eyes], 3, 4),
        ],
        [coarsen(fish_body, 4, 4), coarsen([fish_tail, fish_dorsal], 2, 4)],
        coarsen([fish_body, fish_tail_silhouette], 2, 4),
    ],
    sway: (1, 0, 0),
)

private globe = Loft((0, 0, 0.5), (0, 0, -0.5), 0.5)

/// A mesh of a ball, 1 across.
///
/// Example: instances(swarm, ball)
ball = loft_mesh(
    [
        coarsen(globe, 48, 64),
        coarsen(globe, 14, 20),
        coarsen(globe, 6, 8),
        coarsen(globe, 3, 5),
    ],
    sway: 0,
)

private fn square_face(normal: vec3, u: vec3) {
    let v = cross(normal, u)
    return [
        (normal - u - v) / 2,
        (normal + u - v) / 2,
        (normal + u + v) / 2,
        (normal - u + v) / 2,
    ]
}

/// A mesh of a cube of side 1.
///
/// Example: mesh(cube, size: 40)
cube = flat_shaded_mesh([
    for k in 0..6:
        square_face(unit_axes[k >> 1] * (1 - 2 * (k & 1)), unit_axes[((k >> 1) + 1) % 3])
])

/// A mesh of a flat square of side 1, which faces +Z and is seen and lit from both sides.
///
/// Example: instances(swarm, quad, scale: (1, 0.5, 1), rotation: tumble(5 * time))
quad = with(
    flat_shaded_mesh([[(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)]]),
    is_closed: false,
)

// The sides from a tip to a ring that runs counter-clockwise as seen from it.
private fn cone_faces(tip: vec3, ring: list) {
    return [for k in 0..len(ring): [tip, ring[k], ring[(k + 1) % len(ring)]]]
}

private tetra_base = [(0, 0.3, -0.5), (-0.26, -0.15, -0.5), (0.26, -0.15, -0.5)]

/// A mesh of a slim pyramid with four faces, pointing along +Z.
///
/// Example: instances(swarm, tetra)
tetra = flat_shaded_mesh(
    [
        for k in 0..4: k < 3 ? cone_faces((0, 0, 0.5), tetra_base)[k] :
            [tetra_base[2], tetra_base[1], tetra_base[0]]
    ],
    sway: (1, 0, 0),
)

private arrow_rim = [(0.3, 0, -0.5), (0, 0.1, -0.22), (-0.3, 0, -0.5), (0, -0.1, -0.22)]

/// A mesh of an arrowhead with swept wings, pointing along +Z.
///
/// Example: instances(swarm, arrow)
arrow = flat_shaded_mesh(
    [
        for k in 0..6: k < 4 ? cone_faces((0, 0, 0.5), arrow_rim)[k] :
            [arrow_rim[2 * k - 8], arrow_rim[(2 * k - 5) % 4], arrow_rim[2 * k - 7]]
    ],
    sway: (1, 0, 0),
)
