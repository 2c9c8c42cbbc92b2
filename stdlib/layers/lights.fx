// Lights.

import std.render.lamp (Lamp, directional_kind, panel_kind, point_kind)
import std.render.layer (Layer)
import std.render.view (in_world, placement_scale, showing, world_direction)

private fn emitted_light(color: color, intensity: float) => showing ? color.rgb * intensity : 0

/// Light from far away that travels along `direction`. A white surface that faces it shows its
/// `color`, plus the `ambient` light that every surface gets. A shot's first is its key light: what
/// is lit casts shadows in it, which take away `shadow` of it. A shot with no lights gets a pair
/// that follows the camera, in which bodies and points cast shadows only if there is a `room`.
fn light(
    uniform direction: vec3 = (0.45, -0.7, -0.55),
    uniform color: color = #f0f0f0,
    uniform ambient: color = 0.15,
    uniform shadow: float = 0.8 in 0..1,
) -> Layer {
    let way = world_direction(direction)
    return Layer(
        lamps: Lamp(
            directional_kind,
            emitted_light(color, 1),
            emitted_light(ambient, 1),
            way,
            shadow: shadow,
        ),
    )
}

/// Light from a ball of `radius`, which falls with the square of the distance. At `reach` away, it
/// is `color` times `intensity`. It casts no shadows.
fn point_light(
    uniform position: vec3,
    uniform color: color = #ffffff,
    uniform intensity: float = 1 in 0..unbounded,
    uniform reach: float = 100 in 0..unbounded,
    uniform radius: float = 5 in 0..unbounded,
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

/// Soft light from one side of a panel that faces along `direction`. Right in front of it, it is
/// `color` times `intensity`. It casts no shadows.
fn panel_light(
    uniform position: vec3,
    uniform direction: vec3 = -position,
    uniform size: vec2 = 100 in 0..unbounded,
    uniform color: color = #ffffff,
    uniform intensity: float = 4 in 0..unbounded,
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

/// Light that every lit surface gets alike.
fn ambient_light(uniform color: color = 0.15) -> Layer {
    return Layer(lamps: Lamp(point_kind, ambient: emitted_light(color, 1)))
}
