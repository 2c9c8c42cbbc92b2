import "sheet.fx"

param show = 0

// Flocking keeps these in the order of the search, and not of their ids.
crowd = simulate(emitter(200, .box, size: (120, 80, 0), speed: 5), flock(), rate: 8, plane: .xy)
some = trails(crowd, fraction: 0.25, samples: 2, interval: 4)

main = sheet([
    glyphs(
        some, at: .tail, size: 2 * px, opacity: 0.3, blend: .add,
        where: show == 0 && particle.id >= 20,
    ),
    glyphs(
        crowd, size: 2 * px, opacity: 0.3, blend: .add,
        where: show == 1 && particle.id >= 20 && fraction(0.25),
    ),
])
