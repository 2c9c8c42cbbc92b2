// Soap bubbles on an evening breeze, drawn by a layer that is written in lib/bubbles.fx.

import "lib/bubbles.fx"

/// How many small bubbles are blown.
param count = 200 in 1..100_000

// Dusk. The sun is low on the left, out of the picture, and the sky overhead still has its light.
fn dusk() -> color {
    let up = sky_direction.y
    let sun = dot(sky_direction, normalize((-0.95, 0.14, 0.1)))
    let air = #0c1434.rgb + #4a2c66.rgb * exp(-9 * abs(up)) + #ff7438.rgb * exp(-32 * abs(up))
    let glow = 1.2 * exp(5 * (sun - 1)) + 40 * smoothstep(0.99, 0.996, sun)
    let clouds = smoothstep(0.5, 0.75, up + 0.18 * noise(sky_direction * 2.5))
    let behind = smoothstep(-0.3, 0.8, sky_direction.z) * smoothstep(0, 0.5, up)
    let light = air + #ffb46b.rgb * glow + #f4ecff.rgb * (2.6 * clouds + 0.3 * behind)
    let ridge = 0.018 * noise(sky_direction.xz * 7) + 0.005 * noise(sky_direction.xz * 31)
    let land = mix(#0b0c1c, #2b1d33, exp(18 * min(up, 0)))
    return mix(land.rgb, light, smoothstep(0, 0.0015, up - ridge))
}

evening = dusk()

blown = simulate(
    from: emitter(
        count: count,
        center: (-230, -55, -40),
        size: 12,
        heading: (1, 0.25, 0),
        spread: 0.22,
        speed: 100,
        birth: .stagger,
        stagger: 14s,
        lifetime: 14s,
    ),
    forces: [force((27, 5, 0)), turbulence(strength: 16), drag(0.8)],
    warmup: 13s,
)

// The few large ones need no simulation: each is where a formula of time puts it.
giants = map(
    4,
    fn(i) => (
        62 * i - 105 + 3 * time,
        32 * sin(2.4 * i + 0.7) + 6 * sin(0.5 * time + i),
        75 - 25 * ((i * 3) % 4),
    ),
)

main = scene(
    sky: evening,
    tonemap: .aces,
    bloom: 0.25,
    vignette: 0.3,
    shots: shot(
        duration: 12s,
        camera: orbit(330, azimuth: 1deg * time - 6deg, elevation: -9deg, fov: 32deg),
        layers: [
            bubbles(
                blown,
                evening,
                radius: (2 + 11 * pow(particle.random, 3)) *
                    smoothstep(0, 0.8s, particle.age),
                thickness: mix(600, 250, particle.life),
                burst: clamp(1 + (particle.age - particle.lifetime) / 0.12s),
            ),
            bubbles(giants, evening, radius: 17 + 15 * particle.random),
        ],
    ),
)
