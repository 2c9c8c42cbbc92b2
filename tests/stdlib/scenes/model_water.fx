// Water among meshes, in a tank of 2 x 2 x 1 with cells of 0.125. Its pools share their kernels.

import std.geometry.mesh (Mesh)

param size = 1.0
param center = (0.0, -0.5, 0.0)
param extent = (2.0, 1.0, 1.0)
param place_at = (0.0, 0.0, 0.0)
param sway = 0.0
param sinking = 0.0
param tilt = 0.0
param spin = 0.0

fn pool_with(mesh: Mesh, const count: int) {
    let position = place_at + (sway * sin(6 * min(time, pi / 3)), -sinking * time, 0)
    let shape = place(solid(mesh, size), position, rotation: (tilt, 0, spin * time))
    return simulate(
        from: emitter(count, .box, center: center, size: extent, speed: 0),
        forces: [
            liquid(size: (2, 2, 1), cell: 0.125, gravity: (0, -9.81, 0)),
            obstacle(shape, strength: 0),
            drag(3, enabled: time > 1s),
        ],
        rate: 40,
    )
}

// The cube without its two triangles that face +Y.
cup = with(cube, triangles: map(10, fn(i) => cube.triangles[i < 4 ? i : i + 2]))

in_cup = pool_with(cup, 1000)
under_cup = pool_with(cup, 4096)
about_cube = pool_with(cube, 4096)

main = scene(shots: [shot(duration: 1s)])
