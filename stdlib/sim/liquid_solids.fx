// Solids as the liquid's grid sees them, when a step begins.
//
// A cell has one pressure, so a wall that is thinner than a cell could not part two liquids. The
// grid sees such a wall padded on both sides, and sees a particle in the padding as on its outside.
// The particle itself is stopped only by the true surface.

import std.core.grid (Grid, by_axis, center_of, unit_axis)
import std.core.lattice (lattice_index, lattice_place)
import std.core.math (reciprocal)
import std.core.row_list (fold_rows)
import std.core.vector (clamp_length, max_abs_component)
import std.sim.collision (Collider, Solids, collider_at, nearest_contact, stride_near)
import std.sim.liquid_tank (
    cell_index, inner_faces, is_in_tank, map_near, place_in, top_speed, within_walls,
)
import std.sim.solver (SolverInput)

/// The solids in a liquid's tank, for one step.
record LiquidSolids(
    tank: Grid,
    shapes: Solids,
    paddings: array, // the depth of the padding in each cell
    dt: float, // the step's length, in seconds
    rate: float, // turns a solid's move in a step into a speed
)

// The solid that is nearest to a position.
private record GridSolid(
    distance: float, // to the padded surface
    normal: vec3,
    velocity: vec3, // only the part along the normal
    padding: float,
)

// The size of a cell along a direction.
private fn cell_extent(tank: Grid, way: vec3) => dot(abs(way), tank.spacing)

private fn cell_center(tank: Grid, i: int) {
    return center_of(tank, lattice_place(tank.lattice.strides, i))
}

// In cells: no cell can reach through a wall so thick.
private least_thickness = 1.05

// Looks through the surface that is nearest to a position, for its other side.
private fn padding_wanted(tank: Grid, collider: Collider, position: vec3) {
    let here = collider_at(collider, position, 0)
    let wall = here.wall
    let wanted = least_thickness * cell_extent(tank, wall.normal)
    if here.is_rough || abs(wall.distance) > wanted {
        return 0.0
    }
    let behind =
        collider_at(collider, position - wall.normal * (wall.distance + wanted), 0).wall
    return dot(behind.normal, wall.normal) < -0.5 ? clamp(behind.distance, 0, wanted) / 2 : 0
}

/// The solids of a solver's input with their thin walls padded, or none if it has none.
/// Cost: 4 passes over the cells.
fn solids_on(tank: Grid, input: SolverInput) -> LiquidSolids | none {
    if input.solids == none {
        return none
    }
    var paddings = map(tank.lattice.length, fn(i) {
        let wider = fn(most, collider) =>
            max(most, padding_wanted(tank, collider, cell_center(tank, i)))
        return fold_rows(input.solids.colliders, 0.0, wider)
    })
    // The look through a wall fails where walls meet, so a cell takes the most within two of it.
    for axis in 0..3 {
        let narrower = paddings
        let stride = tank.lattice.strides[axis]
        paddings = map(tank.lattice.length, fn(i) {
            var most = 0.0
            for k in -2..3 {
                most = max(most, narrower[i + k * stride])
            }
            return most
        })
    }
    return LiquidSolids(tank, input.solids, paddings, input.dt, input.solid_rate)
}

private fn padding_at(solids: LiquidSolids, position: vec3) {
    return solids.paddings[cell_index(solids.tank, place_in(solids.tank, position))]
}

private fn nearest_solid(solids: LiquidSolids, position: vec3) {
    let tank = solids.tank
    let lapse = min(0.01 * tank.spacing.x * reciprocal(stride_near(solids.shapes, position)), 1)
    let near = nearest_contact(solids.shapes, position, 0, lapse)
    let padding = padding_at(solids, position)
    let velocity = near.normal * (near.approach * solids.rate)
    return GridSolid(near.distance - padding, near.normal, velocity, padding)
}

// In cells. As on the tank's walls, a particle that lay on a solid could never leave it.
private solid_gap = 0.06

/// The nearest position in the tank that is out of the padded solids.
fn out_of_solids(solids: LiquidSolids, start: vec3) -> vec3 {
    let gap = solid_gap * solids.tank.spacing.x
    var position = start
    // Where two solids meet, this takes several iterations.
    for iteration in range(0, 8) {
        let solid = nearest_solid(solids, position)
        if solid.distance >= 0.99 * gap {
            break
        }
        position = within_walls(solids.tank, position + solid.normal * (gap - solid.distance))
    }
    return position
}

/// The shift toward `cleared`, from `out_of_solids`, that leaves a particle only in the padding.
fn escape_shift(solids: LiquidSolids, position: vec3, cleared: vec3) -> vec3 {
    return cleared - position - clamp_length(cleared - position, padding_at(solids, cleared))
}

// A face with less of it open than this is shut, for slivers make the pressure hard to find.
private least_opening = 0.05

