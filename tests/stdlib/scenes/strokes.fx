import "sheet.fx"

param show = 0
param at = (0.0, 0, 0)
param other = (1000.0, 0, 0)
param velocity = (0.0, 0, 0)
param size = 20.0
param width = 2.0
param taper = 0.0
param fade = 0.0
param turn = 0.0

two = pair(at, other, velocity)
tint = particle.id == 0 ? #ff0000 : #00ff00

main = sheet([
    vectors(two, 0.5s, width * px, tint, 0.5, taper: taper, fade: fade, enabled: show == 0),
    vectors(
        two, 0.5s, width * px, tint, blend: .opaque, of: particle.id == 0 ? velocity : (0, 80, 0),
        enabled: show == 1,
    ),
    glyphs(two, .dot, size: size * px, color: tint, fade: fade, enabled: show == 2),
    glyphs(
        two, .ring, size: size, space: .world, width: width * px, color: tint, enabled: show == 3,
    ),
    glyphs(
        two, .square, size: size * px, width: width * px, color: tint, blend: .opaque,
        enabled: show == 4,
    ),
    glyphs(two, .cross, size: size * px, width: width * px, color: tint, enabled: show == 5),
    glyphs(two, .diamond, size: size * px, width: width * px, color: tint, enabled: show == 6),
    glyphs(
        two, .cube, size: size * px, width: width * px, opacity: 0.25, blend: .add,
        rotation: (0, 0, turn), where: show == 7 && particle.id == 0,
    ),
])
