// Depth layers, such as ray-marched surfaces, joined one at a time through one buffer.

import std.core.rows (stored)
import std.render.aov (stored_aov)
import std.render.primitives (DepthLayer, nearest_of)
import std.render.region (per_pixel, pixel_index, region_size)

private fn store_layer(layer: DepthLayer) {
    let kept = with(layer, aov: stored_aov(layer.aov))
    return stored(map(region_size, per_pixel(kept)))[pixel_index]
}

// A pixel has one colour, which is the mean of its samples'.
private fn nearer_layer(old: DepthLayer, new: DepthLayer) {
    let nearest = max(old.inverse_depth, new.inverse_depth)
    let taken = dot(vec4(new.inverse_depth > old.inverse_depth), 1)
    let share = taken / max(dot(vec4(nearest > 0), 1), 1)
    let is_in_front = nearest_of(new.inverse_depth) > nearest_of(old.inverse_depth)
    let color = old.color * (1 - share) + new.color * share
    return DepthLayer(nearest, color, is_in_front ? new.aov : old.aov)
}

/// One or more depth layers as one, in which the earlier wins a tie. Each of several costs a pass
/// over the region, and only two pictures are held at once.
fn join_depth_layers(layers: [DepthLayer]) -> DepthLayer {
    if len(layers) == 1 {
        return layers[0]
    }
    var joined = store_layer(layers[0])
    for k in 1..len(layers) {
        joined = store_layer(nearer_layer(joined, layers[k]))
    }
    return joined
}
