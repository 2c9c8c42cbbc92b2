// Drawings: SVG files, which are rasterised for the size that a film shows them at.

import std.core.image (rasterise_drawing)
import std.core.morph (bind_scene_time)
import std.render.flat (FlatElement)
import std.render.layer (map_flats)
import std.render.view (frame_size, resolution)
import std.film.shot (Shot)

// The constant that a number is while params have their defaults, or none if it has more in it than
// those. The params do not become const.
private fn by_default(value: float)

// Texels to a pixel at the scene's size, so that a film is as sharp at twice that.
private drawing_headroom = 2

// So that a deep zoom does not take gigabytes.
private max_drawing_texels = 8192 * 8192

// A drawing's size is sampled at the ends of this many equal intervals.
private drawing_intervals = 64

private fn follows_film(flat: FlatElement) {
    return flat.kind == .picture && flat.content.drawing != none &&
        flat.content.drawing.follows_film
}

// `side` is the most pixels that a drawing's longer side covers.
private record DrawingSize(file: string, side: float)

// The size of each drawing among some flats, from `start` to `end`. One whose size is not known
// until it plays spans the frame.
private fn measure_drawings(flats: list, start: float, end: float, size: ivec2) {
    let side_of = fn(flat) {
        let box = flat.high - flat.low
        let screen = max(box.x, box.y) * max(length(flat.x), length(flat.y))
        let frame = vec2(size.x / size.y * 1080, 1080)
        let side = bind(screen * (size.y / 1080), [resolution, frame_size], [size, frame])
        let at = fn(k) => bind_scene_time(side, mix(start, end, k / drawing_intervals), start)
        var largest = 0.0
        for each in [for k in 0..drawing_intervals + 1: at(k)] {
            largest = max(largest, each)
        }
        let known = by_default(largest)
        return known != none ? known : by_default(max(size.x, size.y))
    }
    return [
        for flat in flats if follows_film(flat):
            DrawingSize(flat.content.drawing.file, side_of(flat))
    ]
}

// All that show a file share one texture, so shots that differ only in its size can morph.
private fn resize_drawing(flat: FlatElement, sides: list) {
    if !follows_film(flat) {
        return flat
    }
    let file = flat.content.drawing.file
    var side = 1.0
    for drawn in [for each in sides if each.file == file: each] {
        side = max(side, drawn.side * drawing_headroom)
    }
    let size = vec2(flat.content.size)
    let most = min(sqrt(max(size.x / size.y, size.y / size.x) * max_drawing_texels), 16_384)
    return with(flat, content: rasterise_drawing(file, int(ceil(min(side, most) - 0.01))))
}

/// Rasterises each SVG in a film for the largest size at which it is shown.
///
/// It gives `record(shots, overlay)`: the same ones, with those textures.
fn resize_drawings(
    shots: [Shot],
    overlay: [FlatElement], // what lies over every shot
    starts: [float], // as `shot_starts` gives them
    size: ivec2, // of the scene, in pixels
) {
    let flats_of = fn(shot) => flatten([for layer in shot.layers: [layer.under, layer.over]])
    let sides = flatten([
        [
            for i in 0..len(shots):
                measure_drawings(flats_of(shots[i]), starts[i], starts[i + 1], size)
        ],
        measure_drawings(overlay, 0, starts[len(shots)], size),
    ])
    if len(sides) == 0 {
        return record(shots: shots, overlay: overlay)
    }
    let resize = fn(flats) => [for flat in flats: resize_drawing(flat, sides)]
    let layers_of = fn(shot) => [for layer in shot.layers: map_flats(layer, resize)]
    return record(
        shots: [for shot in shots: with(shot, layers: layers_of(shot))],
        overlay: resize(overlay),
    )
}
