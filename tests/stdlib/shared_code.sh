#!/usr/bin/env bash
# More emitters, forces or simulations of the kinds that a scene has add nothing to its kernels.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

# same_code FEW MANY NODES: with each as the param n
same_code() {
    printf 'param n = 1\n%s\nmain = scene(shot(1s))\n' "$3" >scene.fx
    fxc scene.fx -w -D "n=$1" --emit c >few
    fxc scene.fx -w -D "n=$2" --emit c >many
    cmp -s few many || fail "$2 have other kernels than $1 in $3: $(diff few many | head)"
    contains few kernel_1
}

same_code 12 90 'dots = simulate([for i in 1..n:
    emitter(i + 9, center: (i, 0, i * time), group: i, seed: i * i, lifetime: i)], home_pull())'
same_code 12 40 'heat = attribute(0.0)
dots = simulate(emitter(), [for i in 2..n: [
    attractor((i, 0, 0)), drag(i), obstacle(sphere(i)), boundary(box(9 * i), .wrap),
    update(heat, i, where: particle.age > i)]])'
same_code 3 7 'fn own(i) => simulate(
    emitter(50 * i, center: (i, 0, 0), group: i, seed: i, lifetime: i),
    [turbulence(i, seed: i), flock(radius: i), drag(i), boundary(sphere(9 * i))],
    rate: 10 * i, warmup: i)
counted = [for i in 2..n: own(i)]
written = [for i in [2, 4, 5] if i < n: own(i)]'

# Searches of like radii share a sort of the others.
cat >scene.fx <<'END'
fn count(radius) { var n = 0; for other in neighbors(radius, of: prey) { n += 1 }; return n }
prey = simulate(emitter())
hawks = simulate(emitter(), [force(count(17)), force(count(32)), force(count(2))])
main = scene(shot(1s))
END
fxc scene.fx -w --emit passes >graph
[[ $(grep -c 'shape=box label="build.sorted' graph) == 2 ]] ||
    fail "three searches in two octaves do not make two sorts"
