// fxc -D forces.strength=3 -D forces_2.gain=forces.common -D shot.own_gain=4
import "modules/forces.fx" as forces
import "modules/../modules/forces.fx" (drift)
import "modules/other/forces.fx" (
    swirl, // not the one of `forces`
    size,
)
import "modules/shot.fx"
import "modules/sibling.fx"
import std.core.math
import std.core.math as as
import std.core.time
import std.layers.points

param speed = 300
std = 1
private own = 9
fn abs(x) => 4000
fn tension(spring: forces.Spring | none) -> float => forces.stiffness_of(spring)
fn hidden(forces) => forces.strength

called = (forces.swirl(), swirl(), forces.shared_help(), size())
values = (forces.common, forces.drift, drift(drift), std + own)
typed = tension(forces.Spring(8))
local = hidden(record(strength: 11))
passed = [for f in [forces.swirl]: f(2)][0]
library = (math.abs(-2), as.max(1, 3), abs(1))
modified = forces.swirl(times: 2)
clock = time * 2
is_layer = type_of(points(simulate(emitter(count: 1)))) == "Layer" ? 1 : 0

main = scene(shots: [shot(duration: 1s)])
