// A quick scene with a param of each type.

/// How many "birds" fly.
param count = 200 in 1..100_000
param speed = 45.0 in 0..200
param length = 2s
param offset = (1.0, 2.0, 3.0)
param tint = #ffffff
param backdrop = #000000
param gusty = true
param active = 1.0

level = keys(0s: 1, 2s: 3)
shifted = offset * level
scaled = speed * level

swarm = simulate(
    from: emitter(count: count, size: 70, active: active),
    forces: [turbulence(strength: gusty ? 18 : 0)],
    max_speed: speed,
)

main = scene(
    size: (96, 54),
    fps: 30,
    background: backdrop,
    shots: [shot(duration: length, layers: [points(swarm, size: 40, color: tint)])],
)
