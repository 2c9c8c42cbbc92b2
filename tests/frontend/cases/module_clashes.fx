import "modules/forces.fx"
import "modules/other/forces.fx" (swirl, size)
import "modules/forces.fx" (swirl)
import "modules/other/forces.fx" (Spring, size)
import "modules/forces.fx" as twice
import "modules/shared.fx" as twice
import "modules/shared.fx" as node
import "modules/shared.fx" (common)
import std.core.math as common

record Spring(x = 1)
node = 1
private drift = 1
a = swirl(1, 2, 3) + twice.anything + node.common + common.abs(1)

main = scene(shots: [shot(duration: 1s)])
