// A flat shot for each tone map, one of the sky alone, one of a cube that only the sky lights, and
// one of outlined glyphs.

param level = (0.5, 0.5, 0.5)
param rise = 0.0
param exposure = 1.0
param bloom = 0.0
param threshold = 1.0
param vignette = 0.0
param aberration = 0.0
param turn = 0.0
param pattern = 0
param aperture = 0.0
param focus = 4.0

// From -1 at the bottom of a frame 90 degrees high to 1 at its top.
seen = sky_direction.xy / max(-sky_direction.z, 1e-3)
byte = floor(seen.x * 128 + 128)

skies = [
    gradient_sky((0, 0, 0.8), (0.6, 0.6, 0), (0.3, 0, 0)).rgb,
    vec3(length(seen) < 0.05 ? 100.0 : 0.0),
    vec3(0.5 + 0.4 * seen.x),
    vec3(byte <= 10 ? byte / 255 / 12.92 : pow((byte / 255 + 0.055) / 1.055, 2.4)),
    0.4 + sky_direction * (0.3, 0.2, 0.3),
    vec3(0),
]

fn flat(tonemap: enum) => shot(1s, background: level + rise * time, tonemap: tonemap)

corners = simulate(emitter(
    4,
    .point,
    (4 * (particle.id & 1) - 2, 2 * (particle.id & 2) - 2, 0),
    speed: 0,
))
outlines = [.ring, .square, .cross, .diamond]

main = scene(
    fps: 1,
    exposure: exposure,
    bloom: bloom,
    bloom_threshold: threshold,
    vignette: vignette,
    aberration: aberration,
    sky: skies[pattern],
    sky_rotation: turn,
    shots: [
        flat(.none),
        flat(.reinhard),
        flat(.reinhard_extended),
        flat(.aces),
        shot(1s, camera: orbit(fov: 90deg)),
        shot(
            1s,
            layers: [mesh(cube, size: 4), ambient_light(pattern == 5 ? 1.0 : 0.0)],
            camera: orbit(distance: 6, fov: 90deg, focus: focus, aperture: aperture),
        ),
        shot(
            1s,
            layers: [
                for k in 0..4: glyphs(
                    corners,
                    outlines[k],
                    size: 216,
                    width: 18,
                    where: particle.id == k,
                )
            ],
            camera: orbit(distance: 4, fov: 90deg, focus: focus, aperture: aperture),
            background: 0,
        ),
    ],
)
