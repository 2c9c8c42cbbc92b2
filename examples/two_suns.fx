// From a town on one world to a planet of another sun, 8.514e25 m away. All lengths are metres.
//
// It opens with a zoom from orbit, through a lens of 0.005 degrees.

/// How many stars each galaxy has.
param count = 6_000 in 1..1_000_000

apart = 8.514e25
planet_radius = 6.4e6
year = 1.4e9 // from each sun to its planet

// Two arms that wind out from a bright core, and a haze about them.
fn in_galaxy() -> vec3 {
    let out = pow(particle.random, 1.6)
    let angle = 7.5 * sqrt(out) + pi * (particle.id % 2)
    let across = sin(angle) * out
    return (cos(angle) * out + 0.3, 0.7 * across, 0.7 * across) * 5e20
}

// Each tenfold step away from a sun has as many stars as the last, so a zoom always passes some.
shell = particle.group == 0 ? 1e20 * (0.1 + random(1, particle.id)) :
    pow(10, 11 + 15.5 * particle.random)
sky_stars = simulate([
    emitter(count: count, center: in_galaxy(), size: shell, speed: 0),
    emitter(count: count, shape: .shell, size: shell, group: 1, speed: 0),
])

// Stars that would crowd into one pixel fade out.
brightness = pow(random(3, particle.id), 6)
crowding = clamp(40 * shell / abs(depth_of(particle.position)), 0, 1)
star_tint = palette([#9db4ff, #ffffff, #ffd9a8], random(2, particle.id)).rgb
starlight = star_tint * (0.25 + 4 * brightness) * crowding * crowding
stars = points(sky_stars, size: 2.6 + 3 * brightness, color: starlight, blend: .add)

fn globe(sea: color, land: color) -> Layer {
    let height = noise(point * 1.9 + 3) + 0.5 * noise(point * 4.7) + 0.25 * noise(point * 11) +
        0.1 * noise(point * 31)
    let dry = mix(land, #cdbb8c, smoothstep(0.2, 0.6, height))
    let ground = mix(sea, dry, smoothstep(0.1, 0.125, height))
    let cloud =
        smoothstep(0.1, 0.7, noise(point * (3, 7, 3) + 9) + 0.45 * noise(point * 17))
    let clear = smoothstep(0.02, 0.2, distance(point, (0, 0, 1))) // over the town
    let paint = mix(sea, mix(ground, #ffffff, 0.85 * cloud), clear)
    let globe = surface(sphere(1), paint, shadows: false, occlusion: false, gloss: 0)
    return group(globe, scale: planet_radius)
}

blocks = simulate(emitter(
    count: 196,
    shape: .grid,
    size: (1500, 1500, 0),
    jitter: 0.25,
    speed: 0,
    spread: 0,
))
downtown = 1 - length(particle.position) / 820

town = [
    group(mesh(ball, color: #c9b88c), scale: (2500, 2150, 30)),
    group(mesh(ball, color: #4f7f45), position: (0, 0, 45), scale: (2250, 1950, 30)),
    group(
        instances(
            blocks,
            model: cube,
            size: 44 + 40 * downtown * particle.random,
            color: palette([#f4efe6, #d98b62, #b9c4cf], particle.random),
            swim: 0,
            gloss: 0,
            where: downtown > 0,
        ),
        position: (0, 0, 80),
        scale: (1, 1, 3),
    ),
]

orbit_eye = (6e6, -2e7, 2.9e7)

fn system(sun: color, planet: [Layer]) -> Layer {
    return group([
        mesh(ball, size: 2.2e8, color: sun.rgb * 7, lit: false),
        point_light(0, color: mix(sun, #ffffff, 0.6), intensity: 1.5, reach: year),
        stars,
        coordinate_frame(
            planet,
            origin: year * (0.62, -0.25, -0.74),
            rotation: (0, 0.012 * time, 0),
        ),
    ])
}

universe = [
    ambient_light((0.03, 0.035, 0.05)),
    coordinate_frame(system(#ffe2a0, [
        globe(#123f7a, #3f7a3a),
        coordinate_frame(
            origin: (0, 0, planet_radius + 60),
            layers: [
                town,
                viewpoint("town", look(orbit_eye, 0, fov: 0.005deg)),
                viewpoint("orbit", look(orbit_eye, (0, 0, -planet_radius), fov: 26deg)),
            ],
        ),
    ])),
    coordinate_frame(
        origin: (apart, 0, 0),
        layers: system(#ff9a4d, [
            globe(#4a1f52, #c2542d),
            viewpoint("arrival", orbit(
                1.75e7,
                azimuth: 84deg,
                elevation: -2deg,
                target: (0, 0, 8.5e6),
                fov: 58deg,
            )),
        ]),
    ),
]

main = scene(
    tonemap: .aces,
    bloom: 0.7,
    shots: [
        shot(
            duration: 24s,
            camera: flight(
                1s: camera_at(universe, "town"),
                6s: camera_at(universe, "orbit"),
                7s: camera_at(universe, "orbit"),
                22.5s: camera_at(universe, "arrival"),
            ),
            layers: universe,
        ),
    ],
)
