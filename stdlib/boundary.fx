// Shapes that particles must stay inside, or out of.

// A motion that would leave a rough shape is not made, and turns away as the shape faces where the
// particle already is. `rebound` is 1 to slide, or 2 to bounce.
private fn turned_back(shape: Shape, rebound: float) {
    let here = shape_at(shape, particle.position)
    if here.distance > 0 || shape_at(shape, moved.position).distance < 0 {
        return moved
    }
    let toward = dot(moved.velocity, here.normal)
    let velocity =
        toward > 0 ? moved.velocity - here.normal * (rebound * toward) : -moved.velocity
    return with(moved, position: particle.position, velocity: velocity)
}

// Puts the motion back inside, or back as far out as it began. It meets a wall at a time, so three
// turns clear a corner. A bounce can overshoot a thin shape, so three more follow that only slide.
private fn held_inside(shape: Shape, const bounces: int) {
    if shape.is_rough {
        return turned_back(shape, bounces > 0 ? 2 : 1)
    }
    let allowed = max(shape_at(shape, particle.position).wall.distance, 0)
    var position = moved.position
    var velocity = moved.velocity
    for turn in range(0, bounces + 3) {
        let wall = shape_at(shape, position).wall
        if wall.distance <= allowed {
            break
        }
        let back = wall.normal * (turn < bounces ? 2.0 : 1.0)
        position -= back * (wall.distance - allowed)
        velocity -= back * max(dot(velocity, wall.normal), 0)
    }
    return with(moved, position: position, velocity: velocity)
}

private fn contained(shape: Shape, softness: float, strength: float) {
    let here = shape_at(shape, particle.position)
    let depth = clamp(1 + here.distance * per(softness))
    return Force(
        here.normal * (-strength * depth),
        held_inside(shape, 0),
        solid: inverted(shape),
    )
}

// Where the line of the motion came into a shape. If it never did, as with a plane, the motion is
// put as deep inside as the particle's home is.
private fn far_side(shape: Shape) {
    let backward = -normalize(moved.velocity)
    let stride = length(moved.position - particle.position)
    var travelled = stride
    var depth = max(-shape_at(shape, particle.position).distance, 0)
    var is_found = false
    for turn in range(0, 96) {
        let leap = max(depth, max(stride / 4, travelled / 16))
        let ahead = shape_at(shape, moved.position + backward * (travelled + leap)).distance
        is_found = ahead > 0
        travelled += is_found ? leap * depth / (depth + ahead) : leap
        depth = -ahead
        if is_found || travelled > 1e6 {
            break
        }
    }
    let at = is_found ? moved.position + backward * travelled : moved.position
    let there = shape_at(shape, at)
    let wanted = is_found ? 0 : min(shape_at(shape, particle.home).distance, 0)
    return at - there.normal * (there.distance - wanted)
}

/// Keeps particles inside a shape.
/// With .contain they are steered back, by a push that rises to `strength` over the last `softness`
/// before the surface, and slide along it if they still reach it. With .reflect they bounce, and
/// with .kill they die. With .wrap they come back in on the far side: opposite for a sphere, a
/// capsule or a box, and else where their line of travel enters the shape.
fn boundary(
    shape: Shape,
    mode: .contain | .wrap | .reflect | .kill,
    softness: float = 30 in 0..unbounded,
    strength: float = 40,
) -> Force {
    return around(shape, confined(shape, mode, softness, strength))
}

private fn around(shape: Shape, force: Force) {
    return with(force, outline: with(outline_of(shape), role: outlines_obstacle))
}

private fn confined(shape: Shape, mode: enum, softness: float, strength: float) {
    if mode == .contain {
        return contained(shape, softness, strength)
    }
    if mode == .reflect {
        return Force(motion: held_inside(shape, 3), solid: inverted(shape))
    }
    let there = shape_at(shape, moved.position)
    let has_left = there.distance > 0
    if mode == .kill {
        return Force(motion: with(moved, is_killed: moved.is_killed || has_left))
    }
    let entry = there.wrapped == none ? far_side(shape) : there.wrapped
    return Force(motion: has_left ? with(moved, position: entry, has_jumped: true) : moved)
}

/// Keeps particles out of a shape. They are steered away, by a push that rises to `strength` over
/// the last `margin` before the surface, and slide along it if they still reach it.
fn obstacle(
    shape: Shape,
    margin: float = 15 in 0..unbounded,
    strength: float = 60,
) -> Force {
    return around(shape, contained(inverted(shape), margin, strength))
}
