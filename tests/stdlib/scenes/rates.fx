// Emitters with a rate, for rates.c.

param flow = 100.0
param opens = 0.25
param closes = 1.25
param life = 0.0
param pace = 1.0

fn nozzle() => emitter(
    1000,
    .point,
    center: (600 * time, 0, 0),
    speed: 10,
    spread: 0,
    lifetime: life,
    lifetime_variance: 0,
    rate: flow,
    start: opens,
    stop: closes,
)

stream = simulate(nozzle(), pace: pace)
coarse = simulate(nozzle(), rate: 24)

mixed = simulate(
    [
        emitter(10, .point, speed: 0),
        emitter(1000, .point, speed: 0, group: 1, rate: 200 * max(time, 0)),
        emitter(
            1000,
            .point,
            speed: 0,
            group: 2,
            rate: 120,
            enabled: time < 0.5 || time >= 1,
        ),
        emitter(10, .point, speed: 0, group: 3, start: 0.505),
        emitter(
            10,
            .point,
            speed: 0,
            group: 4,
            lifetime: 0.3,
            lifetime_variance: 0,
            stop: 0.7,
        ),
        [for i in 0..12: emitter(50, .point, speed: 0, group: 5 + i, rate: i + 1)],
    ],
    warmup: 1s,
)

// Over two blocks of ranks, with a second emitter that starts within one.
crowd = simulate([
    for count in [40_000, 30_000]: emitter(
        count,
        .point,
        speed: 0,
        lifetime: 0.1,
        lifetime_variance: 0,
        rate: flow,
    )
])

main = scene(shot(1s))
