// Colour ramps.

import std.core.math (clamp, mix)

/// A colour ramp: the colour at `by`, among `colors` that are spread evenly from 0 to 1.
/// It holds the first and the last outside that range.
///
/// Example: points(swarm, color: palette([#2040ff, #ffffff, #ff6020], by: particle.speed / 60))
fn palette(colors: [color], by: float) -> color {
    require(len(colors) > 0, "`palette` needs at least one colour")
    let place = by * (len(colors) - 1)
    var blend = colors[0]
    for i in 1..len(colors) {
        blend = mix(blend, colors[i], clamp(place - (i - 1)))
    }
    return blend
}
