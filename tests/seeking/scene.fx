// A frame a step, with a param for each class of edit.

param count = 48 // topology
param early = 18.0 // behaviour, from the first step
param late = 60.0 // behaviour, once `turn` is past
param turn = 6s
param interval = 1 // derived
param tint = 0.5 // appearance
param length = 12s

swarm = simulate(
    from: emitter(count: count, size: 70),
    forces: [
        turbulence(strength: keys(0s: early, (turn): early, (turn + 1s): late)),
        home_pull(stiffness: 3),
    ],
    max_speed: 60,
    rate: 16,
)

tails = trails(swarm, fraction: 0.5, samples: 6, interval: interval)
ribbons = curves(tails, width: 40, taper: 0, fade: 0, color: #ffffff * tint)

main = scene(
    size: (64, 36),
    fps: 16,
    shots: [shot(duration: length, layers: [ribbons])],
)
