// Keeps the liquid's particles from forming bands within its cells.

import std.core.grid (Grid)
import std.core.lattice (lattice_index)
import std.core.random (hash_combine, random_direction, random_float)
import std.core.vector (clamp_length)
import std.sim.liquid_tank (LiquidSettings, shake)
import std.sim.particle (particle)
import std.sim.solver (SolverInput)

// The most candidates that are looked at in a row of cells. Four rows can be within reach.
private row_sample = 16

// How far a particle would have to move to be `spacing` from those about it, held to `spacing`.
// `places` are sorted by cell.
private fn overlap(tank: Grid, places: array, starts: array, own: int, spacing: float) {
    let place = places[own]
    let low = ivec3(max(place - spacing, 0))
    let high = min(ivec3(place + spacing), tank.cells - 1)
    var push = vec3(0)
    for row in range(0, 4) {
        let at = low + (0, row & 1, row >> 1)
        let first = lattice_index(tank.lattice.strides, at)
        let from = starts[first]
        let count = all(at <= high) ? starts[first + high.x - low.x + 1] - from : 0
        let stride = max(count * (1 / row_sample), 1)
        let phase = random_float(hash(own), row)
        for iteration in range(0, row_sample) {
            if iteration >= count {
                break
            }
            let other = from + min(int((iteration + phase) * stride), count - 1)
            let away = place - places[other]
            let square = dot(away, away)
            if square < spacing * spacing && other != own {
                let apart = sqrt(square)
                let way = apart > 1e-9 ? away * (1 / apart) : random_direction(hash(own), 4)
                push += way * ((spacing - apart) / 2)
            }
        }
    }
    return clamp_length(push, spacing)
}

/// A function from an index into `binned.order` to that particle's separation and jitter, in cells.
/// Their strengths are those of a step of 1/60 s. Cost: one pass over the particles, and each call
/// looks at up to 64 others.
fn spacing_shifts(
    settings: LiquidSettings,
    input: SolverInput,
    place_of: function, // of a slot: its particle's place, in cells
    binned: record, // the slots by cell, as `bins` gives them
) -> function {
    let tank = settings.tank
    let pace = 60 * input.dt
    let places = map(input.count, fn(i) => place_of(binned.order[i]))
    return fn(i) {
        let own = input.bind_particle(binned.order[i], record(settings: settings, id: particle.id))
        let key = hash_combine(hash(own.id), input.step)
        let reach = own.settings.jitter * sqrt(pace)
        let noise = shake(key) * reach
        if surely(settings.separation == 0) {
            return noise
        }
        let push =
            overlap(tank, places, binned.starts, i, clamp(own.settings.spacing, 0, 0.5))
        return noise + push * (1 - pow(1 - clamp(own.settings.separation), pace))
    }
}
