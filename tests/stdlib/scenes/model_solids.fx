// Meshes as solids. Each kind of node here has one kernel, whatever its mesh.

import std.core.rows
import std.geometry.mesh (Mesh, flat_shaded_mesh, lod_counts, triangle_corners)
import std.geometry.shape (complement, shape_at)

param size = 3.0

// The six faces of a box, counter-clockwise from outside.
fn faces(low: vec3, high: vec3) {
    let corners = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ]
    let at = fn(k) => mix(low, high, vec3(ivec3(k, k >> 1, k >> 2) & 1))
    return [for face in corners: record(corners: [for k in face: at(k)])]
}

fn flipped(face) => record(corners: [for k in 0..4: face.corners[3 - k]])
fn made_of(parts) => flat_shaded_mesh([for face in flatten(parts): face.corners])

// Most of them are near the unit cube, at all scales.
fn about_cube(i: int) {
    let way = 2 * (random(i, 0), random(i, 1), random(i, 2)) - 1
    let on_cube = way / (2 * max(abs(way.x), max(abs(way.y), abs(way.z))))
    return i % 4 == 0 ? 0.6 * way :
        on_cube * (1 + (2 * random(i, 3) - 1) * exp2(-16 * random(i, 4)))
}

fn probe(mesh: Mesh, positions: array) {
    return map(len(positions), fn(i) {
        let here = shape_at(solid(mesh, size), positions[i] * size)
        return record(at: positions[i], distance: here.distance / size, normal: here.normal)
    })
}

cube_positions = map(2000, about_cube)
fn probe_cube(parts) => probe(made_of(parts), cube_positions)

whole = faces(-0.5, 0.5)
left = faces(-0.5, (0.1, 0.5, 0.5))
right = faces((0.1, -0.5, -0.5), 0.5)
fin = record(corners: [(0.5, 0.5, -0.5), (0.5, 0.5, 0.5), (0.9, 0.5, 0.5), (0.9, 0.5, -0.5)])

// All of these are the unit cube.
inside_out = probe_cube([for face in whole: flipped(face)])
scrambled = probe_cube([
    for k in 0..6: record(corners: [
        for corner in (k % 3 == 0 ? flipped(whole[k]) : whole[k]).corners: corner + 1.5e-7 * k
    ])
])
doubled = probe_cube([whole, flipped(whole[0]), whole[3]])
with_junctions = probe_cube([[for k in 0..6 if k != 3: whole[k]], left[3], right[3]])
stacked = probe_cube([left, right])
overlapping = probe_cube([left, [for face in faces((-0.2, -0.5, -0.5), 0.5): flipped(face)]])
with_core = probe_cube([whole, faces(-0.2, 0.3)])

hollow = probe_cube([whole, [for face in faces(-0.2, 0.2): flipped(face)]])
finned = probe_cube([whole, fin])
lidless = probe_cube([for k in 0..6 if k != 3: whole[k]])

fn triangles_of(mesh: Mesh) {
    return map(lod_counts(mesh)[0], fn(i) {
        let corners = triangle_corners(mesh, i)
        return record(a: corners[0], b: corners[1], c: corners[2])
    })
}

// From 30 times its size away, down to a hundred-thousandth.
fn probe_about(mesh: Mesh) {
    let triangles = triangles_of(mesh)
    return probe(mesh, rows.stored(map(500, fn(i) {
        let on = triangles[int(random(i, 0) * len(triangles))]
        let way = 2 * (random(i, 1), random(i, 2), random(i, 3)) - 1
        return mix(mix(on.a, on.b, random(i, 4)), on.c, random(i, 5)) +
            way * exp2(5 - 22 * random(i, 6))
    })))
}

trophy = model("../../../examples/assets/trophy.obj")
trophy_triangles = triangles_of(trophy)
about_trophy = probe_about(trophy)
fish_triangles = triangles_of(fish)
about_fish = probe_about(fish)

// A ribbon of slivers, far from the origin and not of size 1, that every kind of pass helps to make.
fn ribbon_mesh() {
    let keys = map(40, fn(i) => int(hash(i) >> 26))
    let steps = scan(map(40, fn(i) => keys[sort(keys)[i]] % 3))
    let bumps =
        scatter(40, .add, 90, fn(i) => record(at: keys[i >> 1] % 40, value: i & 3))
    let binned = bins(keys, 50)
    let start = record(
        heights: map(40, fn(i) => 0.1 * bumps[i]),
        stop: map(1, fn(i) => false),
    )
    let relaxed = repeat(9, start, fn(before) => record(
        heights: map(40, fn(i) => (before.heights[i - 1] + before.heights[i + 1]) / 2),
        stop: map(1, fn(i) => before.heights[0] < 0.05),
    ))
    let vertices = map(80, fn(i) {
        var wave = 0.0
        for k in range(0, i % 5) {
            wave += 0.02 * sin(k * binned.starts[i >> 1] + binned.order[k])
        }
        let across = 0.001 * (i >> 1) + 0.05 * steps[i >> 1]
        let position = (2 + across, relaxed.heights[i >> 1] + wave, 2.0 * (i & 1))
        return record(position: position, normal: vec3(0, 1, 0), color: vec3(1))
    })
    return Mesh(vertices, map(78, fn(i) => i + (0, 1, 2)))
}

ribbon = ribbon_mesh()
ribbon_triangles = triangles_of(ribbon)
about_ribbon = probe_about(ribbon)

// Particles in a ball that reflects them, with a mesh in it that turns about Y.
param start = (0.0, 0.0, 0.0)
param spread = (1.0, 1.0, 1.0)
param speed = 0.0
param gravity = 0.0
param spin = 0.0
param bounce = 0.0
param friction = 0.0
param reach = 100.0
param is_contained = false

fn swarm_at(mesh: Mesh) {
    let shape = place(solid(mesh, size), rotation: (0, spin * time, 0))
    return simulate(
        from: emitter(256, .box, center: start, size: spread, speed: speed),
        forces: [
            force((0, -gravity, 0)),
            obstacle(is_contained ? complement(shape) : shape, bounce: bounce, friction: friction),
            obstacle(complement(sphere(reach)), bounce: bounce, friction: friction),
        ],
        rate: 30,
    )
}

at_quad = swarm_at(quad)
at_trophy = swarm_at(trophy)
at_boxes = swarm_at(made_of([left, faces((-0.2, -0.5, -0.5), 0.5)]))

main = scene(shots: [shot(duration: 1s)])
