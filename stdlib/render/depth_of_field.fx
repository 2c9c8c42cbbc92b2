// Depth of field for what is opaque, and for the sky. Blended primitives blur themselves.
//
// Each pixel of a reduced picture gathers from every pixel in reach, so there is no noise. What is
// nearer spreads over it by its own blur, and the rest shows through by the pixel's. So a sharp
// edge keeps out of a blurred background, and a blurred foreground veils what is sharp.

import std.core.bits (bits_for)
import std.render.aov (stored_aov)
import std.render.camera (Camera)
import std.render.layer (Layer)
import std.render.lens (circle_of_confusion, focus_rows, focus_tile, widest_blur)
import std.render.opaque (draw_opaque)
import std.render.picture (Picture)
import std.render.pixels (loaded_alpha, stored_alpha)
import std.render.primitives (nearest_of)
import std.render.raster (draw_transparent, has_opaque, rasterise)
import std.render.region (
    Cells, frame_pixel, per_pixel, pixel_index, region_cells, region_origin, region_size,
)
import std.render.request (is_transparent)
import std.render.view (resolution)

// How many of the frame's pixels wide a texel of the reduced picture is.
private fn reduction_factor(camera: Camera) => int(ceil(widest_blur(camera) / focus_tile))

// Arrays of texels have room for the least reduction. The rest of that room is left empty.
private fn reduced_size() => region_cells(div(resolution.y + focus_rows - 1, focus_rows)).size

private record BlurSample(light: vec3, alpha: float, radius: float, density: float)

// A texel for each square of `side` pixels, at the depth of the nearest.
private fn reduce_picture(sharp: array, side: int, camera: Camera) {
    let cells = region_cells(side)
    let texels = map(reduced_size(), fn(at) {
        if any(at >= cells.size) {
            return BlurSample(0, 0, 0, 0)
        }
        let corner = (cells.first + at) * side - region_origin
        var light = vec4(0)
        var inverse_depth = 0.0
        for y in range(0, side) {
            for x in range(0, side) {
                let here = sharp[clamp(corner + (x, y), 0, region_size - 1)]
                light += vec4(here.light, stored_alpha(here.alpha))
                inverse_depth = max(inverse_depth, here.inverse_depth)
            }
        }
        let radius = circle_of_confusion(inverse_depth, camera) * (1 / side)
        let area = max(pi * (radius * radius + 1 / 12), 1)
        let mean = light * (1 / (side * side))
        return BlurSample(mean.rgb, stored_alpha(mean.a), radius, 1 / area)
    })
    return texels
}

// For each tile, the widest blur in it or beside it.
private fn blur_reaches(texels: array) {
    let tiles = div(extent(texels) + focus_tile - 1, focus_tile)
    let widest_in = fn(picture, corner, side) {
        var widest = 0.0
        for y in range(0, side) {
            for x in range(0, side) {
                widest =
                    max(widest, abs(picture[clamp(corner + (x, y), 0, extent(picture) - 1)]))
            }
        }
        return widest
    }
    let own = map(tiles, fn(at) => widest_in(texels.radius, at * focus_tile, focus_tile))
    let reaches = map(tiles, fn(at) => widest_in(own, at - 1, 3))
    return reaches
}

private tap_distances = map(ivec2(focus_tile + 1), fn(at) => length(vec2(at)))

