// A shader of sines: a plane folded by six waves, with glowing rings.

fn plasma(start: vec2) -> vec3 {
    var p = start
    var light = vec3(0)
    for i in 1..7 {
        p += sin(p.yx * i * 1.5 + time + i) * (0.5 / i)
        let d = length(p)
        light += (0.5 + 0.5 * cos(d * 2 + (0, 2, 4) + i)) * (0.02 / (abs(sin(d * 5)) + 0.05))
    }
    return light * exp(-0.3 * dot(start, start))
}

main = scene(shot(1s, shader(plasma(pixel.centered))))
