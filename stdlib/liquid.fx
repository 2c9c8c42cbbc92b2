// An incompressible liquid, by the affine particle-in-cell method. See docs/liquid.md.
//
// Places here are in cells from the tank's corner, and velocities in cells a second. Each particle
// remembers the gradient of the velocity about it: a vector for each part of the velocity.

private record LiquidSettings(
    tank: Tank,
    const iterations: int,
    affine: float,
    separation: float,
    spacing: float,
    jitter: float,
)

// In cells a step: the speed that is too fast to be followed well, and the most that is allowed.
private warned_stride = 4
private longest_stride = 64

private fn top_speed(crowd: Crowd) => longest_stride / max(crowd.dt, 1e-6)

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

// A member as the grid takes it: `record(place, velocity, gradient)`.
private fn in_cells(settings: LiquidSettings, crowd: Crowd, slot: int) {
    let member = crowd.member(slot)
    let top = top_speed(crowd)
    let affine = clamp(crowd.felt(slot, settings.affine))
    return record(
        place: place_in(settings.tank, member.position),
        velocity: clamp(member.velocity * (1 / settings.tank.spacing), -top, top),
        gradient: [for row in member.memory: row * affine],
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

// Sums on faces are ints, so their order does not matter. A particle weighs at most `full_weight`,
// the particles of a cell together at most `crowded_cell` times that, and 18 cells reach a face:
// under 2^31 in all. In the unit of speed, a momentum is no larger than its weight.
private full_weight = 1 << 20
private crowded_cell = 64

// Rounding is too much of a smaller sum.
private least_weight = 256

// The velocity on each face: the mean of what the particles about it expect there.
private fn to_faces(settings: LiquidSettings, crowd: Crowd, count_in: function, unit: array) {
    let tank = settings.tank
    let length = tank.lattice.length
    // An array for each axis, as all three in one may be more than a device can bind.
    let sums_across = fn(axis) => scatter(length, .add, crowd.count, fn(slot) {
        let own = in_cells(settings, crowd, slot)
        let share = crowded_cell / max(count_in(cell_index(tank, own.place)), crowded_cell)
        let mass = crowd.member(slot).is_selected ? full_weight * share : 0
        return face_entries(tank, own, axis, mass, unit[0].inverse)
    })
    let sums = [for axis in 0..3: sums_across(axis)]
    return map(length, fn(i) => by_axis(fn(axis) {
        let total = sums[axis][i]
        return total.x >= least_weight ? as_known(total.y / total.x) : 0
    }))
}

// The weight and the momentum that a particle gives to each of its faces across an axis.
private fn face_entries(tank: Tank, own: record, axis: int, mass: float, scale: float) {
    let about = faces_about(tank, own.place, axis)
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
private fn scattering(settings: LiquidSettings, crowd: Crowd, binned: record) {
    let tank = settings.tank
    let pace = min(60 * crowd.dt, 1)
    let places = map(crowd.count, fn(i) => place_in(tank, crowd.member(binned.order[i]).position))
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
        return noise + push * (own.settings.separation * pace)
    }
}

private fn within_walls(tank: Tank, position: vec3) {
    let high = tank.corner + tank.spacing * (tank.lattice.cells - wall_gap)
    return clamp(position, tank.corner + tank.spacing * wall_gap, high)
}

// The shift that takes a place out of the solids. Where one meets a wall, that takes several turns.
private fn way_out(tank: Tank, crowd: Crowd, start: vec3) {
    if len(crowd.solids) == 0 {
        return vec3(0)
    }
    var position = within_walls(tank, start)
    for turn in range(0, 8) {
        let solid = nearest_solid(crowd, position)
        if solid.distance >= 0 {
            break
        }
        position = within_walls(tank, position - solid.normal * solid.distance)
    }
    return position - start
}

private fn solved_liquid(settings: LiquidSettings, crowd: Crowd) {
    let tank = settings.tank
    let homes = map(crowd.count, fn(slot) {
        let member = crowd.member(slot)
        return member.is_selected ? cell_index(tank, place_in(tank, member.position)) : -1
    })
    let binned = bins(homes, tank.lattice.length)
    let count_in = fn(cell) => max(binned.starts[cell + 1] - binned.starts[cell], 0)
    let unit = speed_unit(settings, crowd)
    let cells = surveyed(tank, crowd, count_in, unit)
    let sparse = to_faces(settings, crowd, count_in, unit)
    let faces = divergence_free(tank, cells, sparse, settings.iterations)
    let scattered = scattering(settings, crowd, binned)
    let outcome = fn(i) {
        let member = crowd.member(binned.order[i])
        if i >= binned.starts[tank.lattice.length] {
            return Outcome(member.velocity, 0, no_gradient)
        }
        let place = place_in(tank, member.position)
        let top = top_speed(crowd)
        let read = fn(axis) => from_faces(tank, faces, place, axis) * unit[0].speed
        let parts = [for axis in 0..3: clamp(read(axis), -top, top)]
        let velocity = by_axis(fn(axis) => parts[axis].w) * tank.spacing
        let shift = scattered(i) * tank.spacing
        let escape = way_out(tank, crowd, member.position + velocity * crowd.dt + shift)
        return Outcome(velocity, shift + escape, [for part in parts: part.xyz])
    }
    return record(order: binned.order, outcome: outcome)
}

private no_gradient = [vec3(0), vec3(0), vec3(0)]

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
    let settings = LiquidSettings(tank, iterations, affine, separation, spacing, jitter)
    let solver = Solver(settings, no_gradient, solved_liquid)
    return Force(gravity, held_in_tank(tank), solver: solver, outline: box_outline(center, size))
}
