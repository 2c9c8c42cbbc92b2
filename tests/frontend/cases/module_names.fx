import "modules/forces.fx" as forces
import "modules/other/forces.fx" as other
import "modules/sibling.fx"
import "modules/needy.fx" as needy
import "modules/shared.fx" (helper, comon, absent)
import std.sim.particle

param speed = 1
a = forces.helper() + forces.gain + own + gain
b = swirl() + forces.swril() + forces.nothing + forces.size()
c = forces + forces() + forces.main
d = helper() + comon + absent()
e = sibling.sibling() + std.core.math.abs(1)
fn f(x: forces.Sprung, y: Spring, z: other, w: none_such.Spring, v: forces.swirl) => 1
g = forces.stiffness_of(other.Spring())
h = abs(1, times: 2)
fn i() => particle.age
fn j() {
    var drift = 1
    forces.drift = 2
    return drift
}
k = forcse.drift

main = scene(shots: [shot(duration: 1s)])
