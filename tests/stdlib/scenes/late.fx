// What follows a clock. `pace` takes the swimmers through a day in a step.

param pace = 1.0

waves = map(32, fn(i) => [
    oscillator(1.3, phase: i * 0.125),
    oscillator(1.25 + i / 1024 + 1 / 1_048_576, shape: .triangle),
])

two = simulate(
    emitter(2, .point, heading: (0, 1, 0), spread: 0, speed: 0),
    rate: 1,
    pace: pace,
)

fn swimmers(rate: float) {
    let bodies = instances(
        two,
        tetra,
        8,
        swim: 0.6,
        swim_rate: rate,
        lit: false,
        where: particle.id == 1,
    )
    return shot(2s, bodies, orbit(10, fov: 90deg))
}

fn card(transition: enum) {
    let slide = rect((keys(0s: 0, 1s ease_in: 400, 2s: 900), 0), 300)
    return shot(2s, clip(slide, loop: 2s, at: scene_time), transition: transition)
}

main = scene(shots: [
    swimmers(16),
    swimmers(15 + particle.id),
    swimmers(keys(0s: 0, 1s: 32)),
    card(.cut),
    card(.light_sweep),
    shot(86_396s),
    card(.cut),
    card(.light_sweep),
])
