// A ball in the first second and a quad in the next, each beside one that is not drawn.

param rotation = (0.0, 0.0, 0.0)
param spin = 0.0
param scale = (1.0, 1.0, 1.0)
param forward = (0.0, 0.0, 1.0)
param up = (0.0, 1.0, 0.0)
param center = (0.0, 0.0, 0.0)
param mirror = 1.0
param sun = (0.0, 0.0, -1.0)

fn seen(body: Mesh) => shot(
    1s,
    camera: orbit(2),
    layers: [
        group(
            instances(
                [center, center],
                body,
                1,
                gloss: 0,
                rotation: rotation + (0, 0, spin * time),
                scale: particle.id == 1 ? scale : vec3(0),
                forward: forward,
                up: up,
            ),
            scale: (mirror, 1, 1),
        ),
        light(sun, 0.5, ambient: 0.1, shadow: 0),
    ],
)

tumbled = map(20_000, fn(i) => of(Particle(vec3(0), id: i, random: 0.5), tumble(time)))

main = scene(shots: [seen(ball), seen(quad)])
