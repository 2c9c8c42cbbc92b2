// Lights as the renderer takes them.

/// The `kind` of a Lamp that is far away.
directional_kind = 0

/// The `kind` of a Lamp that is a small ball.
point_kind = 1

/// The `kind` of a Lamp that is one side of a panel.
panel_kind = 2

/// A light, in the world, as an expression of `time`.
record Lamp(
    kind: int = directional_kind, // or `point_kind`, or `panel_kind`
    color: vec3 = 0, // linear; a point light's is divided by distance^2 + spread
    ambient: vec3 = 0, // what it adds to every lit surface
    direction: vec3 = (0, -1, 0), // the way that its light travels, of length 1
    position: vec3 = 0,
    spread: float = 0, // a point light's radius squared, or a panel's area
    shadow: float = 0, // the share of it that a shadow takes, if it is the key light
)

/// A ball of the world that the shadow map is to cover.
record ShadowRegion(center: vec3, radius: float)
