// Shapes that particles must stay inside.

// Puts the motion back on the surface, or back as far out as it began, and takes away `bounce`
// times its outward speed.
private fn held_inside(shape: Shape, bounce: float) {
    let allowed = max(shape_at(shape, particle.position).distance, 0)
    var result = moved
    let there = shape_at(shape, result.position)
    if there.distance > allowed {
        result.position -= there.normal * ((there.distance - allowed) * bounce)
        result.velocity -= there.normal * (max(dot(result.velocity, there.normal), 0) * bounce)
    }
    return result
}

// A bounce can overshoot a thin shape, so the second pass leaves nothing outside.
private fn reflected(shape: Shape) {
    let once = held_inside(shape, 2)
    return bind(held_inside(shape, 1), moved, once)
}

/// Keeps particles inside a shape.
/// With .contain they are steered back, by a push that rises to `strength` over the last `softness`
/// before the surface, and slide along it if they still reach it. With .wrap they come back in on the
/// far side, with .reflect they bounce, and with .kill they die.
fn boundary(
    shape: Shape,
    mode: .contain | .wrap | .reflect | .kill,
    softness: float = 30 in 0..unbounded,
    strength: float = 40,
) -> Force {
    if mode == .reflect {
        return Force(motion: reflected(shape))
    }
    if mode == .contain {
        let here = shape_at(shape, particle.position)
        let depth = clamp(1 + here.distance * (1 / max(softness, 1e-9)))
        return Force(here.normal * (-strength * depth), held_inside(shape, 1))
    }
    let there = shape_at(shape, moved.position)
    let has_left = there.distance > 0
    if mode == .kill {
        return Force(motion: with(moved, is_killed: moved.is_killed || has_left))
    }
    return Force(motion: has_left ? with(moved, position: there.wrapped, has_jumped: true) : moved)
}
