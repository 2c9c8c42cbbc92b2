import "sheet.fx"

param show = 0
param radius = 26.0
param fade = 1.0
param extent = (100.0, 66, 20)
param center = (0.0, 0, 0)
param first = 0

nodes = simulate(emitter(60, .box, center, extent, speed: 2), rate: 2)
tint = color(1, particle.id / 60, 0)

main = sheet([
    links(
        nodes, radius, width: 2 * px, color: tint, opacity: 0.25, blend: .add, fade: fade,
        where: show == 0 && particle.id >= first,
    ),
    links(
        nodes, radius, 6, limit: 40, width: 2 * px, color: tint, opacity: 0.25, blend: .add,
        fade: fade, enabled: show == 1,
    ),
    links(nodes, radius, width: 4 * px, blend: .opaque, fade: fade, enabled: show == 2),
])
