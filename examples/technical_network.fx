// Nodes that drift in a reflecting box and link to their neighbours. A few are tracked by markers.

/// How many nodes there are.
param count = 4_000 in 1..4_194_304

/// The longest link.
param reach = 15.0 in 0..40

param tint = #38b8ff
param accent = #ffa030

extent = (240, 104, 130)

nodes = simulate(
    from: emitter(count: count, shape: .box, size: extent, speed: 8),
    forces: [
        flock(
            cohesion: 1.5,
            alignment: 0.3,
            separation: 26,
            radius: 12,
            separation_radius: 7,
        ),
        turbulence(strength: 9, frequency: 0.016, evolution: 0.15),
        cruise(speed: 6, strength: 1.2),
        boundary(box(size: extent), mode: .reflect),
    ],
    rate: 30,
    warmup: 4s,
)

probes = simulate(
    from: emitter(count: 26, shape: .box, size: extent, speed: 20, seed: 4),
    forces: [
        turbulence(strength: 14),
        cruise(speed: 20),
        boundary(box(size: extent), mode: .reflect),
    ],
    rate: 30,
    warmup: 4s,
)

tracks = trails(probes, fraction: 1, samples: 48, interval: 2)

// A plane of light that scans the box from end to end.
scan = exp(-pow((particle.position.x - keys(0s: -70, 10s: 110)) / 16, 2))

// What is near is brighter.
near = pow(250 / depth_of(particle.position), 3)
glow = mix(tint.rgb, (1.6, 2, 2.2), 0.7 * scan) * near

// One particle that stays at the origin carries the box's outline.
origin = simulate(from: emitter(count: 1, shape: .point, speed: 0), rate: 1)

main = scene(
    background: #03070d,
    shots: [
        shot(
            duration: 10s,
            camera: orbit(
                distance: keys(0s: 335, 10s: 275),
                azimuth: keys(0s: -32deg, 10s: 14deg),
                elevation: keys(0s: 22deg, 10s: 15deg),
                target: (0, -12, 0),
                fov: 40deg,
            ),
            layers: [
                links(
                    nodes,
                    radius: reach,
                    per_particle: 5,
                    color: glow,
                    opacity: 0.5,
                    fade: 0.7,
                    blend: .add,
                ),
                points(
                    nodes,
                    size: 2.4 + 4 * pow(particle.random, 12) + 2 * scan,
                    shape: .dot,
                    color: glow * 1.3 + 0.1 * near,
                    blend: .add,
                ),
                curves(tracks, width: 1.8, taper: 0.4, color: accent, pieces: 1),
                glyphs(
                    tracks,
                    glyph: .square,
                    size: 22,
                    width: 1.8,
                    color: accent,
                    fade: 0.6,
                ),
                glyphs(tracks, glyph: .dot, size: 5, color: #fff0d8),
                group(
                    glyphs(
                        origin,
                        glyph: .cube,
                        space: .world,
                        size: 1,
                        color: tint,
                        opacity: 0.35,
                    ),
                    scale: extent,
                ),
            ],
        ),
    ],
)
