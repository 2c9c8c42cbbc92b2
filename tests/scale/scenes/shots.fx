// A film whose shots each have a simulation of their own, and no two arrays of one length. The
// first shot's simulation goes on in the fourth.

param count = 50

fn dust(i: int) => simulate(emitter(400 + (i * 7) % 50, seed: i + 1), wind(), rate: 10)

first = dust(0)

// A constant, which only the second shot reads.
ramp = scan(map(8, fn(i) => i))

fn view(i: int) {
    let red = i == 1 ? ramp[particle.id % 8] / 10 : 2
    let sparks = points(
        i == 0 || i == 3 ? first : dust(i),
        size: 40 + i,
        color: (red, 1, 0.5),
    )
    return shot(
        1s,
        [
            clip(sparks, at: i == 3 ? scene_time : time),
            rect((10 * i, 100), (300, 200), opacity: 0.5),
        ],
        orbit(azimuth: i),
        transition: .crossfade,
        transition_time: 0.3s,
    )
}

main = scene(size: (160, 90), fps: 4, bloom: 0.5, shots: [for i in 0..count: view(i)])
