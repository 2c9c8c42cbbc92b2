// Reading the key light's shadow map.

import std.core.intrinsics (input)
import std.render.camera (Camera)
import std.render.offscreen (is_offscreen, offscreen_height)

/// The side of the shadow map, in texels. It is the same up to 4K, so that a preview has the
/// shadows of the export. Since the frame's size reaches it, the map counts as appearance in `fxc
/// --hashes`, and not as an index.
shadow_side = (is_offscreen ? offscreen_height : input("height", 1, .fixed)) > 2160 ? 2048 : 1024

/// An offset from the light's eye, along the map's rows and down its columns.
fn to_shadow_map(eye: Camera, offset: vec3) -> vec2 =>
    (dot(offset, eye.right), -dot(offset, eye.up))

/// The depth of what casts shadows, as the key light sees it.
record ShadowMap(
    is_used: bool,
    inverse_depth: array, // of float, `shadow_side` square; 0 where there is nothing
    camera: Camera, // the light's view
    texel: float, // the width of one, in the world
)

/// A shadow map in which nothing casts a shadow.
fn no_shadows() -> ShadowMap => ShadowMap(false, map((1, 1), fn(at) => 0.0), Camera(), 0)

/// How much of the key light is kept from a point of the world, from 0 to 1. It reads 16 texels,
/// through a tent filter. The point is lifted along its normal by more than the filter reaches, so
/// that it cannot shade itself.
fn sample_shadow(shadows: ShadowMap, position: vec3, normal: vec3) -> float {
    let eye = shadows.camera
    let offset = position + normal * (2.5 * shadows.texel) - eye.eye
    let depth = dot(offset, eye.forward)
    let scale = eye.focal * shadow_side / 2 / depth
    let at = to_shadow_map(eye, offset) * scale + (shadow_side - 1) / 2
    if !shadows.is_used || !all(at >= 1) || !all(at < shadow_side - 2) {
        return 0.0
    }
    let corner = floor(at) - 1
    let own = 1 / (depth - shadows.texel)
    let place = int(corner.x) + int(corner.y) * shadow_side
    var dark = 0.0
    for row in range(0, 4) {
        let is_hidden = fn(column) =>
            shadows.inverse_depth[place + row * shadow_side + column] > own
        let hidden = [
            for column in 0..4: is_hidden(column) ? 2 - abs(corner.x + column - at.x) : 0
        ]
        dark += sum(hidden) * (2 - abs(corner.y + row - at.y))
    }
    return dark * (1 / 16)
}
