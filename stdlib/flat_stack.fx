// How a list of flat layers is moved, blended and drawn. One loop over a table draws them all, so
// the code is the same however many there are.

// `x` and `y` are its own units in screen pixels, and `low` and `high` its box in those. The flats
// between an .opening and its .closing are drawn apart, and blended as the latter says.
private record Flat(
    kind: .box | .text | .picture | .opening | .closing,
    origin: vec2 = 0,
    x: vec2 = (1, 0),
    y: vec2 = (0, 1),
    low: vec2 = 0,
    high: vec2 = 0,
    color: vec4 = 1, // not premultiplied
    radius: float = 0,
    stroke: float = 0,
    content: Text | Texture | none = none,
    blend: enum = .normal,
    const partner: int = 0, // how far on an opening's closing is, or back a closing's opening
)

private flat_blends = [.normal, .add, .multiply, .screen]

// Whether a layer draws anything but flats.
private fn has_depth(layer: Layer) {
    return len(layer.batches) + len(layer.solids) + len(layer.reliefs) +
        len(layer.overlays) > 0
}

// `record(under, over)`: flats that come before all that has depth go under it.
private fn stacked_flats(layers: list) {
    let deep = [for i in 0..len(layers) if has_depth(layers[i]): i]
    let first = len(deep) > 0 ? deep[0] : 0
    return record(
        under: [for i in 0..len(layers): i < first ? layers[i].over : layers[i].under],
        over: [for i in first..len(layers): layers[i].over],
    )
}

// A layer with `change(flats)` for those under it, and likewise for those over it.
private fn with_flats(layer: Layer, change: function) {
    let changed = fn(flats) => len(flats) > 0 ? change(flats) : []
    return with(layer, under: changed(layer.under), over: changed(layer.over))
}

private fn signed_area(x: vec2, y: vec2) => x.x * y.y - x.y * y.x

// `x` and `y` are what become of a screen pixel's width and height.
private fn moved_flat(flat: Flat, position: vec2, x: vec2, y: vec2) {
    let turned = fn(v) => x * v.x + y * v.y
    let scale = sqrt(abs(signed_area(x, y)))
    return with(
        flat,
        origin: position + turned(flat.origin),
        x: turned(flat.x),
        y: turned(flat.y),
        radius: flat.radius * scale,
        stroke: flat.stroke * scale,
    )
}

private fn blended_flats(flats: list, opacity: float, blend: enum) {
    let alpha = clamp(opacity)
    if len(flats) == 1 && blend == .normal {
        return [with(flats[0], color: flats[0].color * (1, 1, 1, alpha))]
    }
    let inside = bind(flats, showing, showing && alpha > 0)
    let closing = Flat(
        .closing,
        color: (1, 1, 1, alpha),
        blend: blend,
        partner: -len(flats) - 1,
    )
    return flatten([Flat(.opening, partner: len(flats) + 1), inside, closing])
}

private fn is_bracket(flat: Flat) => flat.kind == .opening || flat.kind == .closing

// Far enough off that no pixel is there, and near enough that a float can square it.
private far_pixel = 1e15

