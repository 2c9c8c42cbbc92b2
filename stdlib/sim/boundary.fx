// Shapes that particles must stay inside, or out of.

import std.core.math (reciprocal)
import std.core.substep (bind_source_time, step_end)
import std.geometry.outline (obstacle_role)
import std.geometry.shape (Shape, complement, outline_of, point, shape_at)
import std.sim.collision (collider_of, distance_to, solids_of)
import std.sim.force (Force, moved)
import std.sim.particle (particle)
import std.sim.rebound (Move)
import std.sim.response (Impact, Response, impact)
import std.sim.selection (inside)
import std.sim.sweep (sweep_move)

// A rough shape's distance may overstate, and so let a move through. Such a move is undone, and the
// velocity is turned away by the normal at the move's start.
private fn reject_move(shape: Shape, response: Response) {
    if !shape.is_rough {
        return moved
    }
    let here = shape_at(shape, moved.start)
    if here.distance > 0 ||
            shape_at(bind_source_time(shape, step_end), moved.position).distance < 0 {
        return moved
    }
    let toward = dot(moved.velocity, here.normal)
    let slip = moved.velocity - here.normal * toward
    let answer =
        bind(response, impact, Impact(moved.start, -here.normal, max(toward, 0), slip))
    var turned = moved.velocity - here.normal * ((1 + max(answer.bounce, 0)) * toward)
    if !surely(answer.kick == 0) {
        turned += answer.kick - here.normal * max(dot(answer.kick, here.normal), 0)
    }
    return with(
        moved,
        position: moved.start,
        velocity: toward > 0 ? turned : -moved.velocity,
        killed_at: answer.kills ? min(moved.killed_at, moved.began) : moved.killed_at,
    )
}

private fn wall_force(shape: Shape, acceleration: vec3, response: Response) {
    let motion = reject_move(shape, response)
    return Force(acceleration, motion, solid: complement(shape), response: response)
}

// A particle dies where it first meets the surface, however thin what lies beyond.
private fn kill_outside(shape: Shape) {
    let outside = collider_of(with(complement(shape), carry: 0), true)
    let move = Move(moved.start, moved.position - moved.start, 0, 1, moved.began)
    let touched = sweep_move(solids_of(outside), move).touched
    let has_left = distance_to(outside, moved.position, 1) < 0
    let moment = touched <= 1 ? moved.began + touched * (1 - moved.began) : has_left ? 1 : 2
    return with(moved, killed_at: min(moved.killed_at, moment))
}

private fn contain(shape: Shape, softness: float, strength: float, response: Response) {
    if surely(strength == 0) {
        return wall_force(shape, 0, response)
    }
    let here = shape_at(shape, particle.position)
    let depth = clamp(1 + here.distance * reciprocal(softness))
    return wall_force(shape, here.normal * (-strength * depth), response)
}

