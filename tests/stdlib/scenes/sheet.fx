// In a frame 108 high, a unit of the plane Z = 0 is a pixel, and so is `px` of screen size.

px = 10

fn sheet(layers: [Layer]) {
    return scene(
        shots: [shot(duration: 10s, camera: orbit(distance: 54, fov: 90deg), layers: layers)],
    )
}

// Particles 0 and 1, each with one velocity for ever.
fn pair(first: vec3, second: vec3, velocity: vec3) {
    let center = particle.id == 0 ? first : second
    let speed = length(velocity)
    return simulate(emitter(2, .point, center, heading: velocity, speed: speed, spread: 0), rate: 4)
}
