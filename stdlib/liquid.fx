// An incompressible liquid, by the affine particle-in-cell method. See docs/liquid.md.
//
// Places here are in cells from the tank's corner, and velocities in cells a second.

// What a particle remembers: the gradient of the velocity about it, as a vector for each part of
// the velocity; its volume in cells, which is 0 until its first step; and whether it was under
// pressure.
private record Drop(
    gradient: list = [vec3(0), vec3(0), vec3(0)],
    volume: float = 0,
    is_pressed: bool = false,
)

private fn renewed_drop(drop: Drop) => Drop(volume: drop.volume, is_pressed: true)

private record LiquidSettings(
    tank: Tank,
    const iterations: int,
    affine: float,
    separation: float,
    spacing: float,
    jitter: float,
    per_cell: float | none,
)

// In cells a step: the speed that is too fast to be followed well, and the most that is allowed.
private warned_stride = 4
private longest_stride = 64

private fn top_speed(dt: float) => longest_stride / max(dt, 1e-6)

// In cells. The flow toward a wall is zero on it, so a particle that lay there could never leave.
private wall_gap = 0.02

private fn place_in(tank: Tank, position: vec3) {
    return clamp((position - tank.corner) * (1 / tank.spacing), 0, tank.lattice.cells - 0.001)
}

private fn cell_index(tank: Tank, place: vec3) => lattice_index(tank.lattice.strides, ivec3(place))

// A function from a slot to where that member is, once it is out of the solids.
private fn cleared_positions(solids: Solids | none, crowd: Crowd) {
    if solids == none {
        return fn(slot) => crowd.member(slot).position
    }
    let cleared = map(crowd.count, fn(slot) => out_of_solids(solids, crowd.member(slot).position))
    return fn(slot) => cleared[slot]
}

private fn within_walls(tank: Tank, position: vec3) {
    let high = tank.corner + tank.spacing * (tank.lattice.cells - wall_gap)
    return clamp(position, tank.corner + tank.spacing * wall_gap, high)
}

// The share of its excess volume that liquid mends for each cell that its fastest part moves. Only
// motion makes an excess, and a pool at rest is left as it lies.
private mending_pace = 2

// As a part of the square of its speed: a pressure so low that liquid is as good as falling freely.
private slack_pressure = 0.02

private fn solved_liquid(settings: LiquidSettings, crowd: Crowd) {
    let tank = settings.tank
    let solids = solids_on(tank, crowd)
    let cleared = cleared_positions(solids, crowd)
    let place_of = fn(slot) => place_in(tank, cleared(slot))
    let homes = map(crowd.count, fn(slot) {
        return crowd.member(slot).is_selected ? cell_index(tank, place_of(slot)) : -1
    })
    let binned = bins(homes, tank.lattice.length)
    let count_in = fn(cell) => binned.starts[cell + 1] - binned.starts[cell]
    let contents = map(tank.lattice.length, fn(cell) {
        if count_in(cell) <= 0 {
            return is_empty
        }
        let first = crowd.member(binned.order[binned.starts[cell]])
        return first.memory.volume == 0 ? is_new :
            first.memory.is_pressed ? is_pressed :
            is_slack
    })
    let unit = speed_unit(settings, crowd)
    let mass = masses(settings, crowd, fn(slot) => count_in(homes[slot]))
    let sums = face_sums(settings, crowd, place_of, mass.weight, unit)
    let near = blocks_in_reach(tank, binned.starts)
    let grid = divergence_free(
        tank,
        solids,
        unit,
        contents,
        near,
        face_velocities(tank, near, sums),
        settings.iterations,
    )
    let speed_in = fn(i) => contents[i] != is_empty ? largest_part(grid.faces[i]) : 0
    let fastest = reduce_over(grid.hierarchy.levels[0], speed_in, 0.0, max)
    let share =
        map(1, fn(i) => min(fastest[0] * unit[0].speed * crowd.dt * mending_pace, 1))
    let shifts = volume_shifts(tank, grid, near, sums, share)
    let scattered = scattering(settings, crowd, place_of, binned)
    let outcome = fn(i) {
        let slot = binned.order[i]
        let member = crowd.member(slot)
        if i >= binned.starts[tank.lattice.length] {
            return Outcome(member.velocity, 0, Drop(volume: mass.volume[slot]))
        }
        let place = place_of(slot)
        let top = top_speed(crowd.dt)
        let read = fn(axis) => from_faces(tank, grid.faces, place, axis) * unit[0].speed
        let parts = [for axis in 0..3: clamp(read(axis), -top, top)]
        let velocity = by_axis(fn(axis) => parts[axis].w) * tank.spacing
        let shift = (
            scattered(i) + volume_shift_at(tank, shifts, place, hash_in(hash(i), crowd.step))
        ) * tank.spacing
        let pressure = grid.pressure[cell_index(tank, place)] * unit[0].speed
        let is_pressed =
            pressure > slack_pressure * crowd.dt * sum([for part in parts: part.w * part.w])
        let drop = Drop([for part in parts: part.xyz], mass.volume[slot], is_pressed)
        return Outcome(
            velocity,
            solids == none ? shift : shift + escape_shift(solids, member.position, cleared(slot)),
            drop,
        )
    }
    return record(order: binned.order, outcome: outcome)
}

private fn held_in_tank(tank: Tank) {
    let position = within_walls(tank, moved.position)
    let is_free = (position - moved.position) * moved.velocity >= 0
    return with(moved, position: position, velocity: moved.velocity * vec3(is_free))
}

/// Makes particles an incompressible liquid, in a closed tank of `size` about `center`. The tank is
/// cut into cells about `cell` across, at most 256 along an axis; give it some 8 particles for each
/// cell that it should fill. `iterations` is the most that a step spends on finding the pressure.
/// Other forces still act, and the shapes of obstacles and boundaries are solid to it.
///
/// It keeps the volume that a burst fills, and gives a poured particle an eighth of a cell.
/// `per_cell` overrules both: it is the number of particles that fill a cell.
///
/// `affine` is how much of the spin and shear about it a particle keeps: at 0 the liquid is thick.
/// Particles nearer than `spacing`, in cells, are moved apart by `separation` of the overlap each
/// 1/60 s, and `jitter` shakes them by that much of a cell. Both keep them from forming bands.
fn liquid(
    const center: vec3 = 0,
    const size: vec3 = 200 in 0..unbounded,
    const cell: float = 6 in 0..unbounded,
    const iterations: int = 12 in 0..256,
    gravity: vec3 = (0, -120, 0),
    affine: float = 1 in 0..1,
    separation: float = 0.15 in 0..1,
    spacing: float = 0.1 in 0..0.5,
    jitter: float = 0.002 in 0..1,
    per_cell: float | none = none in 1..2048,
) -> Force {
    require(all(size > 0) && cell > 0, "a liquid's `size` and `cell` must be above 0")
    let across = max(round(size / cell), 1)
    require(
        largest_part(across) <= 256,
        "a liquid has at most 256 cells along an axis, but this has ",
        largest_part(across),
        help: "raise `cell`, or lower `size`",
    )
    let tank = Tank(lattice_of(ivec3(across)), center - size / 2, size / across)
    let settings = LiquidSettings(tank, iterations, affine, separation, spacing, jitter, per_cell)
    let solver = Solver(settings, Drop(), renewed_drop, solved_liquid)
    let walls = inverted(box(size - tank.spacing * (2 * wall_gap), center))
    return Force(
        gravity,
        held_in_tank(tank),
        solid: walls,
        solver: solver,
        outline: box_outline(center, size),
    )
}
