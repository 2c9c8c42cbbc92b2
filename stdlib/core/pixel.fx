// The pixel that a shader or an effect is colouring, and derivatives across the screen.

import std.core.math (abs, max)

// Whether a value depends on a `var` that a loop about it has changed in earlier iterations.
private fn is_loop_carried(value)

/// Where a pixel is in what is being coloured: a shader's rectangle, or an effect's frame.
record Fragment(
    uv: vec2 = 0, // from (0, 0) at the top left corner to (1, 1) at the bottom right
    position: vec2 = 0, // in screen pixels, right and down from the top left corner
    centered: vec2 = 0, // from the middle, with Y up; -1 and 1 are the bottom and top edges
    width: float = 0, // of the pixel itself, in screen pixels: 1 at 1080p, and 0.5 at 4K
    index: ivec2 = 0, // its column and row in the whole picture that is being drawn, for `texel`
)

/// The centre of the pixel that a `shader` or an `effect` is colouring.
/// It has `.uv`, `.position`, `.centered`, `.width` and `.index`: see `fxc --ops Fragment`.
///
/// Example: shader(color(pixel.uv, 0.5 + 0.5 * sin(time)))
pixel = signal(Fragment(), hint: "`pixel` has a value in a `shader` and in an `effect`")

// What `pixel.uv`, `.position` and `.centered` gain toward the next pixel right, and the next down.
private pixel_steps =
    signal([Fragment(), Fragment()], .time, "a derivative has a value in a `shader` or an `effect`")

/// How a rectangle lies among a picture's pixels.
record PixelGrid(
    size: vec2, // of the rectangle, in screen pixels
    across: vec2, // what `pixel.uv` gains from one pixel to the next on its right
    down: vec2, // and to the next below
    corner: vec2 = 0, // `pixel.uv` at the picture's top left corner
    width: float = 1, // as `pixel.width`
)

/// The `pixel.uv` of a pixel of a picture, counted from its top left.
fn grid_uv(grid: PixelGrid, at: ivec2) -> vec2 {
    return grid.across * (at.x + 0.5) + (grid.down * (at.y + 0.5) + grid.corner)
}

/// `subject` with `pixel` bound to a pixel of a picture, counted from its top left.
fn bind_fragment(subject, grid: PixelGrid, at: ivec2) {
    let span = vec2(2 * grid.size.x / max(grid.size.y, 1e-30), -2)
    let uv = grid_uv(grid, at)
    let own = Fragment(uv, uv * grid.size, (uv - 0.5) * span, grid.width, at)
    let steps = [for by in [grid.across, grid.down]: Fragment(by, by * grid.size, by * span)]
    return bind(subject, [pixel, pixel_steps], [own, steps])
}

/// Whether `dFdx` and `dFdy` can be taken of a value.
fn is_differentiable(value: number) -> bool => !is_loop_carried(value)

private fn difference(value: number, axis: int) {
    require(
        is_differentiable(value),
        "a derivative cannot be taken of what the loop about it changes",
        help: "take it before or after the loop, or work the width out from `pixel.width`",
    )
    let by = pixel_steps[axis]
    let next = Fragment(
        pixel.uv + by.uv,
        pixel.position + by.position,
        pixel.centered + by.centered,
        pixel.width,
        pixel.index + (1 - axis, axis),
    )
    return bind(value, pixel, next) - value
}

/// How much an expression of `pixel` grows from this pixel to the next on its right.
/// It works the expression out again there, so it is right in any branch and at any edge.
///
/// Example: shader(color(abs(dFdx(noise(pixel.position / 50))) * 20))
fn dFdx(value: number) => difference(value, 0)

/// How much an expression of `pixel` grows from this pixel to the next below it. See `dFdx`.
///
/// Example: shader(color(abs(dFdy(noise(pixel.position / 50))) * 20))
fn dFdy(value: number) => difference(value, 1)

/// abs(dFdx(value)) + abs(dFdy(value)): how much a value changes across a pixel, to smooth edges
/// by.
///
/// Example: r = length(pixel.centered); disc = shader(color(clamp((0.5 - r) / fwidth(r))))
fn fwidth(value: number) => abs(dFdx(value)) + abs(dFdy(value))