private fn stamp_of(flat: Flat, content: int) {
    let color = vec4(flat.color.rgb * flat.color.a, flat.color.a)
    if is_bracket(flat) {
        let kind = flat.kind == .opening ? stamp_kinds.opening : stamp_kinds.closing
        let blend = [for i in 0..len(flat_blends) if flat_blends[i] == flat.blend: i][0]
        return Stamp(far_pixel, -far_pixel, kind, color: color, content: blend)
    }
    let x = flat.x * pixel_scale()
    let y = flat.y * pixel_scale()
    let origin = flat.origin * pixel_scale()
    let area = signed_area(x, y)
    let grain = vec2(length(y), length(x)) / max(abs(area), 1e-30)
    let reach = (flat.high - flat.low) / 2
    let middle = origin + x * (flat.low.x + reach.x) + y * (flat.low.y + reach.y)
    // An edge is blurred by half a pixel of the stamp's own.
    let spread = abs(x) * (reach.x + 0.5 * grain.x) + abs(y) * (reach.y + 0.5 * grain.y)
    let is_seen = color.a > 0 && all(reach > 0) && all(grain < 1e9) && all(grain > 1e-9) &&
        all(abs(middle) + spread < far_pixel)
    let held = fn(value) => is_seen ? value : 0 * vec2(1)
    let stamp = Stamp(
        low: is_seen ? middle - spread : far_pixel,
        high: is_seen ? middle + spread : -far_pixel,
        kind: flat.kind == .text ? stamp_kinds.text :
            flat.kind == .picture ? stamp_kinds.picture :
            stamp_kinds.box,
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
    return flat.kind == .picture ? picture_stamp(stamp, flat.content) : stamp
}

// `record(low, high)`: the bounds of the stamps from one to before another.
private fn stamp_bounds(stamps: list, from: int, to: int) {
    var low = vec2(far_pixel)
    var high = vec2(-far_pixel)
    for stamp in [for i in from..min(to, len(stamps)): stamps[i]] {
        low = min(low, stamp.low)
        high = max(high, stamp.high)
    }
    return record(low: low, high: high)
}

// A text's stamp has where its words start among those of all, and a picture's has its number. An
// opening and its closing both have the bounds of what is between them.
private fn stamps_of(flats: list) {
    let starts = running_sums([for f in flats: f.kind == .text ? len(f.content.words) : 0])
    let numbers = running_sums([for f in flats: f.kind == .picture ? 1 : 0])
    let content = fn(i) =>
        flats[i].kind == .text ? starts[i] + flats[i].content.first : numbers[i]
    let stamps = [for i in 0..len(flats): stamp_of(flats[i], content(i))]
    let widened = fn(i, other) {
        let bounds = stamp_bounds(stamps, min(i, other), max(i, other) + 1)
        return with(stamps[i], low: bounds.low, high: bounds.high)
    }
    return [for i in 0..len(flats): widened(i, i + flats[i].partner)]
}

private fn uses_blend(flats: list, blend: enum) {
    return len([for flat in flats if flat.kind == .closing && flat.blend == blend: flat]) > 0
}

// `lights` is a stack of the pictures that are being drawn, with the innermost first.
private fn after_bracket(lights: list, stamp: Stamp, flats: list) {
    let count = len(lights)
    if stamp.kind == stamp_kinds.opening {
        return [for i in 0..count: i == 0 ? vec4(0) : lights[i - 1]]
    }
    var below = lights[1]
    for i in 0..len(flat_blends) {
        if uses_blend(flats, flat_blends[i]) && stamp.content == i {
            below = composited(lights[0] * stamp.color, flat_blends[i], lights[1])
        }
    }
    return [for i in 0..count: i == 0 ? below : i + 1 < count ? lights[i + 1] : vec4(0)]
}

private fn bracket_depth(flats: list) {
    let steps = [for f in flats: f.kind == .opening ? 1 : f.kind == .closing ? -1 : 0]
    var deepest = 0
    for depth in running_sums(steps) {
        deepest = max(deepest, depth)
    }
    return deepest
}

// A pixel passes over this many stamps at once if it is outside the bounds of them all.
private stamps_per_run = 16

// Flats over the premultiplied light `below`, at a pixel. One that none covers keeps its bits. A
// picture that comes first is likely to fill the frame, and is faster outside the table.
private fn drawn_flats(flats: list, below: vec4, at: ivec2) {
    if len(flats) == 0 || flats[0].kind != .picture {
        return drawn_from_table(flats, below, at)
    }
    let plate = drawn_picture(
        stamp_of(flats[0], 0),
        shown_texture(flats[0]),
        below,
        frame_pixel(at),
    )
    return drawn_from_table([for i in 1..len(flats): flats[i]], plate, at)
}

private fn drawn_from_table(flats: list, below: vec4, at: ivec2) {
    if len(flats) == 0 {
        return below
    }
    let stamps = stamps_of(flats)
    let numbers = table(flatten([for stamp in stamps: stamp_numbers(stamp)]))
    let run_count = div(len(flats) + stamps_per_run - 1, stamps_per_run)
    let runs = table(flatten([
        for run in 0..run_count: [
            for box in
                [stamp_bounds(stamps, run * stamps_per_run, (run + 1) * stamps_per_run)]:
                    [box.low.x, box.low.y, box.high.x, box.high.y]
        ]
    ]))
    let texts = [for flat in flats if flat.kind == .text: flat.content.words]
    let shown = [for i in 0..len(flats) if flats[i].kind == .picture: i]
    let words = len(texts) > 0 ? concatenated(texts) : none
    let lettering = fn(first, own, size) => lettering_coverage(words, first, own, size)
    let ink = len(texts) > 0 ? lettering : none
    let pictures = len(shown) == 0 ? record(blit: none, filtered: none) :
        picture_readers([for i in shown: stamps[i]], [for i in shown: shown_texture(flats[i])])
    let depth = bracket_depth(flats)
    let center = vec2(frame_pixel(at)) + 0.5
    var lights = [for i in 0..depth + 1: i == 0 ? below : vec4(0)]
    for run in range(0, as_data(run_count)) {
        let corner = fn(k) => vec2(runs[4 * run + k], runs[4 * run + k + 1])
        if is_between(center, corner(0), corner(2)) {
            let end = min((run + 1) * stamps_per_run, as_data(len(flats)))
            for i in range(run * stamps_per_run, end) {
                let stamp = stamp_at(numbers, i * stamp_length)
                if is_between(center, stamp.low, stamp.high) {
                    if depth > 0 && stamp.kind >= stamp_kinds.opening {
                        lights = after_bracket(lights, stamp, flats)
                    } else {
                        let is_blit = len(shown) > 0 && stamp.kind == stamp_kinds.blit
                        let light = is_blit ? stamp.color * pictures.blit(stamp, frame_pixel(at)) :
                            stamp_light(stamp, center, ink, pictures.filtered)
                        lights[0] = over(light, lights[0])
                    }
                }
            }
        }
    }
    return lights[0]
}

// For motion blur of the flats over a picture, which is only finished at the last sample: an array
// of their mean over nothing, and if that does not tell all that they do, over black and white too.
private fn flats_over_shutter(flats: list) {
    let is_plain = !uses_blend(flats, .multiply) && !uses_blend(flats, .screen) &&
        !uses_blend(flats, .add)
    let grounds = is_plain ? [vec4(0)] : [vec4(0), vec4(0, 0, 0, 1), vec4(1)]
    let is_blurred = samples_per_frame() > 1
    let nothing = map(region_size, fn(at) => [for ground in grounds: vec4(0)])
    return carried_over(is_blurred, nothing, fn(before) {
        let means = map(region_size, fn(at) {
            let mean = fn(k) => running_mean(before[at][k], drawn_flats(flats, grounds[k], at))
            let kept = [for k in 0..len(grounds): mean(k)]
            return record(
                kept: kept,
                shown: [for light in kept: is_blurred ? light : vec4(0)],
            )
        })
        return [means.kept, means.shown]
    })
}

// `means` is from `flats_over_shutter`.
private fn over_clipped(flats: list, means: array, below: vec4, at: ivec2) {
    if samples_per_frame() <= 1 {
        return drawn_flats(flats, below, at)
    }
    let mean = means[at]
    let plain = over(mean[0], below)
    if len(mean) == 1 {
        return plain
    }
    let light = mix(mean[0], mean[1], below.a) + (mean[2] - mean[1]) * below
    return vec4(light.rgb, plain.a)
}

// Flats over light that has been tone mapped, of which a screen shows no more than 1. A pixel that
// they leave alone keeps what it has beyond that.
private fn over_flats(flats: list, means: array | none, finished: vec4, at: ivec2) {
    if len(flats) == 0 {
        return finished
    }
    let drawn = over_clipped(flats, means, clamp(finished), at)
    return is_precise() && drawn == clamp(finished) ? finished : drawn
}

private fn overlay_flats(layers: list) {
    let layer = as_selected(joined(layers))
    require(
        !has_depth(layer),
        "an overlay has no camera, so it takes only flat layers",
        help: "put the other layers in a shot",
    )
    return layer.over
}
