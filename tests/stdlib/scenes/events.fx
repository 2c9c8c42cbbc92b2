// Events and their children, for events.c.

param each = 3.0

// Shell k is born at k / 7 s, at x = 10 k, and rises at 100 units/s for 0.61 s.
fn launcher() => emitter(
    20,
    .point,
    center: (70 * time, 0, 0),
    heading: (0, 1, 0),
    spread: 0,
    speed: 100,
    lifetime: 0.61,
    lifetime_variance: 0,
    rate: 7,
)

height = attribute(0.0)
luck = attribute(particle.random)
shells = simulate(launcher(), update(height, height + 100 * dt))
// Its search stores the particles out of the order of their ids.
fine_shells = simulate(launcher(), flock(radius: 0.01), rate: 240)

fn burst(events, const group = 0) => emitter(
    200,
    group: group,
    on: events,
    each: each,
    center: (0, 0, 5),
    heading: (1, 0, 0),
    spread: 0,
    speed: 8,
    inherit: 0.25,
)

sparks = simulate([
    burst(deaths(shells), 0),
    burst(births(shells), 1),
    burst(when(shells, particle.position.y > 33), 2),
    burst(when(shells, particle.life > 0.999), 3),
    burst(when(shells, time > 0.505), 4),
])
slow_sparks = simulate(burst(deaths(shells)), rate: 25)
quick_sparks = simulate(burst(deaths(shells)), flock(radius: 0), rate: 144)
fine_sparks = simulate(burst(deaths(fine_shells)))

ceiling = plane(center: (0, 40, 0), normal: (0, -1, 0))
// Each is killed at y = 40, and is born again at once.
fountain = simulate(
    emitter(1, .point, heading: (0, 1, 0), spread: 0, speed: 130),
    boundary(plane(center: (0, 40, 0)), mode: .kill),
)
fountain_sparks = simulate([
    burst(deaths(fountain), 0),
    burst(births(fountain), 1),
    burst(when(fountain, particle.position.y > 39.5), 2),
])

// They hit the ceiling, and then slide on it.
sliders = simulate(
    launcher(),
    [obstacle(ceiling, strength: 0), force((0, 100, 0), where: particle.age > 0.42)],
)
splashes = simulate(emitter(
    200,
    on: collisions(sliders),
    heading: impact.normal,
    spread: 0,
    speed: impact.speed / 2,
))

is_lit = attribute(false)
darts =
    simulate(launcher(), [obstacle(ceiling, stick: true), update(is_lit, particle.age > 0.2)])
marks = simulate([
    for condition in [particle.stuck, is_lit]:
        emitter(200, on: when(darts, condition), speed: 0)
])

fn exhaust() => emitter(2000, on: shells, rate: 100, speed: 0)
smoke = simulate(exhaust())
slow_smoke = simulate(
    [exhaust(), emitter(2000, on: [shells, fountain], rate: 50)],
    rate: 25,
)

// Their lives are uneven, so the ids that an event's children take are too.
fn pattern(points = none) => emitter(
    200,
    .grid,
    size: 2,
    jitter: 0,
    points: points,
    on: births(shells),
    each: 4,
    speed: 0,
    inherit: 1,
    lifetime: 0.5,
    lifetime_variance: 0.6,
)
corners = [(-0.25, 0.25), (0.25, 0.25), (-0.25, -0.25), (0.25, -0.25)]
patterns = simulate([pattern(), pattern(corners)], plane: .xz)

embers = simulate(emitter(3000, on: births(slow_sparks), each: 2, speed: 0))

fn elder(a: Particle, b: Particle) => a.position.z < b.position.z ? a : b

family = map(embers.count, fn(id) => of(embers.shown[id], record(
    live: particle.alive,
    own: parent.position,
    grand: of(parent, parent).position,
    height: of(parent, of(parent, height)),
    luck: of(of(parent, parent), luck),
    shell: of(parent, parent).id,
    chosen: of(elder(parent, of(parent, parent)), height),
    is_orphan: !of(of(parent, parent), parent).alive,
)))
lucks = map(shells.count, fn(id) => shells.shown[id].random)

main = scene(shot(1s))
