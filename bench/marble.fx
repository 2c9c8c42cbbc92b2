// A shader of noise: five octaves of value noise, warped twice by itself, through a cosine palette.

fn scramble(p: vec2) -> float {
    let q = fract(p * (0.3183, 0.3679) + (0.71, 0.113)) * 7
    return fract(q.x * q.y * (q.x + q.y))
}

fn value_noise(p: vec2) -> float {
    let cell = floor(p)
    let f = p - cell
    let u = f * f * (3 - 2 * f)
    let low = mix(scramble(cell), scramble(cell + (1, 0)), u.x)
    return mix(low, mix(scramble(cell + (0, 1)), scramble(cell + 1), u.x), u.y)
}

fn octaves(start: vec2) -> float {
    var p = start
    var total = 0.0
    var weight = 0.5
    for i in 0..5 {
        total += weight * value_noise(p)
        p = mat2(1.6, 1.2, -1.2, 1.6) * p
        weight *= 0.5
    }
    return total
}

p = pixel.centered * 2
q = (octaves(p + time * 0.2), octaves(p + (5.2, 1.3)))
r = (octaves(p + 4 * q + (1.7, 9.2)), octaves(p + 4 * q + (8.3, 2.8)))
f = octaves(p + 4 * r)

main = scene(shot(1s, shader((0.5 + 0.5 * cos(6 * f + 3 * r.x + (0, 0.6, 1.2))) * f * 1.5)))
