// A ball in a group, balls as bodies, and a smooth and a faceted body that swim.

param scale = (1.0, 1.0, 1.0)
param size = 1.0
param distance = 1.6
param swim = 0.6

krill_vertices = krill.vertices
fish_vertices = fish.vertices
ball_vertices = ball.vertices
krill_triangles = krill.triangles
fish_triangles = fish.triangles

fn swimmers(count: int) {
    let center = (100 * particle.id, 0, 0)
    return simulate(
        emitter(count, .point, center, heading: (1, 0, 0.3), spread: 0, speed: 0),
    )
}

fn seen(layer: Layer) => shot(1s, layer, orbit(distance))

main = scene(shots: [
    seen(group(mesh(ball, size, lit: false), scale: scale)),
    seen(group(instances(swimmers(2), ball, size, lit: false), scale: scale)),
    seen(instances(
        swimmers(1),
        with(ball, sway: (1, 0, 0)),
        1,
        swim: swim,
        lit: false,
    )),
    seen(instances(swimmers(1), tetra, 1, swim: swim, lit: false)),
])
