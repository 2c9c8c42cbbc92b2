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

// The eight faces across an axis that lie about a place: the index of the first, and how far the
// place is from that toward the last. In the half cell beside a wall the flow along it is even, and
// there `varies` is 0.
private fn faces_about(tank: Tank, place: vec3, axis: int) {
    let shifted = place - (1 - unit_axis(axis)) / 2
    let held = clamp(shifted, 0, tank.lattice.cells - 1 + unit_axis(axis))
    let varies = vec3(abs(held - shifted) <= 0)
    return record(first: cell_index(tank, held), part: held - floor(held), varies: varies)
}

// A function from a slot to where that member is, once it is out of the solids.
private fn cleared_positions(solids: Solids | none, crowd: Crowd) {
    if solids == none {
        return fn(slot) => crowd.member(slot).position
    }
    let cleared = map(crowd.count, fn(slot) => out_of_solids(solids, crowd.member(slot).position))
    return fn(slot) => cleared[slot]
}

// A member's `record(velocity, gradient)` as the grid takes them. What it loses of the gradient is
// that of a step of 1/60 s.
private fn in_cells(settings: LiquidSettings, crowd: Crowd, slot: int) {
    let member = crowd.member(slot)
    let top = top_speed(crowd.dt)
    let affine = clamp(1 - (1 - crowd.felt(slot, settings.affine)) * (60 * crowd.dt))
    return record(
        velocity: clamp(member.velocity * (1 / settings.tank.spacing), -top, top),
        gradient: [for row in member.memory.gradient: row * affine],
    )
}

// An array of one `record(speed, inverse)`: a speed that no particle gives to any face. The grid
// counts in that unit, so its precision is the same at any scale.
private fn speed_unit(settings: LiquidSettings, crowd: Crowd) {
    let speeds = map(crowd.count, fn(slot) {
        let own = in_cells(settings, crowd, slot)
        let change = by_axis(fn(axis) => dot(abs(own.gradient[axis]), vec3(1)))
        let is_selected = crowd.member(slot).is_selected
        return counted(
            is_selected ? largest_part(abs(own.velocity) + change) : 0,
            "warning: a step is too long for the liquid: raise `rate` or `cell`",
            is_selected && largest_part(own.velocity) * crowd.dt > warned_stride,
        )
    })
    let fastest = reduce(len(speeds), fn(slot) => speeds[slot], 1e-3, max)
    return map(1, fn(i) => record(speed: fastest[0], inverse: 1 / fastest[0]))
}

// Sums on faces are ints, so their order does not matter. A full cell weighs `cell_weight`, the
// particles of one at most `crowded_cell` times that, and 18 cells reach a face: under 2^31 in all.
// In the unit of speed, a momentum is no larger than its weight.
private cell_weight = 1 << 23
private crowded_cell = 8

// Rounding is too much of a smaller sum.
private least_weight = 256

// Each member's `record(volume, weight)`, given the number of particles in the cell of a slot.
private fn masses(settings: LiquidSettings, crowd: Crowd, crowding: function) {
    return map(crowd.count, fn(slot) {
        let member = crowd.member(slot)
        if !member.is_selected {
            return record(volume: member.memory.volume, weight: 0.0)
        }
        let per_cell = settings.per_cell == none ? none : crowd.felt(slot, settings.per_cell)
        let volume = member.memory.volume > 0 && per_cell == none ? member.memory.volume :
            first_volume(settings.tank, per_cell, member.room, crowding(slot))
        let weight = min(volume, crowded_cell / max(crowding(slot), 1)) * cell_weight
        return record(volume: volume, weight: weight)
    })
}

// For each axis, the weight and the momentum on each face. They are arrays of their own, as all
// three in one may be more than a device can bind.
private fn face_sums(
    settings: LiquidSettings,
    crowd: Crowd,
    place_of: function,
    weights: array,
    unit: array,
) {
    let tank = settings.tank
    let sums_across = fn(axis) => scatter(tank.lattice.length, .add, crowd.count, fn(slot) {
        let about = faces_about(tank, place_of(slot), axis)
        return face_entries(
            tank,
            in_cells(settings, crowd, slot),
            about,
            axis,
            weights[slot],
            unit[0].inverse,
        )
    })
    return [for axis in 0..3: sums_across(axis)]
}

// The velocity on each face: the mean of what the particles about it expect there.
private fn face_velocities(sums: list) {
    return map(len(sums[0]), fn(i) => by_axis(fn(axis) {
        let total = sums[axis][i]
        return total.x >= least_weight ? as_known(total.y / total.x) : 0
    }))
}

