// A shader that marches rays: a ball that melts into a ring, over a chequered floor in fog.

fn smooth_min(a: float, b: float, k: float) -> float {
    let h = clamp(0.5 + 0.5 * (b - a) / k, 0, 1)
    return mix(b, a, h) - k * h * (1 - h)
}

fn gap(p: vec3) -> float {
    let ball = length(p - (sin(time) * 1.2, 1, 0)) - 0.7
    let ring = length((length(p.xz) - 1.3, p.y - 0.5)) - 0.25
    return min(smooth_min(ball, ring, 0.5), p.y)
}

fn shade(eye: vec3, way: vec3) -> vec3 {
    var t = 0.0
    for i in 0..80 {
        let d = gap(eye + way * t)
        if d < 0.001 * t || t > 30 {
            break
        }
        t += d
    }
    let sky = (0.5, 0.7, 0.9) - way.y * 0.5
    if t > 30 {
        return sky
    }
    let p = eye + way * t
    let e = (0.001, -0.001)
    let normal = normalize(
        e.xyy * gap(p + e.xyy) + e.yyx * gap(p + e.yyx) + e.yxy * gap(p + e.yxy) +
            e.xxx * gap(p + e.xxx),
    )
    let sun = (0.6, 0.64, 0.48)
    var lit = 1.0
    var s = 0.05
    for i in 0..32 {
        let d = gap(p + sun * s)
        lit = min(lit, 8 * d / s)
        s += clamp(d, 0.03, 0.5)
        if lit < 0.001 || s > 6 {
            break
        }
    }
    let albedo = p.y < 0.05 ? vec3(0.2 + 0.2 * mod(floor(p.x) + floor(p.z), 2)) : (0.8, 0.3, 0.1)
    let diffuse = max(dot(normal, sun), 0) * max(lit, 0)
    let gloss = pow(max(dot(normal, normalize(sun - way)), 0), 30.5) * diffuse
    let light = albedo * (diffuse + 0.15 + 0.1 * normal.y) + gloss
    return mix(sky, light, exp(-0.004 * t * t))
}

main = scene(shot(
    1s,
    shader(shade((0, 2, 4), normalize(vec3(pixel.centered - (0, 0.6), -2)))),
))
