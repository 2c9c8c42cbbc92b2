// Depth of field for what is opaque, and for the sky. Sprites blur themselves.
//
// Each pixel of a reduced picture gathers from every pixel in reach, so there is no noise. What is
// nearer spreads over it by its own blur, and the rest shows through by the pixel's. So a sharp
// edge keeps out of a blurred background, and a blurred foreground veils what is sharp.

// The reduced picture has at most this many rows, and the widest blur is a tile of it in radius.
private focus_rows = 540
private focus_tile = 16

// A lens that needs a wider blur gets a picture that is reduced up to this many times further.
private most_reduction = 4

// The radius in picture pixels of the disc that a point makes, for each unit of 1 / depth.
private fn blur_spread(camera: Camera) => camera.aperture * bind(focal_pixels(), view, camera)

private fn focus_nearness(camera: Camera) => 1 / max(camera.focus, 1e-20)

// In picture pixels: enough for the sky, and so for all that is over half as far as the focus.
private fn widest_blur(camera: Camera) {
    let usual = focus_tile * resolution.y / focus_rows
    return clamp(blur_spread(camera) * focus_nearness(camera), usual, most_reduction * usual)
}

// The radius in picture pixels of the disc that a point makes. It is negative beyond the focus.
private fn blur_radius(nearness: float, camera: Camera) {
    let widest = widest_blur(camera)
    return clamp(blur_spread(camera) * (nearness - focus_nearness(camera)), -widest, widest)
}

// A spot is a pixel of the reduced picture, and this many of the frame's wide.
private fn spot_side(camera: Camera) => int(ceil(widest_blur(camera) / focus_tile))

// Arrays of spots have room for the smallest. The rest of that room is left empty.
private fn spot_room() => region_cells(div(resolution.y + focus_rows - 1, focus_rows)).size

private record Spot(light: vec3, alpha: float, radius: float, density: float)

// A spot for each square of `side` pixels, at the depth of the nearest.
private fn spots_of(sharp: array, side: int, camera: Camera) {
    let cells = region_cells(side)
    let spots = map(spot_room(), fn(at) {
        if any(at >= cells.size) {
            return Spot(0, 0, 0, 0)
        }
        let corner = (cells.first + at) * side - region_origin
        var light = vec4(0)
        var nearness = 0.0
        for y in range(0, side) {
            for x in range(0, side) {
                let here = sharp[clamp(corner + (x, y), 0, region_size - 1)]
                light += vec4(here.light, kept_alpha(here.alpha))
                nearness = max(nearness, here.nearness)
            }
        }
        let radius = blur_radius(nearness, camera) * (1 / side)
        let area = max(pi * (radius * radius + 1 / 12), 1)
        let mean = light * (1 / (side * side))
        return Spot(mean.rgb, kept_alpha(mean.a), radius, 1 / area)
    })
    return spots
}

// For each tile, the widest blur in it or beside it.
private fn blur_reaches(spots: array) {
    let tiles = div(extent(spots) + focus_tile - 1, focus_tile)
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
    let own = map(tiles, fn(at) => widest_in(spots.radius, at * focus_tile, focus_tile))
    let reaches = map(tiles, fn(at) => widest_in(own, at - 1, 3))
    return reaches
}

private tap_distances = map(ivec2(focus_tile + 1), fn(at) => length(vec2(at)))

// The blurred light at a spot, and the share of it that comes from nearer ones. Only the first
// `size` spots are in the frame. Any `reach` that is long enough gives the same bits, since the
// taps that it leaves out are well past the edge of every disc.
private fn gathered(spots: array, size: ivec2, reach: float, at: ivec2) {
    let own = spots[at].radius
    let rows = min(int(reach + 0.5), focus_tile)
    var front = vec4(0)
    var back = vec4(0)
    var alphas = vec2(0)
    for y in range(max(-rows, -at.y), min(rows + 1, size.y - at.y)) {
        let columns = min(int(sqrt((reach + 0.501) * (reach + 0.501) - y * y)), focus_tile)
        for x in range(-columns, columns + 1) {
            let other = spots[at + (x, y)]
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
    return record(light: light.rgb, alpha: kept_alpha(light.a), veil: veil, radius: own)
}

// Between the four spots nearest to a place among all those of the frame, favouring those at the
// pixel's own depth.
private fn soft_light_at(soft: array, cells: Cells, place: vec2, radius: float) {
    let corner = ivec2(floor(place)) - cells.first
    let part = place - floor(place)
    var light = vec4(0)
    var veil = 0.0
    var weights = 0.0
    for offset in [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)] {
        let spot = soft[clamp(corner + offset, 0, cells.within - 1)]
        let share = abs(1 - offset - part)
        let weight = share.x * share.y * clamp(2 - abs(spot.radius - radius), 0.02, 1)
        light += vec4(spot.light, kept_alpha(spot.alpha)) * weight
        veil += spot.veil * weight
        weights += weight
    }
    return record(light: light * (1 / weights), veil: veil * (1 / weights))
}

// The light at `pixel_index` of a sharp picture, once it is blurred.
private fn blurred(sharp: array, camera: Camera) {
    let side = spot_side(camera)
    let cells = region_cells(side)
    let spots = spots_of(sharp, side, camera)
    let reaches = blur_reaches(spots)
    let soft = map(spot_room(), fn(at) {
        let reach = all(at < cells.size) ? reaches[at >> bits_for(focus_tile)] : 0
        return gathered(spots, cells.within, reach, at)
    })
    let here = sharp[pixel_index]
    let light = vec4(here.light, kept_alpha(here.alpha))
    if camera.aperture <= 0 {
        return light
    }
    let radius = blur_radius(here.nearness, camera) * (1 / side)
    let place = (frame_pixel(pixel_index) + 0.5) * (1 / side) - 0.5
    let spread = soft_light_at(soft, cells, place, radius)
    let softness = max(smoothstep(0.2, 0.8, abs(radius)), min(32 * spread.veil, 1))
    return mix(light, spread.light, softness)
}

// Gives `record(light, probe, is_bare, margin)`: a layer over `ground` at `pixel_index`, through
// the camera's lens, and how many pixels away that looks.
private fn in_focus(layer: Layer, ground: vec4, camera: Camera) {
    // The edges of a surface look at the next pixel, and a group may hold one.
    let edges = len(layer.reliefs) + len(layer.overlays) > 0 ? 1 : 0
    let is_plain = len(layer.solids) + len(layer.reliefs) == 0 && !used(pixel_index, ground)
    if surely(camera.aperture == 0) || is_plain {
        let drawn = rasterised(layer, ground)
        return record(light: drawn.light, probe: drawn.probe, is_bare: drawn.is_bare, margin: edges)
    }
    let opaque = rasterised(with(layer, batches: [], overlays: []), ground)
    let sharp = map(region_size, by_pixel(record(
        light: opaque.light.rgb,
        alpha: kept_alpha(opaque.light.a),
        nearness: opaque.nearness,
        probe: kept_probe(opaque.probe),
    )))
    let light = blurred(sharp, camera)
    let mixed = map(region_size, by_pixel(vec4(light.rgb, kept_alpha(light.a))))
    let soft = mixed[pixel_index]
    let rest = with(layer, solids: [], reliefs: [])
    let drawn = rasterised(rest, vec4(soft.rgb, read_alpha(soft.a)), sharp[pixel_index].nearness)
    return record(
        light: drawn.light,
        probe: nearer_probe(sharp[pixel_index].probe, drawn.probe),
        is_bare: false,
        margin: edges + (camera.aperture > 0 ? (focus_tile + 2) * spot_side(camera) : 0),
    )
}
