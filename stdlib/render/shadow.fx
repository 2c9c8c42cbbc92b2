// Rendering the key light's shadow map: the depth of the casters as the light sees them.

import std.core.precise (PrecisePoint)
import std.core.rows (stored)
import std.render.aov (Aov)
import std.render.camera (Camera)
import std.render.lamp (Lamp, ShadowRegion)
import std.render.layer (Layer)
import std.render.lighting (lighting, no_lighting)
import std.render.material (Material)
import std.render.primitives (OpaquePrimitives, footprint, raster_place, primitive_index)
import std.render.region (bind_picture_size, per_pixel, pixel_index)
import std.render.shadow_map (ShadowMap, shadow_side, to_shadow_map)
import std.render.view (near_plane, resolution, view)
import std.render.visibility (nearest_solids, sort_solids)

// The light is a camera this many of the region's radii away, so that its rays are nearly parallel.
private shadow_distance = 40

/// The key light as a camera, in what is drawn into the shadow map.
shadow_view = signal(Camera(), .time)

/// Opaque primitives as the key light sees them, for the `casters` of a Layer. All in them that
/// depends on `view` is computed again for the light, so they cost as much again.
fn shadow_caster(solid: OpaquePrimitives) -> OpaquePrimitives {
    let bare = with(solid, material: Material(), flat: 0, aov: Aov(), rank: 0)
    return bind(
        bare,
        [view, resolution, lighting],
        [shadow_view, ivec2(shadow_side), no_lighting()],
    )
}

/// A ball that casts a shadow. One of no radius casts none.
record Ball(
    center: vec3, // in the world
    radius: float,
)

/// A ball as the key light sees it: `record(center, radius, depth, is_cast)`, in texels.
fn disc_in_shadow_map(ball: Ball) {
    let offset = ball.center - shadow_view.eye
    let depth = dot(offset, shadow_view.forward)
    let scale = shadow_view.focal * shadow_side / 2 / depth
    return record(
        center: to_shadow_map(shadow_view, offset) * scale + shadow_side / 2,
        radius: max(ball.radius * scale, 0.6),
        depth: depth,
        is_cast: ball.radius > 0 && depth > near_plane,
    )
}

/// The shadows of `count` balls, for the `casters` of a Layer. It costs one pass, and the
/// rasterising of as many discs.
fn ball_casters(
    count: int,
    ball: function, // fn(i): a Ball, which may depend on the shot's `view`
) -> OpaquePrimitives {
    let discs = map(count, fn(i) {
        let own = disc_in_shadow_map(ball(i))
        let box = footprint(own.center, own.radius, own.depth, own.is_cast)
        return record(
            box: bind(box, resolution, ivec2(shadow_side)),
            center: own.center,
            square: own.radius * own.radius,
            inverse_depth: 1 / own.depth,
        )
    })
    let disc = discs[primitive_index]
    let offset = raster_place - disc.center
    let inverse_depth = dot(offset, offset) <= disc.square ? disc.inverse_depth : 0
    return OpaquePrimitives(count, disc.box, Material(), inverse_depth, tiles: 2)
}

// A map of the nearest of some inverse depths at `pixel_index`. After the first, each takes a pass.
private fn nearest_in_map(inverse_depths: list) {
    var nearest = inverse_depths[0]
    for k in 1..len(inverse_depths) {
        let before =
            k == 1 ? nearest : stored(map(ivec2(shadow_side), per_pixel(nearest)))[pixel_index]
        nearest = max(before, inverse_depths[k])
    }
    return map(ivec2(shadow_side), per_pixel(nearest))
}

/// The key light's shadow map of a layer's `casters`. It covers the first of its `shadow_regions`,
/// or else what the camera looks at. It costs a `nearest_solids` over `shadow_side`^2 texels.
fn render_shadow_map(layer: Layer, camera: Camera, key: Lamp) -> ShadowMap {
    let target = camera.eye + camera.forward * camera.distance
    let around = ShadowRegion(target, 2 * camera.distance / camera.focal)
    let region = len(layer.shadow_regions) > 0 ? layer.shadow_regions[0] : around
    let radius = max(region.radius, 1e-6)
    let upward = abs(key.direction.y) < 0.99 ? (0, 1, 0) : (0, 0, 1)
    let right = normalize(cross(key.direction, upward))
    let up = cross(right, key.direction)
    let place = region.center - key.direction * (radius * shadow_distance)
    let eye = Camera(PrecisePoint(), place, right, up, key.direction, shadow_distance)
    let casters = bind(layer.casters, shadow_view, eye)
    let tiled = sort_solids([for caster in casters if len(caster.resolved) == 0: caster])
    let seen = nearest_solids(tiled, [vec2(0)], fn(samples) => samples[0].inverse_depth)
    let resolved = [
        for caster in casters if len(caster.resolved) > 0: caster.resolved[0].inverse_depth
    ]
    let depths = nearest_in_map(bind_picture_size(flatten([seen, resolved]), ivec2(shadow_side)))
    return ShadowMap(true, depths, eye, 2 * radius / shadow_side)
}

/// A shadow map with the shadows of some depth layers added, in a pass for each. Rays are costly,
/// so each of theirs serves four texels.
fn add_depth_layer_shadows(
    frame: ShadowMap, // a map whose view it takes
    solid: ShadowMap, // a map whose shadows it starts from
    marched_casters: [float], // as in a Layer
) -> ShadowMap {
    let before = solid.is_used ? solid.inverse_depth[pixel_index] : 0.0
    let seen =
        bind(marched_casters, [shadow_view, pixel_index], [frame.camera, pixel_index >> 1])
    return with(frame, inverse_depth: nearest_in_map(flatten([before, seen])))
}
