// A logo comes apart in a curl flow, from left to right, and gathers again.

/// How many particles draw the logo.
param count = 40_000 in 1..4_194_304

/// How hard the flow carries them off.
param gust = 170.0 in 0..1000

logo = image("assets/logo.png")

// How free a particle is. Those on the right follow later, and each a little apart from the next,
// so that the letters fray.
delay = 1.4s * particle.uv.x + 0.4s * noise(particle.home * 0.04) + 0.5s * pow(particle.random, 3)
freedom = keys(0.7s: 0, 1.5s: 1, 4.2s: 1, 6.4s: 0, curve: .bezier, at: time - delay)

dust = simulate(
    from: emitter(count: count, mask: logo, size: 230, speed: 0),
    forces: [
        curl_flow(
            strength: gust * freedom,
            frequency: 0.016,
            evolution: 0.2,
            offset: (3, 1, 5),
        ),
        home_pull(stiffness: mix(9, 0.9, sqrt(freedom))),
        drag(amount: mix(5, 3, freedom)),
    ],
)

// Speed heats a particle's colour toward white.
tint = mix(pigment(logo), #ffffff, 0.2 * smoothstep(30, 120, particle.speed))

camera = orbit(
    distance: keys(0s: 215, 5s: 300, 10s: 200, curve: .bezier),
    azimuth: keys(0s: -8deg, 4.5s: 24deg, 9s: 0deg, curve: .bezier),
    elevation: keys(0s: 2deg, 4.5s: 10deg, 9s: 0deg, curve: .bezier),
)

glow = points(
    dust,
    size: 60,
    softness: 1,
    color: tint,
    opacity: 0.02,
    blend: .add,
    where: fraction(0.02),
)
paths = trails(dust, fraction: 0.04, samples: 12, interval: 4)
wisps = curves(paths, color: tint, opacity: 0.5, blend: .add)
grains = points(
    dust,
    size: 3.5 + 3.5 * pow(random(1, particle.id), 4),
    color: tint,
    blend: .add,
)

main = scene(
    background: #05050d,
    shots: [shot(duration: 10s, camera: camera, layers: [glow, wisps, grains])],
)
