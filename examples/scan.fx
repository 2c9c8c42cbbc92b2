// A scan of a cherry bonsai comes loose from its crown to its pot, and blows away.

/// How many particles it breaks into; the scan has 67,418 points.
param count = 4 * 67_418 in 2000..4_194_304

/// How hard the wind carries them off.
param gust = 70.0 in 0..500

scan = point_cloud("assets/bonsai.ply", size: 200, up: .z)

// A front crosses the tree from the upper right, and noise frays it.
front = dot(particle.home, (-0.55, -0.7, 0)) + 16 * noise(particle.home * 0.045)
loose = time - (3.8s + front / 32 + 0.6s * pow(particle.random, 3))
lift = smoothstep(0, 0.5s, loose) * mix(0.9, 1.1, random(1, particle.id))

dust = simulate(
    from: emitter(count, points: scan, speed: 0),
    forces: [
        force((gust, 0.2 * gust, 0) * lift),
        curl_flow(strength: 1.1 * gust * lift, frequency: 0.016, evolution: 0.2),
        drag(amount: 2.4),
    ],
)

// A few flare as they let go. Most dwindle to dust, and some stay the size of petals.
heat = keys(-0.2s: 0, 0.05s: 1, 0.9s: 0, curve: .bezier, at: loose)
tint = particle.color.rgb + heat * pow(random(2, particle.id), 14) * (7, 2.8, 0.7)
shard = mix(0.26, 0.9, pow(random(3, particle.id), 30))
left = keys(0s: 1, 0.5s: shard, 3s: shard, 5s: 0, at: loose)
width = 0.095 * scan[particle.element].radius * left

grains = points(dust, size: width, space: .world, shape: .dot, color: tint, blend: .opaque)

camera = orbit(
    target: (keys(0s: 0, 10s: 45, curve: .bezier), 0, 0),
    distance: keys(0s: 250, 10s: 290),
    azimuth: keys(0s: -22deg, 10s: 14deg),
    elevation: 7deg,
)

main = scene(shot(11s, grains, camera), background: #100d1a, bloom: 0.6, vignette: 0.5)
