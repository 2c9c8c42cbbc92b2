// Layers drawn to an image: once, or step after step with the image before.

import std.core.image (image_of)
import std.core.time (is_read_by_simulation, sees_warmups, track_clock)
import std.render.camera (Camera)
import std.render.flat_stack (draw_flats)
import std.render.frame (Backdrop, render_frame)
import std.render.layer (Layer, drawn_parts, join_layers)
import std.render.offscreen (is_offscreen, offscreen_height)
import std.render.post (reads_frame)
import std.render.region (bind_picture_size, per_pixel, pixel_index, region_size)
import std.render.view (frame_size, resolution, screen_size)
import std.layers.source (selection_bindings)
import std.film.camera (orbit)

/// The size in pixels of a `render` that is given none: that of the frame being drawn. `simulate`
/// knows no frame, so there it is 1920 by 1080.
default_size = is_read_by_simulation ? ivec2(1920, 1080) : resolution

// An array of premultiplied light.
private fn draw_offscreen(layers: [Layer], camera: Camera, size: ivec2) {
    require(
        !reads_frame(layers),
        "an effect's `frame` cannot be drawn into an image",
        help: "draw the shot's layers with `render` or `feedback`, and show that with `picture`",
    )
    let joined = join_layers(layers)
    let all = selection_bindings(joined)
    let layer = bind(drawn_parts(joined), all.signals, all.values)
    let frame = render_frame(layer, camera, Backdrop(0, none))
    let light = draw_flats(frame.over, frame.picture.light, pixel_index)
    let pixels = map(region_size, per_pixel(light))
    let apart = bind(
        pixels,
        [is_offscreen, offscreen_height, frame_size],
        [true, resolution.y, screen_size(resolution)],
    )
    return bind_picture_size(apart, size)
}

/// Draws some layers to an Image, over nothing. It holds linear light, with no post effect or look.
///
/// To its layers it is a frame, and so 1080 screen pixels high whatever its `size`. It costs their
/// passes, and 16 bytes a pixel.
///
/// Example: picture(render(points(swarm), camera: orbit(elevation: 80deg)), size: (480, 0))
fn render(
    layers: [Layer],
    camera: Camera = orbit(), // what it sees them through
    size: ivec2 = default_size in 1..16_384, // in pixels; the frame's, or 1080p in `simulate`
) -> Image {
    let blank = map(size, fn(at) => 0) // refuses a size that varies, in a scene's own terms
    return image_of(draw_offscreen(layers, camera, extent(blank)), premultiplied: true)
}

/// An Image that is drawn again at each step from the one before, for trails, smears and automata.
///
/// It is clear at step 0, and at each later step it is the layers `next(before)`, drawn as `render`
/// does with `time` at that step and `dt` as 1 / `rate`. It is a simulation, so it seeks, bakes and
/// verifies. It keeps four floats a pixel, which may be negative or over 1.
///
/// Example: feedback((640, 360), fn(before) => [picture(before, opacity: 0.9), points(swarm)])
fn feedback(
    const size: ivec2 in 1..8192, // in pixels
    next: function, // fn(before: Image) => a layer, or a list of them
    const rate: float = 60 in 0.001..1_000_000, // steps a second
    camera: Camera = orbit(), // what it sees the layers through
    const warmup: float = 0s in 0..3600s, // the seconds that are drawn before time 0
) -> Image {
    let origin = int(round(warmup * rate))
    let draw_step = fn(before, step) {
        let layers = flatten([next(image_of(before, premultiplied: true))])
        for layer in layers {
            require(
                type_of(layer) == "Layer",
                "`next` must give layers, but this gives a value of type ",
                type_of(layer),
                help: "draw a colour with `shader(...)`, and an Image with `picture(...)`",
            )
        }
        let moment = (step - origin) / rate
        let pixels = draw_offscreen(layers, camera, size)
        return bind(
            pixels,
            [time, track_clock, dt, sees_warmups],
            [moment, moment, 1 / rate, true],
        )
    }
    let drawn = state(map(size, fn(at) => vec4(0)), draw_step, rate, origin)
    // A time that is a step's, but for rounding, is that step.
    let step = int(clamp(time * rate + origin + 1e-6, 0, 1e9))
    return image_of(at_step(drawn, step).now, premultiplied: true)
}
