// Lights, which are layers that draw nothing.

import std.render.lamp (Lamp, directional_kind, panel_kind, point_kind)
import std.render.layer (Layer)
import std.render.view (in_world, placement_scale, showing, world_direction)

private fn emitted_light(color: color, intensity: float) => showing ? color.rgb * intensity : 0

/// Light from far away, like the sun's. A white surface that faces it shows `color` + `ambient`.
///
/// A shot's first `light` is its key light, the only one that casts shadows and gives highlights. A
/// shot with no lights gets a pair that follows the camera, in which meshes, instances and points
/// cast shadows only if there is a `room`.
///
/// Example: light(direction: (0.3, -1, -0.4), color: #fff0d8, ambient: #303848)
fn light(
    uniform direction: vec3 = (0.45, -0.7, -0.55), // the way that it travels; of any length
    uniform color: color = #f0f0f0,
    uniform ambient: color = 0.15, // what every lit surface gets, whichever way it faces
    uniform shadow: float = 0.8 in 0..1, // the share of the key light that a shadow takes
) -> Layer {
    let travel = world_direction(direction)
    return Layer(
        lamps: Lamp(
            directional_kind,
            emitted_light(color, 1),
            emitted_light(ambient, 1),
            travel,
            shadow: shadow,
        ),
    )
}

/// Light from a small ball, like a bulb's, which falls with the square of the distance. It casts no
/// shadows. At a distance d it is `color` * `intensity` * (reach^2 + radius^2) / (d^2 + radius^2).
///
/// Example: point_light((0, 40, 30), color: #ffb070, intensity: 2, reach: 60)
fn point_light(
    uniform position: vec3, // in units
    uniform color: color = #ffffff,
    uniform intensity: float = 1 in 0..unbounded, // times `color`, at the distance `reach`
    uniform reach: float = 100 in 0..unbounded, // in units; the light goes on beyond it
    uniform radius: float = 5 in 0..unbounded, // in units; a larger ball is less harsh close up
) -> Layer {
    let square = placement_scale() * placement_scale()
    let power = intensity * (reach * reach + radius * radius) * square
    return Layer(
        lamps: Lamp(
            kind: point_kind,
            color: emitted_light(color, power),
            position: in_world(position),
            spread: radius * radius * square,
        ),
    )
}

/// Soft light from one side of a panel, like a softbox's. It casts no shadows. At a distance d, and
/// an angle a off its axis, it is `color` * `intensity` * area * cos(a) / (pi * d^2 + area).
///
/// Example: panel_light((-80, 100, 120), size: (120, 80), color: #e0ecff, intensity: 8)
fn panel_light(
    uniform position: vec3, // its centre, in units
    uniform direction: vec3 = -position, // the way that it faces; by default, toward the origin
    uniform size: vec2 = 100 in 0..unbounded, // its width and height, in units
    uniform color: color = #ffffff,
    uniform intensity: float = 4 in 0..unbounded, // times `color`, right in front of it
) -> Layer {
    let area = size.x * size.y * placement_scale() * placement_scale()
    return Layer(
        lamps: Lamp(
            kind: panel_kind,
            color: emitted_light(color, intensity),
            direction: world_direction(direction),
            position: in_world(position),
            spread: area,
        ),
    )
}

/// Light that every lit surface gets alike, from all around.
///
/// Example: ambient_light(#303848)
fn ambient_light(uniform color: color = 0.15) -> Layer {
    return Layer(lamps: Lamp(point_kind, ambient: emitted_light(color, 1)))
}
