// Outlines, which the preview draws to show where emitters, forces, paths and obstacles are.
//
// One is a single expression, which a tool runs on the host for each point that it wants. So it
// builds no kernel, and every shape and force has the same fields, whatever its outline.

// Which curve of an outline is asked for, from 0, and how far along it, from 0 to 1.
private strand = signal(0, .time)
private strand_fraction = signal(0.0, .time)

// What an outline stands for.
private outlines_emitter = 0
private outlines_force = 1
private outlines_path = 2
private outlines_obstacle = 3

private record Outline(strands: int = 0, at: vec3 = 0, role: int = outlines_force)

private on_circle = (cos(2 * pi * strand_fraction), sin(2 * pi * strand_fraction))

private on_ball = strand == 0 ? vec3(on_circle.x, 0, on_circle.y) :
    strand == 1 ? vec3(on_circle, 0) :
    vec3(0, on_circle)

// A walk of 16 edges that takes in all 12 of a cube's. A tool asks for a multiple of 16 pieces.
private fn cube_walk() {
    let leg = min(int(strand_fraction * 16), 15)
    let corner = fn(nth) {
        let number = int((nth < 8 ? 0x15402310 : 0x46267375) >> uint(4 * (nth & 7)))
        return vec3(ivec3(number, number >> 1, number >> 2) & 1) - 0.5
    }
    return mix(corner(leg), corner(min(leg + 1, 15)), strand_fraction * 16 - leg)
}

private on_cube = cube_walk()

private fn ball_outline(center: vec3, radius: vec3) => Outline(3, center + on_ball * radius)

private fn box_outline(center: vec3, size: vec3) => Outline(1, center + on_cube * size)

private fn line_outline(from: vec3, to: vec3) => Outline(1, mix(from, to, strand_fraction))

// `axis` has length 1.
private fn ring_outline(center: vec3, axis: vec3, radius: float) {
    let side = side_of(axis)
    return Outline(
        1,
        center + (side * on_circle.x + cross(axis, side) * on_circle.y) * radius,
    )
}

private fn both_outlines(a: Outline, b: Outline) {
    let later = bind(b.at, strand, strand - a.strands)
    return Outline(a.strands + b.strands, strand < a.strands ? a.at : later)
}

private fn emitter_outline(shape: enum, center: vec3, size: vec3) {
    let outline = shape == .sphere || shape == .shell ? ball_outline(center, size) :
        shape == .disc ? with(ball_outline(center, size), strands: 1) :
        shape == .point ? ball_outline(center, 1) :
        box_outline(center, size * vec3(1, int(shape != .line), int(shape == .box)))
    return with(outline, role: outlines_emitter)
}

// A shape with no outline of its own has that of the ball that holds it, if one does.
private fn outline_of(shape: Shape) {
    if !surely(shape.outline.strands == 0) || surely(shape.bound.radius >= endless) {
        return shape.outline
    }
    let ball = ball_outline(shape.bound.center, shape.bound.radius)
    return with(ball, strands: shape.bound.radius < endless ? 3 : 0)
}

private fn outlined(acceleration: vec3, outline: Outline) => Force(acceleration, outline: outline)

// Those of a simulation's emitters and forces, in the world of a layer that shows it.
private fn outlines_in(setup: Setup) {
    let all = [for part in flatten([setup.emitters, setup.forces]): part.outline]
    return [for each in all if !surely(each.strands == 0): with(each, at: in_world(each.at))]
}
