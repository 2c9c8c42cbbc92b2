// Rain on an umbrella. Drops splash where they land, some run off its rim, and the ground ripples.

param count = 32_000 in 400..1_000_000 // drops a second

fn left_lying(shape) => place(shape, (8, 21, 0), rotation: (0, 0, 44deg))
across = length(point.xz) * cos(mod(atan(point.z, point.x) + 22.5deg, 45deg) - 22.5deg)
canopy = left_lying(field(max(abs(length((across, point.y)) - 62) - 0.3, 26 - point.y)))
shaft = [capsule((0, 70, 0), 0, 0.6), capsule(0, (0, -28, 0), 1.2)]

fn fall(from, forces) => simulate(from, [force((0, -980, 0)), forces], warmup: 2s)
soak = obstacle(plane(), kill: true)
cloud = emitter(count, .box, (-90, 220, -60), (760, 0, 760), rate: count, speed: 0)
rain = fall(cloud, [force((140, 0, 0)), drag(0.6), soak, obstacle(canopy, kill: true)])

high = parent.position.y > 1
beads = emitter(count, .point, (0, 0.5, 0), on: collisions(rain), each: high ? 0.6 : 0)
runoff = fall(beads, [drag(3), obstacle(canopy, strength: 0), soak])

hits = [collisions(rain), deaths(runoff)]
crowns = emitter(
    2 * count,
    on: hits,
    each: high ? 14 : 5,
    heading: impact.normal,
    spread: 0.3,
    speed: 30 + 90 * particle.random,
    lifetime: 0.2s,
)
spray = fall(crowns, [])
in_puddle = !high && parent.random < 0.035
rings = emitter(3 * count, on: hits, each: in_puddle ? 100 : 0, lifetime: 0.6s)
ripples = simulate(rings, drag(1), plane: .xz, warmup: 2s)

// Water shines most near the lamp.
lamp = (-70, 130, -70)
near_lamp = exp(-pow(distance(particle.position, lamp) / 150, 2))
shine = mix((0.5, 0.8, 1.4), (6, 4, 2), near_lamp)
fn water(drops, size, stretch, share = 1) =>
    points(drops, size, .world, color: shine * share, stretch: stretch, blend: .add)

view = orbit(290, keys(0s: 14deg, 10s: 40deg), 11deg, (-10, 42, 0), 30deg, aperture: 1.2)
paint = point.y > 0.5 && length(point) < 120 ? #e81820 : #242830
layers = [
    light((-0.2, -0.55, 0.8), color: #486898, ambient: #404858),
    [point_light(lamp, #ffc890, 2.5, 150), point_light((110, 50, 130), #ffd8b0, 0.5, 160)],
    surface(union([plane(), canopy]), paint, shadows: false, gloss: 0.9, fog: 0.001),
    surface(left_lying(union(shaft)), color: #504844, gloss: 1),
    [water(rain, 0.25, 0.025s, 1.5), water(runoff, 0.4, 0.02s), water(spray, 0.18, 0.012s)],
    water(ripples, 0.6, 0s, share: 0.2 * (1 - particle.life)),
]

film = shot(10s, layers, camera: view)
main = scene(film, background: #04060a, tonemap: .agx, bloom: 0.3)
