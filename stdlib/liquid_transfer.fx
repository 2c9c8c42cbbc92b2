// Carries velocities from the liquid's particles to the faces of its grid, and back.

// The eight faces across an axis that lie about a place: the index of the first, and how far the
// place is from that toward the last. In the half cell beside a wall the flow along it is even, and
// there `varies` is 0.
private fn faces_about(tank: Tank, place: vec3, axis: int) {
    let shifted = place - (1 - unit_axis(axis)) / 2
    let held = clamp(shifted, 0, tank.lattice.cells - 1 + unit_axis(axis))
    let varies = vec3(abs(held - shifted) <= 0)
    return record(first: cell_index(tank, held), part: held - floor(held), varies: varies)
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
private fn face_velocities(tank: Tank, near: array, sums: list) {
    return faces_where(tank, near, fn(i) => by_axis(fn(axis) {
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
