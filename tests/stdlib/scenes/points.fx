import "sheet.fx"

param show = 0
param at = (0.5, 0.5, 0)
param other = (1000.0, 0, 0)
param velocity = (0.0, 0, 0)
param size = 12.0
param opacity = 1.0
param softness = 0.0
param stretch = 0.0
param fade = 0.0
param variance = 0.0
param relief = 0.0
param fold = 0.0

two = pair(at, other, velocity)
tint = particle.id == 0 ? #ff0000 : #00ff00

// After one stray, four columns by three rows, 24 apart. `fold` lifts the second column.
lifted = (0, (particle.id - 1) % 4 == 1 ? fold : 0, 0)
grid = simulate(rate: 1, from: [
    emitter(1, .point, at, speed: 0),
    emitter(12, .grid, lifted, size: (96, 72, 0), jitter: 0, speed: 0),
])
is_stray = particle.id == 0

main = sheet([
    points(
        two, size * px, color: tint, opacity: opacity, softness: softness, stretch: stretch,
        fade: fade, enabled: show == 0,
    ),
    points(two, size, .world, .dot, tint, opacity, .add, enabled: show == 1),
    points(
        two, size * px, shape: .square, color: tint, opacity: opacity, stretch: stretch,
        enabled: show == 2,
    ),
    points(two, size * px, color: tint, opacity: opacity, blend: .opaque, enabled: show == 3),
    points(
        grid, 2 * px, shape: .square, color: (1, particle.uv.x, 0), opacity: 0.25, blend: .add,
        children: 16, spread: 20, where: show == 4 ? !is_stray : show == 5 && is_stray,
    ),
    points(
        grid, 4 * px, shape: .square, color: (1, particle.uv.x, 0), opacity_variance: variance,
        relief: relief, where: show == 6 && !is_stray,
    ),
])
