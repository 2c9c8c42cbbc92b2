// A million sparks under gravity and drag. From 3s on, that many are alive, whichever way they are
// born: from the deaths of rockets, by a plain emitter that respawns them, or once and for ever.

param births: .events | .plain | .endless = .events

gravity = force((0, -30, 0))

rockets = simulate(
    emitter(
        1000,
        .disc,
        rate: 500,
        heading: (0, 1, 0),
        spread: 0.1,
        speed: 90,
        lifetime: 0.4s,
    ),
    gravity,
)

source = births == .events ?
        emitter(1_020_000, on: deaths(rockets), each: 1000, inherit: 0.5, lifetime: 2s) :
    births == .plain ? emitter(1_000_000, birth: .stagger, stagger: 2s, lifetime: 2s) :
    emitter(1_000_000)

sparks = simulate(source, [gravity, drag(1)])

main = scene(shot(6s, points(sparks, size: 1, blend: .opaque)))
