// How a list of flat elements is drawn.
//
// One loop over a table draws them all, so the code is the same however many there are.

import std.core.intrinsics (as_data, carried_over)
import std.core.list (prefix_sums)
import std.core.rows (item_of)
import std.render.blend (composite, over)
import std.render.draw_items (
    DrawItem, is_in_box, item_kinds, item_length, pack_item, shade_item, unpack_item,
)
import std.render.flat (FlatElement, flat_blends, is_bracket, signed_area)
import std.render.flat_pictures (draw_picture, picture_item, picture_readers, shown_texture)
import std.render.flat_shaders (shade_shader, shader_plate)
import std.render.lettering (lettering_coverage)
import std.render.region (frame_pixel, region_size)
import std.render.request (is_precise, samples_per_frame)
import std.render.shutter (running_mean)
import std.render.view (pixel_scale)

// Arrays of ints from files, as one.
private fn concatenated(arrays: [array])

// Far enough off that no pixel is there, and near enough that a float can square it.
private far_pixel = 1e15

private fn flat_to_item(flat: FlatElement, content: int) {
    let color = vec4(flat.color.rgb * flat.color.a, flat.color.a)
    if is_bracket(flat) {
        let kind = flat.kind == .opening ? item_kinds.opening : item_kinds.closing
        let blend = [for i in 0..len(flat_blends) if flat_blends[i] == flat.blend: i][0]
        return DrawItem(far_pixel, -far_pixel, kind, color: color, content: blend)
    }
    let x = flat.x * pixel_scale()
    let y = flat.y * pixel_scale()
    let origin = flat.origin * pixel_scale()
    let area = signed_area(x, y)
    let grain = vec2(length(y), length(x)) / max(abs(area), 1e-30)
    let reach = (flat.high - flat.low) / 2
    let middle = origin + x * (flat.low.x + reach.x) + y * (flat.low.y + reach.y)
    // An edge is blurred by half a pixel of the draw item's own.
    let spread = abs(x) * (reach.x + 0.5 * grain.x) + abs(y) * (reach.y + 0.5 * grain.y)
    let is_seen = color.a > 0 && all(reach > 0) && all(grain < 1e9) && all(grain > 1e-9) &&
        all(abs(middle) + spread < far_pixel)
    let held = fn(value) => is_seen ? value : 0 * vec2(1)
    let item = DrawItem(
        low: is_seen ? middle - spread : far_pixel,
        high: is_seen ? middle + spread : -far_pixel,
        kind: flat.kind == .text ? item_kinds.text :
            flat.kind == .picture ? item_kinds.picture :
            flat.kind == .shader ? item_kinds.shader :
            item_kinds.box,
        origin: held(origin),
        across: held(normalize((y.y, -y.x)) * sign(area)),
        down: held(normalize((-x.y, x.x)) * sign(area)),
        color: color,
        reach: held(reach / grain),
        radius: flat.radius * pixel_scale(),
        stroke: flat.stroke * pixel_scale(),
        grain: held(grain),
        texels: flat.high - flat.low,
        content: content,
    )
    return flat.kind == .picture ? picture_item(item, flat.content) : item
}

// `record(low, high)`: the bounds of the draw items from one to before another.
private fn item_bounds(items: list, from: int, to: int) {
    var low = vec2(far_pixel)
    var high = vec2(-far_pixel)
    for item in [for i in from..min(to, len(items)): items[i]] {
        low = min(low, item.low)
        high = max(high, item.high)
    }
    return record(low: low, high: high)
}

// A text's draw item has where its words start among those of all, and a picture's or a shader's
// has its number. An opening and its closing both have the bounds of what is between them.
private fn flats_to_items(flats: list) {
    let starts = prefix_sums([for f in flats: f.kind == .text ? len(f.content.words) : 0])
    let numbers = fn(kind) => prefix_sums([for f in flats: f.kind == kind ? 1 : 0])
    let pictures = numbers(.picture)
    let shaders = numbers(.shader)
    let content = fn(i) => flats[i].kind == .text ? starts[i] + flats[i].content.first :
        flats[i].kind == .shader ? shaders[i] :
        pictures[i]
    let items = [for i in 0..len(flats): flat_to_item(flats[i], content(i))]
    let widened = fn(i, other) {
        let bounds = item_bounds(items, min(i, other), max(i, other) + 1)
        return with(items[i], low: bounds.low, high: bounds.high)
    }
    return [for i in 0..len(flats): widened(i, i + flats[i].partner)]
}

private fn uses_blend(flats: list, blend: enum) {
    return len([for flat in flats if flat.kind == .closing && flat.blend == blend: flat]) > 0
}

// `lights` is a stack of the pictures that are being drawn, with the innermost first.
private fn after_bracket(lights: list, item: DrawItem, flats: list) {
    let count = len(lights)
    if item.kind == item_kinds.opening {
        return [for i in 0..count: i == 0 ? vec4(0) : lights[i - 1]]
    }
    var below = lights[1]
    for i in 0..len(flat_blends) {
        if uses_blend(flats, flat_blends[i]) && item.content == i {
            below = composite(lights[0] * item.color, flat_blends[i], lights[1])
        }
    }
    return [for i in 0..count: i == 0 ? below : i + 1 < count ? lights[i + 1] : vec4(0)]
}

private fn bracket_depth(flats: list) {
    let steps = [for f in flats: f.kind == .opening ? 1 : f.kind == .closing ? -1 : 0]
    var deepest = 0
    for depth in prefix_sums(steps) {
        deepest = max(deepest, depth)
    }
    return deepest
}

