// Slime mould, by Jones's model: a solver of the scene's own, which keeps a grid.
//
// Each particle leaves a trail, sniffs it at three places ahead, and turns toward the strongest.
// The trail spreads and fades. Nothing else draws the veins. docs/extending.md explains solvers.

import std.core.grid
import std.sim.solver (Solver, SolverInput, SolverOutput, SolverResult)

/// How many particles the colony grows to.
param count = 500_000 in 1000..4_000_000

/// The trail's cells across the frame.
param cells = 1280 in 64..3840

dish = grid.covering(size: (320, 180), cell: 320 / cells)

fn turned(way: vec3, angle: float) => vec3(rotation2d(angle) * way.xy, 0)

fn forage(settings: record, input: SolverInput) {
    let trail = input.arrays
    let visits = scatter(len(trail), .add, input.count, fn(slot) {
        let own = input.particle(slot)
        let at = grid.cell_at(dish, own.position)
        let is_in = own.is_selected && all(abs(own.position.xy) < (160, 90))
        return record(at: at.x + dish.cells.x * at.y, value: int(is_in))
    })
    let next = map(dish.cells, fn(at) {
        let around = trail[at + (1, 0)] + trail[at - (1, 0)] + trail[at + (0, 1)] +
            trail[at - (0, 1)]
        // About 1 in the mean, whatever the numbers of particles and cells.
        let fresh = visits[at.x + dish.cells.x * at.y] * (len(trail) / input.count)
        return mix(mix(trail[at], around / 4, 0.15), fresh, settings.fading * input.dt)
    })
    let output = fn(slot) {
        let own = input.particle(slot)
        let mine = input.bind_particle(slot, settings)
        let way = normalize(own.velocity)
        let scent = fn(angle) =>
            trail[grid.cell_at(dish, own.position + turned(way, angle) * mine.reach)]
        let left = scent(mine.angle)
        let right = scent(-mine.angle)
        let side = scent(0) >= max(left, right) ? 0 : left > right ? 1 : -1
        let turn = (side + 0.3 * (random(own.id, input.step) - 0.5)) * mine.turning * input.dt
        return SolverOutput(turned(way, turn) * mine.speed)
    }
    return SolverResult(output, arrays: next)
}

fn physarum(
    reach: float, // how far ahead a particle sniffs
    angle: float = 42deg, // and how far to each side
    turning: float = 38, // in radians a second
    speed: float = 20,
    uniform fading: float = 6, // of the trail, in 1/s
) -> Force {
    let settings = record(
        reach: reach,
        angle: angle,
        turning: turning,
        speed: speed,
        fading: fading,
    )
    let clean = grid.fill(dish, fn(p) => 0.0)
    return Force(solver: Solver(forage, settings, arrays: clean, name: "trail"))
}

radius = keys(0s ease_out: 22, 20s: 150)

mould = simulate(
    from: emitter(
        count,
        size: radius * (1.15, 0.8, 0),
        active: min(pow(radius / 150, 1.5), 1),
        lifetime: 2.5s,
        lifetime_variance: 0.9,
    ),
    // The young weave a fine mesh. The old sniff farther and head for home, and so make veins.
    forces: [
        physarum(reach: 0.9 * pow(9, particle.life)),
        attractor(strength: 150 * particle.life, falloff: .none),
    ],
    plane: .xy,
)

trail = image_of(mould.arrays.trail)

// The grid's Y is up, and an image's is down.
fn thickness(offset: vec2) {
    let amount = sample(trail, (pixel.uv.x, 1 - pixel.uv.y) + offset / frame_size).r
    return amount / (amount + 4)
}

// The veins are wet tubes, lit from the top left, which cast shadows on the mesh.
fn rise(way: vec2) => thickness(way) - thickness(-way)
normal = normalize((-rise((2, 0)), -rise((0, 2)), 0.33))
lamp = normalize((-0.5, 0.6, 0.6))
glint = pow(max(dot(normal, normalize(lamp + (0, 0, 1))), 0), 40)
shade = 1 - 0.85 * smoothstep(0, 0.5, thickness(lamp.xy * 14) - thickness(0))
hue = palette([#02060c, #0c4058, #b05818, #f8a828, #fff0b0], thickness(0))
matte = hue.rgb * (0.3 + 1.3 * max(dot(normal, lamp), 0)) * shade
veins = matte + 2 * glint * pow(thickness(0), 2)

main = scene(shot(20s, shader(veins)), bloom: 0.4, bloom_threshold: 0.6, vignette: 0.6)
