#!/usr/bin/env bash
# Code grows with the kinds of thing in a film, and not with their number.
# shellcheck source=tests/tools/common.sh
source "$(dirname "$0")/../tools/common.sh"

# code MAIN COUNT: the number of kernels, and of the lines of C that they make
code() {
    printf '%s\n' "param count = $2" "_dust = simulate(emitter(50), turbulence())" \
        "main = scene(shots: $1)" >many.fx
    fxc many.fx --emit ir | sed -n '/^k0: dimensions/,$p' |
        awk '/^k[0-9]+: dimensions/ { kernels++ } END { print kernels, NR }'
}

# shares MAIN: forty take at most a kernel more than ten, and a twentieth more code
shares() {
    read -r few_kernels few_lines < <(code "$1" 10)
    read -r kernels lines < <(code "$1" 40)
    ((few_kernels > 0 && kernels <= few_kernels + 1 && lines * 20 <= few_lines * 21)) ||
        fail "$1: $few_kernels kernels of $few_lines lines became $kernels of $lines"
}

while read -r layer; do
    shares "shot(1s, [light(), [for i in 0..count: $layer]])"
done <<'LAYERS'
group(mesh(cube, 9 + i, color: (i / 40, 1, 1)), (i, 0, 0), rotation: (0, i * time, 0))
instances(_dust, fish, size: 2 + i)
points(_dust, size: 3 + i, lit: true, enabled: time > i)
points(_dust, size: 1 + i / 50, blend: .opaque, lit: true)
[points(_dust, size: 3 + i), vectors(_dust, width: 1 + i)]
group(mesh(cube, 9), (i, 0, 0), opacity: 0.5)
surface(sphere(8, (i * 20, 0, 0)))
group([mesh(cube, 9), points(_dust)], (i, 0, 0), opacity: 0.1 + i / 50)
[point_light((i, 50, 0)), mesh(ball, 1 + i)]
LAYERS

# Comparing each of these names with all the others would pass the limit on steps.
printf 'main = scene(shot(1s, [group([%s], name: "all")]))\n' \
    "$(printf 'mesh(cube, name: "m%d"), ' {1..1500})" >named.fx
fxc named.fx --check
printf 'main = scene([%s])\n' "$(printf 'shot(1s, viewpoint("v%d")), ' {1..200})" >viewpoints.fx
fxc viewpoints.fx --check