// A pixel passes over this many draw items at once if it is outside the bounds of them all.
private items_per_run = 16

/// Flat elements over the premultiplied light `below`, at a pixel of the region. A pixel that none
/// covers keeps its bits. It tests the bounds of each run of 16 elements, and then of those in the
/// runs that it is in. A picture or a shader that comes first is likely to fill the frame, and is
/// drawn outside the table, which is faster.
fn draw_flats(flats: [FlatElement], below: vec4, at: ivec2) -> vec4 {
    if len(flats) == 0 || flats[0].kind != .picture && flats[0].kind != .shader {
        return draw_from_table(flats, below, at)
    }
    let item = flat_to_item(flats[0], 0)
    let plate = flats[0].kind == .shader ? over(shader_plate(flats[0], item)[at], below) :
        draw_picture(item, shown_texture(flats[0]), below, frame_pixel(at))
    return draw_from_table([for i in 1..len(flats): flats[i]], plate, at)
}

private fn draw_from_table(flats: list, below: vec4, at: ivec2) {
    if len(flats) == 0 {
        return below
    }
    let items = flats_to_items(flats)
    let numbers = table(flatten([for item in items: pack_item(item)]))
    let run_count = div(len(flats) + items_per_run - 1, items_per_run)
    let runs = table(flatten([
        for run in 0..run_count: [
            for box in [item_bounds(items, run * items_per_run, (run + 1) * items_per_run)]:
                [box.low.x, box.low.y, box.high.x, box.high.y]
        ]
    ]))
    let texts = [for flat in flats if flat.kind == .text: flat.content.words]
    let shown = [for i in 0..len(flats) if flats[i].kind == .picture: i]
    let words = len(texts) > 0 ? concatenated(texts) : none
    let lettering = fn(first, own, size) => lettering_coverage(words, first, own, size)
    let ink = len(texts) > 0 ? lettering : none
    let pictures = len(shown) == 0 ? record(blit: none, filtered: none) :
        picture_readers([for i in shown: items[i]], [for i in shown: shown_texture(flats[i])])
    let shaded = [
        for i in 0..len(flats) if flats[i].kind == .shader:
            shade_shader(flats[i], items[i], frame_pixel(at))
    ]
    let depth = bracket_depth(flats)
    let center = vec2(frame_pixel(at)) + 0.5
    var lights = [for i in 0..depth + 1: i == 0 ? below : vec4(0)]
    for run in range(0, as_data(run_count)) {
        let corner = fn(k) => vec2(runs[4 * run + k], runs[4 * run + k + 1])
        if is_in_box(center, corner(0), corner(2)) {
            let end = min((run + 1) * items_per_run, as_data(len(flats)))
            for i in range(run * items_per_run, end) {
                let item = unpack_item(numbers, i * item_length)
                if is_in_box(center, item.low, item.high) {
                    if depth > 0 && item.kind >= item_kinds.opening {
                        lights = after_bracket(lights, item, flats)
                    } else if len(shaded) > 0 && item.kind == item_kinds.shader {
                        lights[0] = over(item_of(shaded, int(item.content)), lights[0])
                    } else {
                        let is_blit = len(shown) > 0 && item.kind == item_kinds.blit
                        let light = is_blit ? item.color * pictures.blit(item, frame_pixel(at)) :
                            shade_item(item, center, ink, pictures.filtered)
                        lights[0] = over(light, lights[0])
                    }
                }
            }
        }
    }
    return lights[0]
}

/// The mean of some flat elements over the shutter's samples, for `draw_flats_over`. The picture
/// under them is only finished at the last sample. So each pixel lists their mean over nothing and,
/// if a blend mode needs it, over black and white too. It costs a pass, and memory only with motion
/// blur.
fn accumulate_flats(flats: [FlatElement]) -> array {
    let is_plain = !uses_blend(flats, .multiply) && !uses_blend(flats, .screen) &&
        !uses_blend(flats, .add)
    let grounds = is_plain ? [vec4(0)] : [vec4(0), vec4(0, 0, 0, 1), vec4(1)]
    let is_blurred = samples_per_frame() > 1
    let nothing = map(region_size, fn(at) => [for ground in grounds: vec4(0)])
    return carried_over(is_blurred, nothing, fn(before) {
        let means = map(region_size, fn(at) {
            let mean = fn(k) => running_mean(before[at][k], draw_flats(flats, grounds[k], at))
            let kept = [for k in 0..len(grounds): mean(k)]
            return record(
                kept: kept,
                shown: [for light in kept: is_blurred ? light : vec4(0)],
            )
        })
        return [means.kept, means.shown]
    })
}

// `means` is from `accumulate_flats`.
private fn over_clipped(flats: list, means: array, below: vec4, at: ivec2) {
    if samples_per_frame() <= 1 {
        return draw_flats(flats, below, at)
    }
    let mean = means[at]
    let plain = over(mean[0], below)
    if len(mean) == 1 {
        return plain
    }
    let light = mix(mean[0], mean[1], below.a) + (mean[2] - mean[1]) * below
    return vec4(light.rgb, plain.a)
}

/// Flat elements over tone-mapped light, at a pixel of the region. They see that light clipped to
/// 1, as a screen shows it. A pixel that they leave alone keeps what it has beyond that.
fn draw_flats_over(
    flats: [FlatElement],
    means: array | none, // from `accumulate_flats`; none if there are no elements
    finished: vec4,
    at: ivec2,
) -> vec4 {
    if len(flats) == 0 {
        return finished
    }
    let drawn = over_clipped(flats, means, clamp(finished), at)
    return is_precise() && drawn == clamp(finished) ? finished : drawn
}
