// Depth of field for what is opaque, and for the sky. Sprites blur themselves.
//
// Each pixel of a reduced picture gathers from every pixel in reach, so there is no noise. What is
// nearer spreads over it by its own blur, and the rest shows through by the pixel's. So a sharp
// edge keeps out of a blurred background, and a blurred foreground veils what is sharp.

// The reduced picture has at most this many rows, and the widest blur is a tile of it in radius.
private focus_rows = 540
private focus_tile = 16

// The radius in picture pixels of the disc that a point makes. It is negative beyond the focus.
private fn blur_radius(nearness: float, camera: Camera) {
    let widest = focus_tile * resolution.y / focus_rows
    let spread = camera.aperture * bind(focal_pixels(), view, camera)
    return clamp(spread * (nearness - 1 / max(camera.focus, 1e-20)), -widest, widest)
}

private record Speck(light: vec3, radius: float, density: float)

// A pixel for each square of `side` pixels, at the depth of the nearest.
private fn specks_of(sharp: array, side: int, camera: Camera) {
    let specks = map(div(resolution + side - 1, side), fn(at) {
        var light = vec3(0)
        var nearness = 0.0
        for y in range(0, side) {
            for x in range(0, side) {
                let here = sharp[min(at * side + (x, y), resolution - 1)]
                light += here.light
                nearness = max(nearness, here.nearness)
            }
        }
        let radius = blur_radius(nearness, camera) * (1 / side)
        let area = max(pi * (radius * radius + 1 / 12), 1)
        return Speck(light * (1 / (side * side)), radius, 1 / area)
    })
    return specks
}

// For each tile, the widest blur in it or beside it.
private fn blur_reaches(specks: array) {
    let tiles = div(extent(specks) + focus_tile - 1, focus_tile)
    let widest_in = fn(picture, corner, side) {
        var widest = 0.0
        for y in range(0, side) {
            for x in range(0, side) {
                widest = max(widest, abs(picture[clamp(corner + (x, y), 0, extent(picture) - 1)]))
            }
        }
        return widest
    }
    let own = map(tiles, fn(at) => widest_in(specks.radius, at * focus_tile, focus_tile))
    let reaches = map(tiles, fn(at) => widest_in(own, at - 1, 3))
    return reaches
}

private tap_distances = map(ivec2(focus_tile + 1), fn(at) => length(vec2(at)))

// The blurred light at a speck, and the share of it that comes from nearer ones.
private fn gathered(specks: array, reach: float, at: ivec2) {
    let size = extent(specks)
    let own = specks[at].radius
    let rows = min(int(reach + 0.5), focus_tile)
    var front = vec4(0)
    var back = vec4(0)
    for y in range(max(-rows, -at.y), min(rows + 1, size.y - at.y)) {
        let columns = min(int(sqrt((reach + 0.5) * (reach + 0.5) - y * y)), focus_tile)
        for x in range(-columns, columns + 1) {
            let other = specks[at + (x, y)]
            let is_inside = at.x + x >= 0 && at.x + x < size.x
            let edge = is_inside ? 0.5 - tap_distances[abs(x), abs(y)] : -1e3
            let nearer = clamp(other.radius - own - 0.5)
            let share = clamp(abs(other.radius) + edge) * other.density
            front += vec4(other.light, 1) * (nearer * share)
            back += vec4(other.light, 1) * ((1 - nearer) * clamp(abs(own) + edge))
        }
    }
    let veil = min(front.a, 1)
    let light = front.rgb * (1 / max(front.a, 1)) + back.rgb * ((1 - veil) / back.a)
    return record(light: light, veil: veil, radius: own)
}

// Between the nearest four specks, favouring those at the pixel's own depth.
private fn soft_light_at(soft: array, place: vec2, radius: float) {
    let corner = ivec2(floor(place))
    let part = place - floor(place)
    var total = vec4(0)
    var weights = 0.0
    for offset in [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)] {
        let speck = soft[clamp(corner + offset, 0, extent(soft) - 1)]
        let share = abs(1 - offset - part)
        let weight = share.x * share.y * clamp(2 - abs(speck.radius - radius), 0.02, 1)
        total += vec4(speck.light, speck.veil) * weight
        weights += weight
    }
    return total * (1 / weights)
}

// The light at `pixel_index` of a layer over `ground`, through the camera's lens.
private fn in_focus(layer: Layer, ground: vec3, camera: Camera) {
    let is_flat = len(layer.solids) + len(layer.reliefs) == 0 && !used(pixel_index, ground)
    if surely(camera.aperture == 0) || is_flat {
        return rasterised(layer, vec4(ground, 1)).light.rgb
    }
    let opaque = rasterised(with(layer, batches: [], overlays: []), vec4(ground, 1))
    let sharp = map(resolution, fn(at) {
        return bind(record(light: opaque.light.rgb, nearness: opaque.nearness), pixel_index, at)
    })
    let side = div(resolution.y + focus_rows - 1, focus_rows)
    let specks = specks_of(sharp, side, camera)
    let reaches = blur_reaches(specks)
    let soft = map(extent(specks), fn(at) {
        return gathered(specks, reaches[at >> bits_for(focus_tile)], at)
    })
    let blurred = map(resolution, fn(at) {
        if camera.aperture <= 0 {
            return sharp[at].light
        }
        let radius = blur_radius(sharp[at].nearness, camera) * (1 / side)
        let spread = soft_light_at(soft, (at + 0.5) * (1 / side) - 0.5, radius)
        let softness = max(smoothstep(0.2, 0.8, abs(radius)), min(32 * spread.a, 1))
        return mix(sharp[at].light, spread.rgb, softness)
    })
    let rest = with(layer, solids: [], reliefs: [])
    return rasterised(rest, vec4(blurred[pixel_index], 1), sharp[pixel_index].nearness).light.rgb
}
