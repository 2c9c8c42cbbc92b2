// A block of liquid in a tank of 33 x 17 x 5 cells, each 1 across, with a corner at the origin.

param corner = (0.0, 0.0, 0.0)
param block = (33, 6, 5) // in cells
param across = 2 // particles along a cell
param on_faces = false // instead, one on each of a cell's lower faces, moving at random
param roundness = 1e9 // the radius of the column about Z that is kept
param spin = 0.0
param drift = (0.0, 0.0, 0.0)
param squeeze = 1.0 // scales the block
param gravity = 20.0
param rocking = 0.0
param affine = 1.0
param separation = 0.15
param jitter = 0.002
param pace = 1.0
param per_cell = 8.0
param chosen = 100_000 // the ids that are liquid
param has_ball = false
param ball_speed = 0.0
param roof = 1e9

most = 8_000
grains = ivec3(block) * (on_faces ? 1 : across)
nth = on_faces ? div(particle.id, 3) : particle.id
at = ivec3(nth % grains.x, div(nth, grains.x) % grains.y, div(nth, grains.x * grains.y))
axis = particle.id % 3
face = at + 0.5 - vec3(axis == 0, axis == 1, axis == 2) / 2
chance = (random(1, particle.id), random(2, particle.id), random(3, particle.id))
local = on_faces ? face : (at + 0.5 + 0.8 * (chance - 0.5)) / across
from_middle = local - block / 2
// Liquid that left a wall would be let go, and so keep its divergence.
tank = ivec3(33, 17, 5)
inward = vec3(ivec3(corner) + at >= tank - 2) - vec3(ivec3(corner) + at <= 1)
pressing = (2 * chance - 1) * (1 - abs(inward)) + chance * inward
velocity = on_faces ? pressing : drift + cross((0, 0, spin), from_middle)
largest = max(abs(velocity.x), max(abs(velocity.y), max(abs(velocity.z), 1e-9)))

water = simulate(
    from: emitter(
        count: most,
        shape: .point,
        center: corner + local * squeeze,
        heading: velocity / largest,
        speed: length(velocity / largest) * largest,
        spread: 0,
        enabled: at.z < grains.z && length(from_middle.xy) < roundness,
    ),
    forces: [
        liquid(
            center: (16.5, 8.5, 2.5),
            size: (33, 17, 5),
            cell: 1,
            gravity: (0, -gravity, 0),
            affine: affine,
            separation: separation,
            jitter: jitter,
            per_cell: per_cell,
            where: particle.id < chosen,
        ),
        force((rocking * sin(time), 0, 0)),
        obstacle(sphere(3.5, (18 + ball_speed * time, 2, 2.5)), strength: 0, enabled: has_ball),
        obstacle(plane((0, -1, 0), (0, roof, 0)), strength: 0),
    ],
    rate: 20,
    pace: pace,
)

main = scene(shots: [shot(duration: 1s)])