// The weight and the momentum that a particle gives to each of its faces across an axis.
private fn face_entries(
    tank: Tank,
    own: record,
    about: record,
    axis: int,
    mass: float,
    scale: float,
) {
    let gradient = own.gradient[axis] * about.varies * scale
    let at_first = own.velocity[axis] * scale - dot(gradient, about.part)
    let entry = fn(corner) {
        var share = mass
        var velocity = at_first
        for k in 0..3 {
            share *= corner[k] == 1 ? about.part[k] : 1 - about.part[k]
            velocity = corner[k] == 1 ? velocity + gradient[k] : velocity
        }
        let offset = lattice_index(tank.lattice.strides, corner)
        let weight = floor(share)
        let momentum = floor(weight * velocity + 0.5)
        return record(at: about.first + offset, value: ivec2(weight, momentum))
    }
    return [for corner in cube_corners: entry(corner)]
}

// One part of the velocity at a place, as `.w`, and its gradient.
private fn from_faces(tank: Tank, faces: array, place: vec3, axis: int) {
    let about = faces_about(tank, place, axis)
    let t = about.part
    let offsets = [for corner in cube_corners: lattice_index(tank.lattice.strides, corner)]
    let at = [for offset in offsets: faces[about.first + offset][axis]]
    let blend = fn(low, high, part) => low + (high - low) * part
    let edges = [
        for k in 0..4: (at[2 * k + 1] - at[2 * k], blend(at[2 * k], at[2 * k + 1], t.x))
    ]
    let near = blend(edges[0], edges[1], t.y)
    let far = blend(edges[2], edges[3], t.y)
    let rise = blend(edges[1].y - edges[0].y, edges[3].y - edges[2].y, t.z)
    let middle = blend(near, far, t.z)
    return vec4((middle.x, rise, far.y - near.y) * about.varies, middle.y)
}

// The most candidates that are looked at in a row of cells. Four rows can be within reach.
private row_sample = 16

// How far a particle would have to move to be `spacing` from those about it, held to `spacing`.
// `places` are sorted by cell.
private fn overlap(tank: Tank, places: array, starts: array, own: int, spacing: float) {
    let place = places[own]
    let low = ivec3(max(place - spacing, 0))
    let high = min(ivec3(place + spacing), tank.lattice.cells - 1)
    var push = vec3(0)
    for row in range(0, 4) {
        let at = low + (0, row & 1, row >> 1)
        let first = lattice_index(tank.lattice.strides, at)
        let from = starts[first]
        let count = all(at <= high) ? starts[first + high.x - low.x + 1] - from : 0
        let stride = max(count * (1 / row_sample), 1)
        let phase = draw(hash(own), row)
        for turn in range(0, row_sample) {
            if turn >= count {
                break
            }
            let other = from + min(int((turn + phase) * stride), count - 1)
            let away = place - places[other]
            let square = dot(away, away)
            if square < spacing * spacing && other != own {
                let apart = sqrt(square)
                let way = apart > 1e-9 ? away * (1 / apart) : draw_direction(hash(own), 4)
                push += way * ((spacing - apart) / 2)
            }
        }
    }
    return limited(push, spacing)
}

// Separation and jitter, in cells. Their strengths are those of a step of 1/60 s.
private fn scattering(settings: LiquidSettings, crowd: Crowd, place_of: function, binned: record) {
    let tank = settings.tank
    let pace = 60 * crowd.dt
    let places = map(crowd.count, fn(i) => place_of(binned.order[i]))
    return fn(i) {
        let own = crowd.felt(binned.order[i], record(settings: settings, id: particle.id))
        let key = hash_in(hash(own.id), crowd.step)
        let reach = own.settings.jitter * sqrt(pace)
        let noise = by_axis(fn(axis) => 2 * draw(key, axis) - 1) * reach
        if surely(settings.separation == 0) {
            return noise
        }
        let push =
            overlap(tank, places, binned.starts, i, clamp(own.settings.spacing, 0, 0.5))
        return noise + push * (1 - pow(1 - clamp(own.settings.separation), pace))
    }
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
    let grid =
        divergence_free(tank, solids, unit, contents, face_velocities(sums), settings.iterations)
    let fastest = reduce(
        tank.lattice.length,
        fn(i) => contents[i] != is_empty ? largest_part(grid.faces[i]) : 0,
        0.0,
        max,
    )
    let share =
        map(1, fn(i) => min(fastest[0] * unit[0].speed * crowd.dt * mending_pace, 1))
    let shifts = volume_shifts(tank, grid, sums, share)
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
    let solver = Solver(settings, Drop(), solved_liquid)
    let walls = inverted(box(size - tank.spacing * (2 * wall_gap), center))
    return Force(
        gravity,
        held_in_tank(tank),
        solid: walls,
        solver: solver,
        outline: box_outline(center, size),
    )
}
