import "sheet.fx"

param show = 0
param at = (-70.0, 0, 0)
param velocity = (30.0, 0, 0)
param spring = 0.0
param room = 10_000.0
param lifetime = 0.0
param sink = 0.0
param width = 6.0
param taper = 0.0
param fade = 0.0

// Twice its age.
wear = attribute(0.0)

// Each birth is `sink` a second lower than the first.
one = simulate(
    from: emitter(
        1, .point, at - (0, sink * time, 0), lifetime: lifetime, lifetime_variance: 0,
        heading: velocity, speed: length(velocity), spread: 0,
    ),
    forces: [
        force(-spring * particle.position),
        boundary(box(size: room), mode: .wrap),
        update(wear, wear + 2 * dt),
    ],
    rate: 8,
)

// It lasts two seconds, with a sample every half.
trail = trails(one, fraction: 1, samples: 5, interval: 4)

main = sheet([
    curves(
        trail, width * px, taper, fade, (1, particle.age / 4, wear / 16), 0.5, pieces: 8,
        enabled: show == 0,
    ),
    curves(trail, width * px, 0, 0, opacity: 0.5, pieces: 1, enabled: show == 1),
    glyphs(trail, size: 4 * px, enabled: show == 2),
    glyphs(trail, at: .tail, size: 4 * px, enabled: show == 3),
])
