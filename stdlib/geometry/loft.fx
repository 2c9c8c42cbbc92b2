// Builds meshes from tapering tubes and from flat faces.

import std.core.list (binary_search, prefix_sums)
import std.geometry.mesh (Mesh, face_normal)

/// A tube along a curve from `from` toward `via` to `to`. Its half `width` lies along `across` and
/// its half `height` at right angles, and each is given at the start, middle and end. The ends
/// close over a part of its length that shrinks as `blunt` grows. `bands` are ridges, like a
/// shell's.
record Loft(
    from: vec3,
    to: vec3,
    width: vec3,
    height: vec3 = width,
    via: vec3 = (from + to) / 2,
    across: vec3 = (1, 0, 0),
    color: vec3 = 1,
    tip: vec3 = color,
    belly: vec3 = 1, // multiplies the colour underneath
    blunt: float = 1,
    bands: float = 0,
    rings: int = 4,
    sides: int = 4,
)

fn mirror_loft(loft: Loft) {
    let flip = (-1, 1, 1)
    let image = with(
        loft,
        from: loft.from * flip,
        to: loft.to * flip,
        via: loft.via * flip,
        across: loft.across * -flip,
    )
    return [loft, image]
}

private fn quadratic_through(values: vec3, t: float) {
    return values.x * (1 - t) * (1 - 2 * t) + values.y * 4 * t * (1 - t) +
        values.z * t * (2 * t - 1)
}

private fn band_phase(loft, t: float) => loft.bands > 0 ? fract(t * loft.bands) : 0.5

// Rings crowd toward the ends, where a tube turns fastest. A ball's are at even angles.
private fn along_loft(loft, u: float) {
    return mix(u, 0.5 - 0.5 * cos(pi * u), max(1 / loft.blunt, 0.6))
}

// Half the derivative of the curve.
private fn loft_heading(loft, t: float) => mix(loft.via - loft.from, loft.to - loft.via, t)

// The two half axes of the tube's section, before its ends close and its bands rise.
private fn loft_section(loft, t: float) {
    let tangent = normalize(loft_heading(loft, t))
    let side = normalize(loft.across - tangent * dot(tangent, loft.across))
    return [
        side * quadratic_through(loft.width, t),
        cross(tangent, side) * quadratic_through(loft.height, t),
    ]
}

// How much a band grows from its start to its end.
private band_rise = 0.14

private fn loft_vertex(loft, index: int) {
    let ring = div(index, loft.sides)
    let t = ring == loft.rings ? 1 : along_loft(loft, ring / loft.rings)
    let angle = 2 * pi * (index - ring * loft.sides) / loft.sides
    let around = (cos(angle), sin(angle))
    let on_section = fn(axes, at) => axes[0] * at.x + axes[1] * at.y
    let section = loft_section(loft, t)
    let spoke = on_section(section, around)
    let spoke_at = fn(other) => on_section(loft_section(loft, other), around)
    let spoke_rate = (spoke_at(t + 0.005) - spoke_at(t - 0.005)) * 100
    let opening = 4 * t * (1 - t) * loft.blunt
    let swell = sqrt(clamp(opening))
    let ridge = 1 + band_rise * (band_phase(loft, t) - 0.5)
    // The surface's derivatives, scaled so that neither is infinite or zero at a tip.
    let lengthwise = 2 * loft_heading(loft, t) * swell +
        (spoke_rate * ridge + spoke * (band_rise * loft.bands)) * (swell * swell) +
        spoke * (opening < 1 ? ridge * 2 * (1 - 2 * t) * loft.blunt : 0)
    let sideways = on_section(section, (-around.y, around.x))
    let normal = normalize(cross(normalize(sideways), lengthwise))
    let center = mix(mix(loft.from, loft.via, t), mix(loft.via, loft.to, t), t)
    let shade = 1 - 0.9 * max(0.45 - band_phase(loft, t), 0)
    let belly = mix(vec3(1), loft.belly, smoothstep(0.45, -0.45, normal.y))
    let color = mix(loft.color, loft.tip, t) * belly * shade
    return record(position: center + spoke * (swell * ridge), normal: normal, color: color)
}

// Two triangles for each side of each inner ring: one back to the ring before, one on to the next.
private fn loft_triangle(loft, index: int) {
    let ring = div(index >> 1, loft.sides) + 1
    let side = (index >> 1) % loft.sides
    let here = ring * loft.sides + side
    let next = ring * loft.sides + (side + 1 == loft.sides ? 0 : side + 1)
    return (index & 1) == 0 ? (here, next - loft.sides, next) :
        (here, next, here + loft.sides)
}

/// `levels` lists the lofts of each level of detail, from the finest.
fn loft_mesh(levels: list, sway: vec3) {
    let lofts = flatten(levels)
    let faces_in = fn(loft) => 2 * loft.sides * (loft.rings - 1)
    let first_vertex = prefix_sums([for loft in lofts: (loft.rings + 1) * loft.sides])
    let first_face = prefix_sums([for loft in lofts: faces_in(loft)])
    let parts = table(lofts)
    let vertices = map(first_vertex[len(lofts)], fn(i) {
        let part = binary_search(first_vertex, i)
        return loft_vertex(parts[part], i - first_vertex[part])
    })
    let triangles = map(first_face[len(lofts)], fn(i) {
        let part = binary_search(first_face, i)
        return loft_triangle(parts[part], i - first_face[part]) + first_vertex[part]
    })
    let counts = [for level in levels: sum([for loft in flatten(level): faces_in(loft)])]
    return Mesh(vertices, triangles, counts, true, sway)
}

private fn flat_vertices(corners: list) {
    let normal = face_normal(corners)
    return [
        for corner in corners: record(position: vec3(corner), normal: normal, color: vec3(1))
    ]
}

/// A closed mesh of flat faces, each a list of corners that run counter-clockwise from outside.
fn flat_shaded_mesh(faces: list, sway: vec3 = 0) {
    let fans = flatten([
        for face in faces:
            [for k in 2..len(face): record(corners: [face[0], face[k - 1], face[k]])]
    ])
    let vertices = flatten([for fan in fans: flat_vertices(fan.corners)])
    let triangles = [for i in 0..len(fans): 3 * i + (0, 1, 2)]
    return Mesh(table(vertices), table(triangles), [], true, sway)
}
