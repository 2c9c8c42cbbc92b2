// Every transition, out of a frozen shot and out of one that plays on.

/// How many swim.
param count = 3_500 in 1..200_000

swarm = simulate(
    from: emitter(count: count, shape: .shell, size: 70),
    forces: [
        flock(cohesion: 0, alignment: 0.5, radius: 6, separation_radius: 5),
        curl_flow(strength: 40),
        vortex(strength: 25, radius: 160),
        boundary(sphere(radius: 105), softness: 45, strength: 110),
        drag(amount: 0.7),
    ],
    max_speed: 60,
    warmup: 3s,
)

fn sparks(cool: color, warm: color, size: float) -> Layer {
    let tint = palette([cool, warm], by: particle.speed / 50)
    let glow = tint.rgb * (1 + 20 * pow(particle.random, 12))
    return points(swarm, size: size, color: glow, blend: .add, stretch: 100ms)
}

fn fishes(color: color) -> Layer {
    return instances(swarm, model: fish, size: 7, color: color)
}

// The swarm carries on from shot to shot, since each shows it at the scene's time.
fn view(
    layer: Layer,
    distance: float,
    elevation: float,
    transition: enum,
    outgoing: enum,
    background: color,
) -> Shot {
    return shot(
        duration: 3s,
        layers: clip(layer, at: scene_time),
        camera: orbit(distance: distance, azimuth: scene_time * 6deg, elevation: elevation),
        transition: transition,
        transition_time: 1.5s,
        outgoing: outgoing,
        background: background,
    )
}

main = scene(
    tonemap: .aces,
    bloom: 0.9,
    vignette: 0.45,
    shots: [
        view(sparks(#1040ff, #70e0ff, 5), 260, 15deg, .cut, .frozen, #070b1a),
        view(fishes(#ffb060), 210, -10deg, .crossfade, .frozen, #0c3a48),
        view(sparks(#ff3010, #ffd080, 5), 280, 50deg, .crossfade, .live, #160808),
        view(fishes(#d0e8ff), 190, 5deg, .light_sweep, .frozen, #16305c),
        view(sparks(#10a060, #e0ff90, 5), 260, 20deg, .light_sweep, .live, #06120e),
        view(sparks(#7020ff, #ff90d0, 8), 200, 70deg, .morph, .frozen, #120820),
        view(sparks(#ff7010, #fff0c0, 4), 320, 8deg, .morph, .live, #0a0a12),
        view(fishes(#90f0d0), 230, 30deg, .cut, .frozen, #082830),
    ],
)