// Where the line of the move entered a shape, found by marching back along it. If it never did, as
// with a plane, the particle is put as deep inside as its home is.
private fn far_side(shape: Shape) {
    let backward = -normalize(moved.velocity)
    let stride = length(moved.position - moved.start)
    var travelled = stride
    var depth = max(-shape_at(shape, moved.start).distance, 0)
    var is_found = false
    for iteration in range(0, 96) {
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

// A response with what else was given in place of its own.
private fn amend(
    response: Response,
    bounce: float | none,
    friction: float | none,
    stick: bool | none,
) {
    return with(
        response,
        bounce: bounce == none ? response.bounce : bounce,
        friction: friction == none ? response.friction : friction,
        sticks: stick == none ? response.sticks : stick,
        settles: response.settles || bounce != none || friction != none || stick != none,
    )
}

/// Keeps particles inside a shape, by steering, wrapping, bouncing or killing them.
///
/// With .contain they are steered back, and slide along the surface if they still reach it. With
/// .reflect they bounce, and `strength` only brings in those that are born outside. With .kill they
/// die. With .wrap they come back in on the far side: opposite for a sphere, a capsule or a box,
/// and else where their line of travel enters the shape.
///
/// `bounce`, `friction` and `stick` are as for `obstacle`. With any of them, the steering is off
/// unless `strength` is given.
///
/// Example: boundary(box(200), mode: .reflect)
fn boundary(
    shape: Shape, // the space that particles may be in
    mode: .contain | .wrap | .reflect | .kill, // what happens at its surface
    softness: float = 30 in 0..unbounded, // how far inside the surface .contain starts to push
    strength: float | none = none, // that push at the surface, in units/s^2; by default 40
    response: Response | none = none, // in place of the slide of .contain or the bounce of .reflect
    bounce: float | none = none in 0..unbounded, // by default 0, or 1 with .reflect
    friction: float | none = none in 0..unbounded, // by default 0
    stick: bool | none = none, // by default false
) -> Force {
    let usual = response == none ? Response(bounce: mode == .reflect ? 1 : 0) : response
    let is_physical = bounce != none || friction != none || stick != none
    require(
        response == none && !is_physical || mode == .contain || mode == .reflect,
        "only a boundary that contains or reflects takes `bounce`, `friction`, `stick` or a ",
        "`response`",
    )
    let push = strength != none ? strength : is_physical ? 0.0 : 40.0
    let force = confine(shape, mode, softness, push, amend(usual, bounce, friction, stick))
    return with_obstacle_outline(shape, force)
}

private fn with_obstacle_outline(shape: Shape, force: Force) {
    return with(force, outline: with(outline_of(shape), role: obstacle_role), role: .avoidance)
}

private fn confine(shape: Shape, mode: enum, softness: float, strength: float, response: Response) {
    if mode == .contain || mode == .reflect && surely(strength == 0) {
        return contain(shape, softness, strength, response)
    }
    if mode == .reflect {
        // Forces may be sampled half a step ahead, and so beyond a wall that is about to be hit.
        let here = shape_at(shape, particle.position)
        return wall_force(
            shape,
            here.distance > particle.speed * dt ? here.normal * -strength : 0,
            response,
        )
    }
    if mode == .kill {
        return Force(motion: kill_outside(shape))
    }
    let there = shape_at(shape, moved.position)
    let has_left = there.distance > 0
    let entry = there.wrapped == none ? far_side(shape) : there.wrapped
    let depth = max(-shape_at(shape, moved.start).distance, 0)
    let beyond = there.wrapped == none ? 0 : there.distance * reciprocal(there.distance + depth)
    let overshoot = (moved.position - moved.start) * beyond
    let wrapped = with(moved, position: entry, has_jumped: true, overshoot: overshoot)
    return Force(motion: has_left ? wrapped : moved)
}

// A fractal has detail finer than a float can follow, so particles are kept a little way off it.
private fn inflate_if_rough(shape: Shape) {
    if !shape.is_rough {
        return shape
    }
    let clearance = 2e-4 * min(shape.bound.radius, length(point))
    let wall = with(shape.wall, distance: shape.wall.distance - clearance)
    return with(shape, distance: shape.distance - clearance, wall: wall)
}

/// Keeps particles out of a shape.
///
/// They are steered away, and slide along the surface if they still reach it. It stops them however
/// thin or fast it is, and carries them along if it moves.
///
/// With `bounce`, `friction`, `stick` or `kill` it is a physical body, and the steering is off
/// unless `strength` is given. Those may be expressions of `particle` and `time`. Particles rest on
/// a slope whose tangent is under `friction`, and `particle.touching` says when they lie on it.
///
/// Example: obstacle(sphere(30, center: (60 * sin(time), 0, 0)), bounce: 0.5, friction: 0.4)
fn obstacle(
    shape: Shape, // the space that particles may not enter
    margin: float = 15 in 0..unbounded, // how far outside the surface the push starts
    strength: float | none = none, // that push at the surface, in units/s^2; by default 60
    response: Response = Response(), // what becomes of one that reaches the surface
    bounce: float | none = none in 0..unbounded, // the coefficient of restitution; by default 0
    friction: float | none = none in 0..unbounded, // Coulomb's coefficient; by default 0
    stick: bool | none = none, // whether one stays where it lands, for as long as this is true
    kill: bool | none = none, // whether one dies where it lands
) -> Force {
    let is_physical = bounce != none || friction != none || stick != none || kill != none
    let push = strength != none ? strength : is_physical ? 0.0 : 60.0
    let answer = with(
        amend(response, bounce, friction, stick),
        kills: kill == none ? response.kills : kill,
    )
    let force = contain(complement(inflate_if_rough(shape)), margin, push, answer)
    let outward = normalize(particle.position - shape.bound.center) * push
    let is_lost = shape.is_rough && inside(inflate_if_rough(shape))
    return with_obstacle_outline(
        shape,
        with(force, acceleration: is_lost ? outward : force.acceleration),
    )
}
