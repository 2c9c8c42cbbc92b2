// Slime mould, by Jones's model: a solver of the scene's own, which keeps a grid.
//
// Each particle leaves a trail, sniffs it at three places ahead, and turns toward the strongest.
// The trail spreads and fades. Nothing else draws the veins. docs/extending.md explains solvers.

import std.core.grid
import std.core.image (image_of_light)
import std.sim.solver (Solver, SolverInput, SolverOutput, SolverResult)

/// How many particles the colony grows to.
param count = 500_000 in 1000..4_000_000

/// The trail's cells across the frame.
param cells = 1280 in 64..3840

dish = grid.covering(size: (320, 180), cell: 320 / cells)

fn turned(way: vec3, angle: float) => way * cos(angle) + (-way.y, way.x, 0) * sin(angle)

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

radius = 12 + 170 * smoothstep(-1s, 10s, time)

mould = simulate(
    from: emitter(
        count,
        size: radius * (1, 1, 0),
        active: min(pow(radius / 150, 1.5), 1),
        lifetime: 2.5s,
        lifetime_variance: 0.9,
    ),
    // The young weave a fine mesh, and the old, which sniff farther, gather it into veins.
    forces: physarum(reach: 0.9 * pow(11, particle.life)),
    plane: .xy,
)

veins = image_of_light(dish.cells, fn(at) {
    let amount = mould.arrays.trail[at.x, dish.cells.y - 1 - at.y]
    let hue = palette([#020308, #0c3050, #c06020, #ffc040, #ffffe0], amount / (amount + 4))
    return vec4(hue.rgb * (1 + amount / 40), 1)
})

main = scene(shots: shot(20s, picture(veins)), bloom: 0.4)