// The part of a face across `along` that is clear, given the solid at its `middle`. Where walls
// meet, the farther one may cover what the nearer leaves open.
private fn opening(solids: LiquidSolids, solid: GridSolid, middle: vec3, along: vec3) {
    let tank = solids.tank
    let sideways = solid.normal * (1 - along)
    let part =
        clamp(0.5 + solid.distance / max(cell_extent(tank, sideways), 0.02 * tank.spacing.x))
    if part < least_opening || part >= 1 {
        return floor(part)
    }
    let clearest = middle +
        sideways * tank.spacing * ((1 - part) / 2 * reciprocal(max_abs_component(sideways)))
    return nearest_solid(solids, clearest).distance > 0 ? part : 0
}

private fn face_center(tank: Grid, i: int, along: vec3) {
    return cell_center(tank, i) - along * tank.spacing / 2
}

// The part of a cell that liquid cannot fill, from the middles of its eighths. The cells on
// a padded surface take in what the padding would hold, so the liquid stands at its true level.
private fn filled_part(solids: LiquidSolids, i: int) {
    let tank = solids.tank
    var total = 0.0
    for k in range(0, 8) {
        let corner = vec3(ivec3(k, k >> 1, k >> 2) & 1) - 0.5
        let solid = nearest_solid(solids, cell_center(tank, i) + corner * tank.spacing / 2)
        let per_depth = 2 * reciprocal(cell_extent(tank, solid.normal))
        let part = 0.5 - solid.distance * per_depth
        total += clamp(part) - (part >= 0 && part < 1 ? solid.padding * per_depth : 0)
    }
    return total / 8
}

/// What solids make of a cell of the tank. Speeds are in the step's `speed_unit`.
record CutCell(
    open: vec3, // the part of each lower face that liquid can cross
    swept: vec3 = 0, // the flow through the rest of it, as the solids move
    filled: float = 0, // the part of the cell that liquid cannot fill
    facing: vec3 = 0, // the way out of a solid that it touches
    advancing: float = 0, // that solid's speed along `facing`
    is_near: bool = false, // within two cells of a solid
    is_cut: bool = false, // mostly solid
)

/// A CutCell for each cell in the blocks that are `near`, given the step's `speed_unit`.
/// Cost: one pass.
fn cut_cells(tank: Grid, near: array, solids: LiquidSolids | none, unit: array) -> array {
    return map_near(tank, near, CutCell(0), fn(i) {
        var cell = CutCell(inner_faces(tank, i))
        if solids == none {
            return cell
        }
        let middle = nearest_solid(solids, cell_center(tank, i))
        cell.is_near =
            middle.distance < 2 * max_abs_component(tank.spacing) && is_in_tank(tank, i)
        if !cell.is_near {
            return cell
        }
        let top = top_speed(solids.dt)
        let in_unit = fn(velocity) =>
            clamp(velocity * (1 / tank.spacing), -top, top) * unit[0].inverse
        for axis in range(0, 3) {
            let along = unit_axis(axis)
            let solid = nearest_solid(solids, face_center(tank, i, along))
            let open = opening(solids, solid, face_center(tank, i, along), along)
            cell.swept += cell.open * along * in_unit(solid.velocity) * (1 - open)
            cell.open *= 1 + along * (open - 1)
        }
        if middle.distance < cell_extent(tank, middle.normal) {
            cell.facing = middle.normal * tank.spacing * (1 / tank.spacing.x)
            cell.advancing = dot(cell.facing, in_unit(middle.velocity))
        }
        return with(
            cell,
            filled: filled_part(solids, i),
            is_cut: middle.distance < tank.spacing.x / 4,
        )
    })
}

/// The velocity through the lower faces of cell `i`, made to slip along the solids.
/// The pressure does not reach a face that is shut, so its flow along the normal is made the
/// solid's: if liquid touches it, or if it would lead in.
fn along_solids(
    solids: LiquidSolids,
    unit: array, // from `speed_unit`
    cells: array, // from `cut_cells`
    wet: array, // a bool for each cell
    free: function, // of a cell's index: its faces as they would be with no solids
    i: int,
) -> vec3 {
    let tank = solids.tank
    var velocity = free(i)
    if !cells.is_near[i] {
        return velocity
    }
    let strides = tank.lattice.strides
    let middle = (velocity + by_axis(fn(axis) => free(i + strides[axis])[axis])) / 2
    for axis in range(0, 3) {
        let along = unit_axis(axis)
        if dot(cells.open[i], along) <= 0 {
            let solid = nearest_solid(solids, face_center(tank, i, along))
            let own = (middle + along * (free(i) - middle)) * tank.spacing
            let closing = dot(solid.normal, solid.velocity * unit[0].inverse - own)
            let is_touched = wet[i] || wet[i - lattice_index(strides, ivec3(along))]
            let applies = solid.distance < tank.spacing.x && (is_touched || closing > 0)
            velocity += along * solid.normal * (applies ? closing : 0) * (1 / tank.spacing)
        }
    }
    return velocity
}
