// Peacock silk with gold threads, in a slow breeze. It is one shader, with no geometry.

/// The colour of the cloth.
param dye = #085878

// The cloth at a place: its height, and where that is on the weave, which the folds draw together.
fn drape(p: vec2) {
    var flat = rotation2d(-24deg) * p
    flat.y += 0.3 * sin(flat.x * 1.3 - time * 0.35)
    var bent = flat
    var height = 0.0
    for i in 0..3 {
        let scale = pow(1.7, i)
        let breeze = vec3(bent * (0.36, 0.55) * scale - (time * 0.08, 0), time * 0.07)
        bent.y += 0.5 / scale * noise(breeze, seed: i + 3)
        let wave = sin(bent.y * 3.4 * scale + i * 2 + time * 0.25)
        height += sqrt(wave * wave + 0.12) * 0.27 / pow(scale, 1.6)
    }
    let weave = mix(flat, bent, 0.65) + (0, 0.12 * flat.x - 0.25 * height)
    return record(height: height, weave: weave)
}

p = pixel.centered
cloth = drape(p)
normal = normalize((-dFdx(cloth.height), dFdy(cloth.height), dFdx(p.x)))

lamp = normalize((-0.55, 0.8, 0.5) - vec3(p * 0.1, 0))
window = normalize((0.6, -0.8, -0.1))

// A soft shadow, from how well the way to the lamp clears the folds.
fn lamplight() {
    var clear = 1.0
    for i in 1..5 {
        let far = 0.02 * i * i
        clear = min(clear, (cloth.height - drape(p + lamp.xy * far).height) / far + lamp.z)
    }
    return smoothstep(-0.5, 0.5, clear)
}

// Each pixel gets the share of it that the stripes cover, so they stay smooth however thin.
fn stripes(at: float, width: float) {
    let span = 1.5 * fwidth(at) + 0.001
    let covered = fn(x) => floor(x) * width + min(fract(x), width)
    return (covered(at + span / 2) - covered(at - span / 2)) / span
}

across = cloth.weave.y
gold = stripes(across * 48, 0.3) * stripes(across * 2 + 0.015, 4 / 24)

// The fibres fade out where they would be finer than a pixel.
fibre = 1 + noise(cloth.weave * (12, 300)) * 0.35 * smoothstep(1, 0.5, fwidth(across * 300))

fn sheen(toward: vec3, tightness: float) =>
    pow(max(dot(normal, normalize(toward + (0, 0, 1))), 0), tightness) * fibre

base = mix(dye, #d09848, gold).rgb
direct = base * (0.3 * max(dot(normal, lamp), 0) + 1.2 * sheen(lamp, 18)) +
    mix(#88e0d0.rgb, #ffc060.rgb * 2, gold) * sheen(lamp, 110)
fill = base * 0.1 + mix(#283c90, #d8a050, gold).rgb * sheen(window, 12) * 0.4
lit = direct * lamplight() + fill * smoothstep(0.1, 0.45, cloth.height)

main = scene(shot(15s, shader(lit)), tonemap: .aces, vignette: 0.6)
