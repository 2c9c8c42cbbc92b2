// Lights, and the shading of what they light.

private directional = 0
private spherical = 1
private panel = 2

// A light, in the world. `spread` is a point light's radius squared, or a panel's area.
private record Lamp(
    const kind: int = directional,
    color: vec3 = 0,
    ambient: vec3 = 0,
    direction: vec3 = (0, -1, 0),
    position: vec3 = 0,
    spread: float = 0,
    shadow: float = 0,
)

// A ball of the world in which shadows matter.
private record Stage(center: vec3, radius: float)

// The lights of a shot: the key light, which alone casts shadows, and the others.
private record Lighting(
    key: Lamp,
    lamps: array,
    lamp_count: int,
    ambient: vec3,
    shadows: ShadowMap,
    eye: vec3,
    skylight: Skylight = no_skylight(),
    solid_shadows: ShadowMap = no_shadows(), // without those of reliefs, which shade themselves
)

private fn darkness() => Lighting(Lamp(), table([Lamp()]), 0, 0, no_shadows(), 0)

private lighting = signal(darkness(), .time)

// What a shot with no lights has: a key from over the camera's left shoulder, and a cool fill.
private fn default_lamps(camera: Camera) {
    let key = normalize(camera.right * 0.45 - camera.up * 0.7 + camera.forward * 0.55)
    let fill = normalize(camera.up * 0.35 - camera.right * 0.8 + camera.forward * 0.1)
    return [
        Lamp(directional, (0.88, 0.85, 0.8), 0.14, key, shadow: 0.8),
        Lamp(directional, (0.1, 0.13, 0.18), 0, fill),
    ]
}

private fn lighting_for(layer: Layer, camera: Camera) {
    let lamps = len(layer.lamps) > 0 ? layer.lamps : default_lamps(camera)
    let suns = [for i in 0..len(lamps) if lamps[i].kind == directional: i]
    let key = len(suns) > 0 ? lamps[suns[0]] : Lamp()
    let others = [for i in 0..len(lamps) if len(suns) == 0 || i != suns[0]: lamps[i]]
    let ambient = sum([for lamp in lamps: lamp.ambient])
    let is_staged = len(layer.lamps) > 0 || len(layer.stages) > 0
    let is_cast = is_staged && !surely(key.shadow == 0)
    let solid =
        is_cast && len(layer.casters) > 0 ? shadow_map(layer, camera, key) : no_shadows()
    let has_shades = is_cast && len(layer.shades) > 0
    let both = has_shades ? with_shades(shadow_map(layer, camera, key), solid, layer.shades) : solid
    let listed = table(flatten([others, Lamp()]))
    return Lighting(key, listed, len(others), ambient, both, camera.eye, solid_shadows: solid)
}

// The light from all around on a surface that faces one way.
private fn ambient_on(normal: vec3) {
    let sky = lighting.skylight
    return sky.exists ? lighting.ambient + skylight_on(sky, normal) : lighting.ambient
}

// The direction to a lamp, and the light that arrives from it.
private fn arriving(lamp, position: vec3) {
    if lamp.kind == directional {
        return record(from: -lamp.direction, light: lamp.color)
    }
    let offset = lamp.position - position
    let from = normalize(offset)
    let square = dot(offset, offset)
    let share = lamp.kind == spherical ? 1 : lamp.spread * max(-dot(from, lamp.direction), 0)
    let fall = (lamp.kind == spherical ? square : pi * square) + lamp.spread
    return record(from: from, light: lamp.color * (share / max(fall, 1e-20)))
}

private fn highlight(normal: vec3, to_light: vec3, to_eye: vec3) {
    var peak = max(dot(normal, normalize(to_light + to_eye)), 0)
    for squaring in 0..6 {
        peak *= peak
    }
    return peak
}

// The colour of a surface at a point of the world, whose normal there has length 1. It is matt, but
// for a highlight of strength `gloss` from the key light. A surface that shades itself gets
// `sunlit` of the key light, and `open` of the rest.
private fn lit_color(
    color: vec3,
    position: vec3,
    normal: vec3,
    gloss: float = 0,
    sunlit: float = 1,
    open: float = 1,
) {
    let key = lighting.key
    let facing = max(-dot(normal, key.direction), 0)
    let unmapped =
        1 - key.shadow * (facing > 0 ? shadowed(lighting.shadows, position, normal) : 0)
    let sun = key.color * (min(unmapped, sunlit) * (0.4 + 0.6 * open))
    var light = ambient_on(normal) * open + sun * facing
    for i in range(0, lighting.lamp_count) {
        let ray = arriving(lighting.lamps[i], position)
        light += ray.light * (max(dot(normal, ray.from), 0) * open)
    }
    if surely(gloss == 0) {
        return color * light
    }
    let shine = highlight(normal, -key.direction, normalize(lighting.eye - position))
    return color * light + sun * (gloss * shine * min(8 * facing, 1))
}

private fn shone(color: color, intensity: float) => showing ? color.rgb * intensity : 0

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
        lamps: Lamp(directional, shone(color, 1), shone(ambient, 1), way, shadow: shadow),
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
            kind: spherical,
            color: shone(color, power),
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
            kind: panel,
            color: shone(color, intensity),
            direction: world_direction(direction),
            position: in_world(position),
            spread: area,
        ),
    )
}

/// Light that every lit surface gets alike.
fn ambient_light(uniform color: color = 0.15) -> Layer {
    return Layer(lamps: Lamp(spherical, ambient: shone(color, 1)))
}
