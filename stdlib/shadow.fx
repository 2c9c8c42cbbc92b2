// The key light's shadow map: the depth of the casters as the light sees them.

// The same up to 4K, so that a preview has the shadows of the export. Since the frame's size
// reaches it, the map counts as appearance in `fxc --hashes`, and not as an index.
private shadow_side = input("height", 1, .fixed) > 2160 ? 2048 : 1024

// The light is a camera this many stage radii away, so that its rays are nearly parallel.
private shadow_distance = 40

private shadow_view = signal(Camera(), .time)

// A solid as the light sees it. All in it that depends on `view` is made again for the light.
private fn cast_by(solid: Solid) {
    let as_seen = [shadow_view, ivec2(shadow_side), darkness()]
    let bare = with(solid, color: 0, flat: 0, probe: Probe())
    return bind(bare, [view, resolution, lighting], as_seen)
}

// An offset from the light's eye, along the map's rows and down its columns.
private fn across_map(eye: Camera, offset: vec3) => (dot(offset, eye.right), -dot(offset, eye.up))

// A ball as the light sees it, in texels.
private fn cast_disc(ball: record) {
    let offset = ball.center - shadow_view.eye
    let depth = dot(offset, shadow_view.forward)
    let scale = shadow_view.focal * shadow_side / 2 / depth
    return record(
        center: across_map(shadow_view, offset) * scale + shadow_side / 2,
        radius: max(ball.radius * scale, 0.6),
        depth: depth,
        is_cast: ball.radius > 0 && depth > near_plane,
    )
}

// `count` balls for the shadow map. `ball(i)` gives `record(center, radius)` in the world, and may
// depend on `view`; one of no radius casts nothing.
private fn ball_casters(count: int, ball: function) {
    let discs = map(count, fn(i) {
        let own = cast_disc(ball(i))
        let box = footprint(own.center, own.radius, own.depth, own.is_cast)
        return record(
            box: bind(box, resolution, ivec2(shadow_side)),
            center: own.center,
            square: own.radius * own.radius,
            nearness: 1 / own.depth,
        )
    })
    let disc = discs[primitive_index]
    let offset = pixel - disc.center
    let nearness = dot(offset, offset) <= disc.square ? disc.nearness : 0
    return Solid(count, disc.box, 0, nearness, tiles: 2)
}

private record ShadowMap(is_used: bool, nearness: array, camera: Camera, texel: float)

private fn no_shadows() => ShadowMap(false, map((1, 1), fn(at) => 0.0), Camera(), 0)

// It covers the first room, or else what the camera looks at.
private fn shadow_map(layer: Layer, camera: Camera, key: Lamp) {
    let target = camera.eye + camera.forward * camera.distance
    let around = Stage(target, 2 * camera.distance / camera.focal)
    let stage = len(layer.stages) > 0 ? layer.stages[0] : around
    let radius = max(stage.radius, 1e-6)
    let upward = abs(key.direction.y) < 0.99 ? (0, 1, 0) : (0, 0, 1)
    let right = normalize(cross(key.direction, upward))
    let up = cross(right, key.direction)
    let place = stage.center - key.direction * (radius * shadow_distance)
    let eye = Camera(Far(), place, right, up, key.direction, shadow_distance)
    let casters = bind(layer.casters, shadow_view, eye)
    let seen =
        nearest_solids(numbered(casters), [vec2(0)], fn(samples) => samples[0].nearness)
    let nearest = in_picture(seen, ivec2(shadow_side))
    let depths = map(ivec2(shadow_side), fn(at) => bind(nearest, pixel_index, at))
    return ShadowMap(true, depths, eye, 2 * radius / shadow_side)
}

// A map with the view of `frame`, of the shadows in `solid` and those of some reliefs. Rays are
// costly, so each of theirs serves four texels.
private fn with_shades(frame: ShadowMap, solid: ShadowMap, shades: list) {
    let depths = map(ivec2(shadow_side), fn(at) {
        var nearest = solid.is_used ? solid.nearness[at] : 0.0
        for shade in shades {
            let here = bind(shade, [shadow_view, pixel_index], [frame.camera, at >> 1])
            nearest = max(nearest, here)
        }
        return nearest
    })
    return with(frame, nearness: depths)
}

// How much of the key light is kept from a point, from 0 to 1: a tent filter four texels wide. The
// point is lifted off its surface by more than the filter reaches, so that it cannot shade itself.
private fn shadowed(shadows: ShadowMap, position: vec3, normal: vec3) {
    let eye = shadows.camera
    let offset = position + normal * (2.5 * shadows.texel) - eye.eye
    let depth = dot(offset, eye.forward)
    let scale = eye.focal * shadow_side / 2 / depth
    let at = across_map(eye, offset) * scale + (shadow_side - 1) / 2
    if !shadows.is_used || !all(at >= 1) || !all(at < shadow_side - 2) {
        return 0.0
    }
    let corner = floor(at) - 1
    let own = 1 / (depth - shadows.texel)
    let place = int(corner.x) + int(corner.y) * shadow_side
    var dark = 0.0
    for row in range(0, 4) {
        let is_hidden = fn(column) => shadows.nearness[place + row * shadow_side + column] > own
        let hidden = [
            for column in 0..4: is_hidden(column) ? 2 - abs(corner.x + column - at.x) : 0
        ]
        dark += sum(hidden) * (2 - abs(corner.y + row - at.y))
    }
    return dark * (1 / 16)
}
