// The shadows of point splats, which go straight into the shadow map.

import std.render.material (Material)
import std.render.primitives (Footprint, OpaquePrimitives, Sample)
import std.render.region (pixel_index)
import std.render.shadow (disc_in_shadow_map)
import std.render.shadow_map (shadow_side)

// In the shadow map a splat is a square that reaches at most this many texels from its middle one.
// The number takes the place of the low bits of its inverse depth.
private longest_reach = 15

private fn dilate(word: function) {
    var nearest = 0
    for offset in range(-longest_reach, longest_reach + 1) {
        let other = word(offset)
        nearest = max(nearest, (other & longest_reach) >= abs(offset) ? other : 0)
    }
    return nearest
}

/// The shadows of many small balls, as squares of their discs' area. It costs one scatter, in which
/// each seeds its middle texel, and two passes over the shadow map, in which the seeds grow along
/// rows and columns.
fn splat_casters(
    count: int,
    ball: function, // fn(i): a Ball, which may depend on the shot's `view`
) -> OpaquePrimitives {
    let side = shadow_side + 2 * longest_reach
    let seeds = scatter(side * side, .max, count, fn(i) {
        let disc = disc_in_shadow_map(ball(i))
        let at = ivec2(floor(disc.center)) + longest_reach
        let reach = min(int(disc.radius * (sqrt(pi) / 2)), longest_reach)
        return record(
            at: disc.is_cast && all(at >= 0) && all(at < side) ? at.x + at.y * side : -1,
            value: floatBitsToInt(1 / disc.depth) & ~longest_reach | reach,
        )
    })
    let rows = map((shadow_side, side), fn(at) {
        return dilate(fn(offset) => seeds[at.x + at.y * side + longest_reach + offset])
    })
    let nearest = dilate(fn(offset) {
        return rows[pixel_index.x, pixel_index.y + longest_reach + offset]
    })
    return OpaquePrimitives(
        count,
        Footprint(),
        Material(),
        0,
        resolved: [Sample(intBitsToFloat(nearest), 0)],
    )
}
