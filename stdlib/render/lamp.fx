// Lights as the renderer takes them.

directional_kind = 0
point_kind = 1
panel_kind = 2

/// A light, in the world. `spread` is a point light's radius squared, or a panel's area.
record Lamp(
    const kind: int = directional_kind,
    color: vec3 = 0,
    ambient: vec3 = 0,
    direction: vec3 = (0, -1, 0),
    position: vec3 = 0,
    spread: float = 0,
    shadow: float = 0,
)

/// A ball of the world in which shadows matter.
record ShadowRegion(center: vec3, radius: float)