// The blurred light at a texel, and the share of it that comes from nearer ones. Only the first
// `size` texels are in the frame. Any `reach` that is long enough gives the same bits, since the
// taps that it leaves out are well past the edge of every disc.
private fn gather_blur(texels: array, size: ivec2, reach: float, at: ivec2) {
    let own = texels[at].radius
    let rows = min(int(reach + 0.5), focus_tile)
    var front = vec4(0)
    var back = vec4(0)
    var alphas = vec2(0)
    for y in range(max(-rows, -at.y), min(rows + 1, size.y - at.y)) {
        let columns = min(int(sqrt((reach + 0.501) * (reach + 0.501) - y * y)), focus_tile)
        for x in range(-columns, columns + 1) {
            let other = texels[at + (x, y)]
            let is_inside = at.x + x >= 0 && at.x + x < size.x
            let edge = is_inside ? 0.5 - tap_distances[abs(x), abs(y)] : -1e3
            let nearer = clamp(other.radius - own - 0.5)
            let share = clamp(abs(other.radius) + edge) * other.density
            let weights = (nearer * share, (1 - nearer) * clamp(abs(own) + edge))
            front += vec4(other.light, 1) * weights.x
            back += vec4(other.light, 1) * weights.y
            alphas = is_transparent() ? alphas + other.alpha * weights : alphas
        }
    }
    let veil = min(front.a, 1)
    let light = vec4(front.rgb, alphas.x) * (1 / max(front.a, 1)) +
        vec4(back.rgb, alphas.y) * ((1 - veil) / max(back.a, 1e-20))
    return record(light: light.rgb, alpha: stored_alpha(light.a), veil: veil, radius: own)
}

// Between the four texels nearest to a place among all those of the frame, favouring those at the
// pixel's own depth.
private fn upsample_blur(soft: array, cells: Cells, place: vec2, radius: float) {
    let corner = ivec2(floor(place)) - cells.first
    let part = place - floor(place)
    var light = vec4(0)
    var veil = 0.0
    var weights = 0.0
    for offset in [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)] {
        let texel = soft[clamp(corner + offset, 0, cells.within - 1)]
        let share = abs(1 - offset - part)
        let weight = share.x * share.y * clamp(2 - abs(texel.radius - radius), 0.02, 1)
        light += vec4(texel.light, stored_alpha(texel.alpha)) * weight
        veil += texel.veil * weight
        weights += weight
    }
    return record(light: light * (1 / weights), veil: veil * (1 / weights))
}

// The light at `pixel_index` of a sharp picture, once it is blurred.
private fn apply_depth_of_field(sharp: array, camera: Camera) {
    let side = reduction_factor(camera)
    let cells = region_cells(side)
    let texels = reduce_picture(sharp, side, camera)
    let reaches = blur_reaches(texels)
    let soft = map(reduced_size(), fn(at) {
        let reach = all(at < cells.size) ? reaches[at >> bits_for(focus_tile)] : 0
        return gather_blur(texels, cells.within, reach, at)
    })
    let here = sharp[pixel_index]
    let light = vec4(here.light, stored_alpha(here.alpha))
    if camera.aperture <= 0 {
        return light
    }
    let radius = circle_of_confusion(here.inverse_depth, camera) * (1 / side)
    let place = (frame_pixel(pixel_index) + 0.5) * (1 / side) - 0.5
    let spread = upsample_blur(soft, cells, place, radius)
    let softness = max(smoothstep(0.2, 0.8, abs(radius)), min(32 * spread.veil, 1))
    return mix(light, spread.light, softness)
}

/// Draws a layer through a camera's lens. An aperture adds six passes to those of `rasterise`.
fn render_with_lens(
    layer: Layer,
    ground: vec4, // the premultiplied light behind it, an expression of `pixel_index`
    camera: Camera,
) -> Picture {
    let below = Picture(ground, is_bare: true)
    if surely(camera.aperture == 0) || !has_opaque(layer) && !used(pixel_index, ground) {
        return rasterise(layer, below)
    }
    let opaque = draw_opaque(layer.solids, layer.depth_layers, below)
    let sharp = map(region_size, per_pixel(record(
        light: opaque.light.rgb,
        alpha: stored_alpha(opaque.light.a),
        inverse_depth: nearest_of(opaque.opaque_depth),
        aov: stored_aov(opaque.aov),
    )))
    let light = apply_depth_of_field(sharp, camera)
    let soft = map(region_size, per_pixel(vec4(light.rgb, stored_alpha(light.a))))[pixel_index]
    let here = sharp[pixel_index]
    let reach = camera.aperture > 0 ? (focus_tile + 2) * reduction_factor(camera) : 0
    let blurred = vec4(soft.rgb, loaded_alpha(soft.a))
    return draw_transparent(
        layer,
        Picture(blurred, here.inverse_depth, here.aov, margin: opaque.margin + reach),
    )
}
