// Two shots, with trails and sound. The picture turns white at 1.001 s, which is frame 30 at
// 30000/1001 frames a second, and beep.wav sounds then.

param length = 1s
param backdrop = #101828
param active = 1.0
/// Makes the first three frames red, green and blue.
param bars = false

swarm = simulate(
    from: emitter(count: 60, size: 70, active: active),
    forces: [turbulence(strength: 60)],
)
glow = points(swarm, size: 120, color: #ff8030, opacity: 0.5, blend: .add)

bar = scene_time < 0.03s ? #ff0000 : scene_time < 0.06s ? #00ff00 : #0000ff
flash = scene_time >= 1.001s && scene_time < 1.1s

main = scene(
    size: (64, 36),
    fps: 30000 / 1001,
    background: bars ? bar : flash ? #ffffff : backdrop,
    audio: audio("beep.wav"),
    shots: [
        shot(duration: 1s, layers: [glow]),
        shot(duration: length, layers: [curves(trails(swarm, fraction: 0.5, samples: 8), width: 30)]),
    ],
)
