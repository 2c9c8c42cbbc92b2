// A size that is a param goes through tiles, and a plain number does not.
param size = 2.0
param show = 0

// A unit of the plane Z = 0 is a screen pixel.
camera = orbit(distance: 540, fov: 90deg)
cloud = simulate(emitter(6000, .sphere, size: 20, speed: 0), rate: 1)
lone = simulate(emitter(1, .point, (0.3, 0.2, 0), speed: 0), rate: 1)
tint = (0.5 + particle.position.x / 40, 0.5 + particle.position.z / 40, 0.5)

fn dust(width: float, is_shown: bool) {
    return points(
        cloud, width, color: tint, blend: .opaque, children: 4, spread: 3, enabled: is_shown,
    )
}

main = scene(shots: [
    shot(duration: 1s, camera: camera, layers: [
        dust(2, show == 0),
        dust(size, show == 1),
        points(lone, 20, .world, color: #0000ff, blend: .opaque, enabled: show < 2),
        points(lone, 1.9, blend: .opaque, enabled: show == 2),
        points(cloud, 2, blend: .opaque, children: 16, spread: 300, enabled: show == 3),
    ]),
    shot(duration: 1s, camera: orbit(distance: 200, elevation: 30deg), layers: [
        room(),
        light((0, -1, 0), color: #ffffff, ambient: 0.1, shadow: 1),
        points(cloud, 2, blend: .opaque, lit: true, children: 16, enabled: show == 0),
        points(cloud, size, blend: .opaque, lit: true, children: 16, enabled: show == 1),
    ]),
])
