// The liquid's grid: takes the divergence out of velocities that lie on the faces of cells.
//
// An array of faces holds, for each cell, the velocity through its three lower faces. There 0 means
// that a face has no value, so a value that is 0 is stored as one too small to matter.

// `spacing` is the size of a cell. It differs a little by axis, so that whole cells fill the tank.
private record Tank(lattice: Lattice, const corner: vec3, const spacing: vec3)

private fn as_known(value: float) => abs(value) < 1e-25 ? 1e-25 : value

private fn by_axis(part: function) => vec3(part(0), part(1), part(2))

private fn unit_axis(axis: int) => vec3(axis == 0, axis == 1, axis == 2)

// The indices of the six cells about one.
private fn cells_about(tank: Tank, i: int) {
    return [for k in 0..6: i + tank.lattice.strides[k >> 1] * (2 * (k & 1) - 1)]
}

// One more layer: a face with no value takes the mean of its neighbours that have one.
private fn extrapolated(tank: Tank, faces: array) {
    return map(len(faces), fn(i) => by_axis(fn(axis) {
        let about = [for j in cells_about(tank, i): faces[j][axis]]
        let known = sum([for value in about: float(value != 0)])
        return faces[i][axis] == 0 && known > 0 ? as_known(sum(about) / known) :
            faces[i][axis]
    }))
}

private fn extrapolated_twice(tank: Tank, faces: array) {
    return extrapolated(tank, extrapolated(tank, faces))
}

// 1 for each of a cell's lower faces that lies between two cells of the tank.
private fn inner_faces(tank: Tank, i: int) {
    let at = lattice_place(tank.lattice.strides, i)
    return all(at < tank.lattice.cells) ? vec3(at > 0) : 0
}

// `record(distance, normal, velocity)` of the nearest solid. Only its normal motion is known.
private fn nearest_solid(crowd: Crowd, position: vec3) {
    var nearest = record(distance: endless, normal: vec3(0), velocity: vec3(0))
    for k in 0..len(crowd.solids) {
        let now = shape_at(crowd.solids[k], position)
        let before = shape_at(crowd.earlier_solids[k], position).distance
        let speed = before < endless ? (before - now.distance) * per(crowd.dt) : 0
        let own = record(distance: now.distance, normal: now.normal, velocity: now.normal * speed)
        nearest = own.distance < nearest.distance ? own : nearest
    }
    return nearest
}

// A face with less of it open than this is shut, for slivers make the pressure hard to find.
private least_opening = 0.05

// What each cell is like: `open`, the part of each lower face that liquid can cross; `swept`, the
// flow through the rest as solids move, in `unit`s; and whether it `is_wet`. A cell that is mostly
// solid is wet if a neighbour is, or it would be air that the liquid drains into for ever.
private fn surveyed(tank: Tank, crowd: Crowd, count_in: function, unit: array) {
    return map(tank.lattice.length, fn(i) {
        var cell = record(
            open: inner_faces(tank, i),
            swept: vec3(0),
            is_wet: count_in(i) > 0,
        )
        if len(crowd.solids) == 0 {
            return cell
        }
        let at = lattice_place(tank.lattice.strides, i)
        for axis in range(0, 3) {
            let along = unit_axis(axis)
            let solid =
                nearest_solid(crowd, tank.corner + (at + 0.5 - along / 2) * tank.spacing)
            let part = clamp(0.5 + solid.distance * dot(along, 1 / tank.spacing))
            let open = part < least_opening ? 0 : part
            let top = top_speed(crowd)
            let speed = clamp(dot(solid.velocity * (1 / tank.spacing), along), -top, top)
            cell.swept += cell.open * along * ((1 - open) * speed * unit[0].inverse)
            cell.open *= 1 + along * (open - 1)
        }
        let clearance = nearest_solid(crowd, tank.corner + (at + 0.5) * tank.spacing).distance
        let is_touched = sum([for j in cells_about(tank, i): count_in(j)]) > 0
        let is_cut = clearance < 0.25 * tank.spacing.x && all(at < tank.lattice.cells)
        return with(cell, is_wet: cell.is_wet || is_cut && is_touched)
    })
}

// Velocities are in cells, so a difference of pressure does more across a narrower cell.
private fn pressure_gain(tank: Tank) {
    return tank.spacing.x * tank.spacing.x / (tank.spacing * tank.spacing)
}

// A cell's equation for the pressure, which is 0 in air, and the net flow into it.
private fn posed(tank: Tank, cells: array, faces: array, i: int) {
    var equation = Equation(0, 0)
    var inflow = 0.0
    if cells.is_wet[i] {
        var opening = 0.0
        for axis in 0..3 {
            let stride = tank.lattice.strides[axis]
            let flow = fn(j) => cells.open[j][axis] * faces[j][axis] + cells.swept[j][axis]
            let lower = cells.open[i][axis] * pressure_gain(tank)[axis]
            let upper = cells.open[i + stride][axis] * pressure_gain(tank)[axis]
            equation.links[axis] = cells.is_wet[i - stride] ? lower : 0
            equation.leak += cells.is_wet[i - stride] ? 0 : lower
            equation.leak += cells.is_wet[i + stride] ? 0 : upper
            inflow += flow(i) - flow(i + stride)
            opening += lower + upper
        }
        inflow = opening > 0 ? inflow : 0
    }
    return record(equation: equation, inflow: inflow)
}

// The faces with no net flow into any wet cell, and none through the tank. Faces that the pressure
// does not reach, in air and in solids, change as their neighbours do: so a surface keeps its spin,
// and liquid slips along an obstacle.
private fn divergence_free(tank: Tank, cells: array, sparse: array, const iterations: int) {
    let faces = extrapolated_twice(tank, sparse)
    let problem = map(len(faces), fn(i) => posed(tank, cells, faces, i))
    let pressure = solved_poisson(tank.lattice, problem.equation, problem.inflow, iterations)
    let pushes = map(len(faces), fn(i) => by_axis(fn(axis) {
        let below = i - tank.lattice.strides[axis]
        let is_reached = cells.open[i][axis] > 0 && (cells.is_wet[i] || cells.is_wet[below])
        let push = (pressure.x[below] - pressure.x[i]) * pressure_gain(tank)[axis]
        return is_reached ? as_known(push) : 0
    }))
    let spread = extrapolated_twice(tank, pushes)
    return map(len(faces), fn(i) {
        let velocity = inner_faces(tank, i) * (faces[i] + spread[i])
        return counted(velocity, "liquid steps short of the tolerance", i == 0 && !pressure.stop[0])
    })
}
