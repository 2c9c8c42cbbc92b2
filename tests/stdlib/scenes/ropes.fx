// Ropes, whose params tests/stdlib/ropes.c sets for each case.

param to = (100.0, 0.0, 0.0)
param length = 100.0
param pull = (0.0, -980.0, 0.0)
param damping = 0.0
param stretch = 0.01
param stiffness = 0.0
param held = (0, 99)
param sway = (0.0, 0.0)

fn cord(const rate, const segments = 16) => rope(
    (0, 0, sway.x * sin(sway.y * time)),
    to,
    length,
    segments,
    pins: particle.id <= held.x || particle.id >= held.y,
    forces: [force(pull), drag(damping)],
    stretch: stretch,
    stiffness: stiffness,
    air_drag: 0,
    rate: rate,
)

at_30 = cord(30)
at_60 = cord(60)
at_240 = cord(240)
pendulum = cord(60, 1)
kite = simulate(
    emitter(1, .point, (50, 0, 0), speed: 30, spread: 0),
    rate: 24,
)
line = rope(0, kite.shown[0].position, 70, 16, stretch: 0.05)

main = scene(shot(
    9s,
    curves(at_60, 80, color: (1, particle.uv.x, 0)),
    orbit(200, 0, 0, (50, -20, 0)),
))
