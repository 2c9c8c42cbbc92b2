// Two shoals of sparks circle each other, and their wakes curl away like ink in water.
//
// The wakes are feedback: each step is the last, moved and faded, with the sparks drawn on it.

/// How many sparks are in each shoal.
param count = 220 in 1..100_000

/// The wakes' pixels across the frame.
param cells = 1920 in 64..3840

/// How long they have swum before the film starts.
param preroll = 6s in 0s..60s

// Each spark chases a place on a ring, and the shoals keep to opposite sides of it.
turn = time * 0.85 + particle.group * pi - 1.1 * particle.random
tilt = 18 * sin(time * 0.7)
lure = (95 * cos(turn), 38 * sin(turn) + tilt * cos(turn), 25 * cos(turn + time / 2))

sparks = simulate(
    from: [for group in 0..2: emitter(count, size: 30, group: group, seed: group)],
    forces: [
        flock(cohesion: 0, separation: 160, separation_radius: 10),
        attractor(lure, strength: 130, falloff: .none),
        curl_flow(strength: 70, frequency: 0.016),
        cruise(56, strength: 3),
    ],
    warmup: preroll,
)

// A few are much brighter than the rest, and each of those draws a thread of its own.
glow = 0.06 + 1.5 * pow(random(1, particle.id), 14)
tint = particle.group == 0 ? (2.6, 1.1, 0.25) : (0.2, 1.7, 1.7)

// The water swirls along the contours of a noise, and spreads slowly outward. That is smooth, so a
// small image holds it, in screen pixels a step.
fn eddies(scale: float, pace: float) => noise(vec3(pixel.centered * scale, time * pace))
stream = eddies(1.7, pace: 0.2) + 0.2 * eddies(6, pace: 0.4)
swirl = (dFdy(stream), -dFdx(stream)) * (190 / pixel.width)
current = render(shader(vec3(swirl + (pixel.uv - 0.5) * 1.6, 0)), size: (256, 144))

// What a step makes of red, green and blue. Gold cools through rose, and cyan through azure.
cooling = mat3((0.979, 0, 0.0018), (0, 0.968, 0.004), (0.0008, 0, 0.986))

fn stir(before: Image) {
    let upstream = pixel.uv - sample(current, pixel.uv).rg / frame_size
    return [
        shader(cooling * sample(before, upstream).rgb),
        vectors(sparks, -2s / 60, width: 2, fade: 1, color: tint * glow, blend: .add),
    ]
}

wakes = feedback((cells, div(cells * 9, 16)), stir)
heads = points(sparks, 3 + 5 * glow, softness: 0.6, color: 1 + 2 * tint, blend: .add)

main = scene(shot(15s, [picture(wakes), heads], post: bloom(0.5, 0.6)), tonemap: .aces)
