// A shot for each way in which many layers come together. Thing i of forty stands at `spot(i)`.

import "sheet.fx"
import std.render.coverage (ScreenPrimitive, coverage_layer)
import std.render.frame (Backdrop, render_frame)
import std.render.layer (join_layers)
import std.render.picture (inverse_depth_behind, light_behind)
import std.render.primitives (footprint, raster_place)
import std.render.region (bind_picture_size, per_pixel)
import std.render.view (resolution)

param shift = 0.0

fn spot(i: int) => (i % 8 * 16 - 55.5, div(i, 8) * 16 - 31.5, 0)
fn shade_of(i: int) => color((i + 1) / 40, 1 - i / 40, i % 2)

// Every other one is mirrored, and so has its faces wound the other way.
fn tile(i: int) {
    let scale = (i % 2 == 0 ? 1 : -1, 1, 0.01)
    let plain = mesh(i % 3 == 0 ? ball : cube, 10, shade_of(i), lit: i % 5 > 0)
    return group(plain, spot(i), scale: scale)
}

fn square(at: vec3, color: color, opacity: float, shape: enum) {
    return points([at], size: 10 * px, shape: shape, color: color, opacity: opacity)
}

// Those at one place are at exactly one depth.
private brick = with(cube, is_closed: false)
fn slab(model: Mesh, i: int, place: int) {
    return group(mesh(model, 10, shade_of(i), lit: false), spot(place), scale: (1, 1, 0.01))
}

// Over all the frame: what is behind, from some way to the left, with its depth in blue.
fn pane() {
    let place = raster_place - (shift, shift)
    let seen = vec4(light_behind(place, 12).rg, inverse_depth_behind(place, 12) * 27, 1)
    let box = footprint(resolution / 2, resolution, 1, true)
    return coverage_layer(1, ScreenPrimitive(box, seen, 1, 1), 0, .alpha)
}

private camera = orbit(distance: 54, fov: 90deg)
private sun = light(direction: (0, 0, -1), color: 1, ambient: 0, shadow: 0)
private fn show(layers: list) => shot(1s, flatten([sun, layers]), camera)

private drawn =
    render_frame(join_layers([sun, tile(1), tile(2)]), camera, Backdrop(0, none))
_image = bind_picture_size(map((160, 108), per_pixel(drawn.picture.light)), (160, 108))

main = scene(shots: [
    show([for i in 0..40: tile(i)]),
    show([
        for i in 0..40: square(spot(i), shade_of(i), 1, i % 3 == 0 ? .dot : .square)
    ]),
    show([
        for i in 0..5: square(0, shade_of(8 * i), 0.5, i % 2 == 0 ? .dot : .square)
    ]),
    show([
        for i in 0..6: surface(
            box(
                size: (30, 30, 1),
                center: (i * 10 - 25, 0, -[3, 1, 4, 0, 5, 2][i] / 50 - 0.5),
            ),
            shade_of(7 * i),
            occlusion: false,
            gloss: 0,
            shadows: false,
        )
    ]),
    show([
        group(mesh(cube, 10, #ffffff), (0, 0, 1), scale: (0.4, 3, 0.01)),
        [for i in 0..5: group(square(0, shade_of(8 * i), 1, .square), opacity: 0.5)],
    ]),
    show([tile(19), pane()]),
    show([tile(19), group(group(pane(), opacity: 1 - shift / 1e9), opacity: 1 - shift / 1e9)]),
    show([
        slab(cube, 0, 0),
        slab(brick, 1, 0),
        slab(brick, 2, 1),
        slab(cube, 3, 1),
        slab(cube, 4, 2),
        slab(brick, 5, 2),
    ]),
])
