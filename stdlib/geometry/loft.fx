// Meshes made of lofts, which are tapering tubes.

import std.core.list (binary_search, prefix_sums)
import std.geometry.mesh (Mesh)

/// A tube with an elliptical section, along a quadratic Bezier curve, for `loft_mesh`.
record Loft(
    from: vec3,
    to: vec3,
    width: vec3, // its half width at the start, the middle and the end
    height: vec3 = width, // its half height at those three
    via: vec3 = (from + to) / 2, // the curve's control point
    across: vec3 = (1, 0, 0), // the direction of its width
    color: vec3 = 1, // linear, at the start
    tip: vec3 = color, // the colour at the end
    belly: vec3 = 1, // multiplies the colour underneath
    blunt: float = 1, // the ends close over a part of its length that shrinks as this grows
    bands: float = 0, // how many ridges it has, like a shell's
    rings: int = 4, // segments along it
    sides: int = 4, // segments around it
)

/// A loft and its mirror image in X, as for a pair of fins.
fn mirror_loft(loft: Loft) -> [Loft] {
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

/// A closed mesh of lofts. Two passes make it, once.
///
/// Example: loft.loft_mesh([[loft.Loft((0, 0, 0.5), (0, 0, -0.5), width: 0.1)]], sway: 0)
fn loft_mesh(
    levels: list, // for each level of detail from the finest, a list of Lofts
    sway: vec3, // the direction in which it bends as it swims
) -> Mesh {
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
