// Drawing places from an image by its density, on the device.
//
// Blocks of texels lie end to end along a Hilbert curve, each as long as its weight. So numbers
// that are spread evenly along it give places that are spread evenly over the image. The compiler
// does the same for a file: see compiler/assets/image/emission_table.c.

import std.core.image (Image, largest_size, texture_of)
import std.core.list (binary_search)
import std.core.math (all, clamp, div, max, min)
import std.core.reduce (reduce)
import std.core.sample (straight_color)
import std.core.srgb (luminance)
import std.core.texture (Texture, fetch_texel_clamped)

// A block is 2^block_bits texels a side. The curve fills squares of 2^square_bits blocks a side,
// in rows, so that little of it lies outside an image of any shape.
private block_bits = 2
private square_bits = 4

private full_weight = 65_535

// The cell at a distance along the Hilbert curve through a square of 2^bits cells a side.
private fn hilbert_cell(distance: int, const bits: int) {
    var at = ivec2(0)
    for level in 0..bits {
        let right = (distance >> (2 * level + 1)) & 1
        let down = ((distance >> (2 * level)) ^ right) & 1
        at = down == 1 ? at : right == 1 ? (1 << level) - 1 - at.yx : at.yx
        at += ivec2(right, down) << level
    }
    return at
}

private fn block_at(distance: int, squares_across: int) {
    let square = distance >> (2 * square_bits)
    let corner = ivec2(square % squares_across, div(square, squares_across)) << square_bits
    return corner + hilbert_cell(distance, square_bits)
}

// A texel's opacity and its luminance, each from 0 to `full_weight`. Outside the image both are 0.
private fn texel_weights(texture: Texture, at: ivec2) {
    let light = fetch_texel_clamped(texture, at)
    let shares = (straight_color(light).a, luminance(light.rgb))
    return all(at < texture.size) ? ivec2(clamp(shares) * full_weight + 0.5) : ivec2(0)
}

private fn block_weights(texture: Texture, block: ivec2) {
    var total = ivec2(0)
    for k in range(0, 1 << (2 * block_bits)) {
        let within = ivec2(k & ((1 << block_bits) - 1), k >> block_bits)
        total += texel_weights(texture, (block << block_bits) + within)
    }
    let inside = clamp(texture.size - (block << block_bits), 0, 1 << block_bits)
    return record(total: total, is_opaque: total.x == full_weight * inside.x * inside.y)
}

/// How an image's weight is spread over its texels: by their opacity, or by their luminance up to 1
/// if all are opaque. `density_of` makes one.
record Density(
    texture: Texture,
    blocks: array, // [x, y]: the sums of both weights over a block
    is_opaque: bool,
    starts: array, // where each block begins along the curve, and then the curve's length
    squares_across: int,
)

/// The Density of an Image. It costs one pass that reads each texel, and then a reduction, a pass
/// and a scan over a sixteenth as many elements.
fn density_of(image: Image) -> Density {
    let texture = texture_of(image)
    let size = (largest_size(image) + (1 << block_bits) - 1) >> block_bits
    let blocks = map(size, fn(at) => block_weights(texture, at))
    let sums = fn(i) => vec3(vec2(blocks[i].total), float(!blocks[i].is_opaque))
    let whole = reduce(len(blocks), sums, vec3(0), fn(a, b) => a + b)[0]
    let is_opaque = whole.z == 0
    let scale = (1 << 30) / max(is_opaque ? whole.y : whole.x, 1)
    let squares = (size + (1 << square_bits) - 1) >> square_bits
    let lengths = map((1 << (2 * square_bits), squares.x * squares.y), fn(along) {
        let at = block_at(along.x + (along.y << (2 * square_bits)), squares.x)
        let total = blocks[at].total
        return all(at < size) ? int((is_opaque ? total.y : total.x) * scale + 0.5) : 0
    })
    return Density(texture, blocks.total, is_opaque, scan(lengths), squares.x)
}

/// Whether any of an image has weight.
fn has_weight(density: Density) -> bool => density.starts[len(density.starts) - 1] > 0

/// The texel that lies a share of the way through an image's weight, from 0 up to 1.
/// It costs a binary search of the blocks, and a read of up to 16 texels.
fn texel_at_share(density: Density, share: float) -> ivec2 {
    let starts = density.starts
    let length = starts[len(starts) - 1]
    let distance = min(int(share * length), length - 1)
    let found = binary_search(starts, distance, len(starts))
    let block = block_at(found, density.squares_across)
    let chosen = fn(weights) => density.is_opaque ? weights.y : weights.x
    let total = chosen(density.blocks[block])
    let part = (distance - starts[found]) / max(starts[found + 1] - starts[found], 1)
    var left = min(int(part * total), total - 1)
    var at = ivec2(0)
    for k in range(0, 1 << (2 * block_bits)) {
        at = (block << block_bits) + hilbert_cell(k, block_bits)
        left -= chosen(texel_weights(density.texture, at))
        if left < 0 {
            break
        }
    }
    return at
}
