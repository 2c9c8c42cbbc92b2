import "sheet.fx"

param show = 0
param other = (1000.0, 0, 0)
param direction = (1.0, 0, 0)
param is_lit = true

two = pair(0, other, 0)

main = sheet([
    light(direction, color: #ffffff, ambient: 0.1, shadow: 1),
    points(
        two, 24, .world, color: (0.8, 0.8, 0.8), blend: .opaque, lit: is_lit, enabled: show == 0,
    ),
    points(two, 24 * px, color: (0.8, 0.8, 0.8), opacity: 0.5, lit: true, enabled: show == 1),
])
