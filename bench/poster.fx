// Glowing sparks, for bench/poster.

swarm = simulate(from: emitter(count: 2000, size: 90), forces: [vortex()], warmup: 2s)
tint = palette([(4, 1.2, 0.3), (0.4, 1.5, 4)], by: particle.random)

main = scene(
    shots: [
        shot(
            duration: 1s,
            layers: [points(swarm, size: 9, color: tint, blend: .add)],
        ),
    ],
    size: (16_384, 16_384),
    background: #060912,
    tonemap: .aces,
    bloom: 1,
)
