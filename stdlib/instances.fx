// Meshes, alone and as the bodies of particles.

// One copy of a mesh. Its `axes` have length 1. `stroke` is the sine and cosine of its swimming,
// times how far it bends.
private record Instance(axes: Axes, size: float, color: vec3, stroke: vec2, is_drawn: bool)

// A copy gets at most a triangle for this many pixels of its length squared, or for a multiple of
// it when the frame's triangles would not fit otherwise.
private pixels_per_triangle = 32
private detail_cuts = [1, 4, 16, 1 << 30]

// A copy under this many pixels long is shaded once for each triangle, not for each pixel.
private flat_length = 64

// Room for triangles, beyond the coarsest level of every copy.
private detail_budget = 50_000

// `u` runs from 0 at the head to 1 at the tail.
private fn swim_wave(u: float, stroke: vec2) {
    return stroke.x * (1 - 2 * u * u * (3 - 2 * u)) - stroke.y * (4 * u * (1 - u))
}

// A wave runs from the head to the tail, growing.
private fn swum(mesh: Mesh, position: vec3, stroke: vec2) {
    let u = clamp(0.5 - position.z)
    return position + mesh.sway * (swim_wave(u, stroke) * (0.15 + 0.85 * u * u))
}

// The normal that a smooth surface has at `position` once it has swum.
private fn swum_normal(mesh: Mesh, position: vec3, normal: vec3, stroke: vec2) {
    let u = clamp(0.5 - position.z)
    let wave_rate = -stroke.x * (12 * u * (1 - u)) - stroke.y * (4 - 8 * u)
    let rate = wave_rate * (0.15 + 0.85 * u * u) + swim_wave(u, stroke) * (1.7 * u)
    let slope = abs(position.z) <= 0.5 ? -rate : 0
    return normal * (1 + slope * mesh.sway.z) - (0, 0, slope * dot(normal, mesh.sway))
}

private fn face_normal(corners: list) {
    return normalize(cross(corners[1] - corners[0], corners[2] - corners[0]))
}

// The normal of a face that stays flat as its corners go from `rest` to `bent`.
private fn tilted_normal(normal: vec3, rest: list, bent: list) {
    let before = face_normal(rest)
    return normal + (face_normal(bent) - before) * dot(normal, before)
}

// An instance in view space, and the square of its length in pixels: 0 if it is out of sight.
// One that stands alone is always drawn as if it were huge.
private fn seen_instance(instance: Instance, is_alone: bool) {
    let axes = instance.axes
    let origin = in_view(axes.origin)
    let size = instance.size * longest_axis(placement)
    let reach = size * (0.9 + length(instance.stroke)) * 1.5
    let limit = resolution / 2 * (origin.z + reach) + reach * focal_pixels()
    let is_in_sight =
        showing && instance.is_drawn && origin.z > -reach && all(abs(origin.xy) <= limit)
    let pixels = size * focal_pixels() / max(origin.z, size * 0.1 + 1e-20)
    return record(
        axes: Axes(
            direction_in_view(axes.x * instance.size),
            direction_in_view(axes.y * instance.size),
            direction_in_view(axes.z * instance.size),
            origin,
        ),
        area: !is_in_sight ? 0 : is_alone ? 1e12 : pixels * pixels,
    )
}

// The first triangle and the count of the level of detail for an area.
private fn detail_for(levels: list, area: float, cut: int) {
    let allowed = area * (1 / pixels_per_triangle) * (1 / cut)
    var first = sum(levels) - levels[len(levels) - 1]
    var chosen = (first, levels[len(levels) - 1])
    for back in 2..len(levels) + 1 {
        let count = levels[len(levels) - back]
        first -= count
        chosen = count <= allowed ? (first, count) : chosen
    }
    return area > 0 ? chosen : 0
}

// The vertex that lies between those of a face, at rest, and whether they all have its normal.
private fn within_face(mesh: Mesh, face: int, weights: vec3) {
    let vertices = [for k in 0..3: mesh.vertices[mesh.triangles[face][k]]]
    let normals = [for vertex in vertices: vertex.normal]
    return record(
        position: weighted([for vertex in vertices: vertex.position], weights),
        color: weighted([for vertex in vertices: vertex.color], weights),
        normal: weighted(normals, weights),
        is_flat: normals[0] == normals[1] && normals[0] == normals[2],
    )
}

// The normal of a `surface` from `within_face`, in a stroke.
private fn normal_in_stroke(mesh: Mesh, face: int, surface, stroke: vec2) {
    if all(mesh.sway == 0) || all(stroke == 0) {
        return surface.normal
    }
    if surface.is_flat {
        let rest = corners_of(mesh, face)
        return tilted_normal(surface.normal, rest, [for at in rest: swum(mesh, at, stroke)])
    }
    return swum_normal(mesh, surface.position, surface.normal, stroke)
}

// `position` is in the world. A smooth normal may lean a little away from the eye at an outline.
private fn shown_surface(
    mesh: Mesh,
    instance: Instance,
    face: int,
    surface,
    position: vec3,
    lit: bool,
    gloss: float,
) {
    let color = instance.color * surface.color
    let own = normal_in_stroke(mesh, face, surface, instance.stroke)
    let outward = normal_in_world(direction_from(instance.axes, own))
    let sight = position - view.eye
    let is_back = !mesh.is_closed && dot(outward, sight) > 0.3 * length(sight)
    let normal = is_back ? -outward : outward
    return record(color: lit ? lit_color(color, position, normal, gloss) : color, normal: normal)
}

private fn instanced(mesh: Mesh, instances: array, lit: bool, gloss: float, sources: list) {
    let count = len(instances)
    let of = fn(i, x) => len(sources) > 0 ? bind(x, particle, sources[0].particles[i]) : x
    let levels = levels_of(mesh)
    let least = float(count) * levels[len(levels) - 1]
    require(
        least <= 50_000_000,
        count,
        " copies of this model are ",
        least,
        " triangles, and the most is 50000000",
        help: "use fewer particles, or a simpler model",
    )
    let capacity = int(min(float(count) * levels[0], least + detail_budget) * 1.002) + 1
    let seen = map(count, fn(i) => seen_instance(instances[i], count == 1))
    let cuts = capacity > float(count) * levels[0] ? [1] : detail_cuts
    let cost = fn(i, cut) => detail_for(levels, seen[i].area, cut).y
    let cut = first_that_fits(count, cuts, cost, capacity)
    let details = map(count, fn(i) => detail_for(levels, seen[i].area, cut[0]))
    let spread = expand(details.y, capacity)
    let middles = map(len(mesh.triangles), fn(face) => within_face(mesh, face, 1 / 3))
    let centers = map(count, fn(i) => in_world(instances[i].axes.origin))
    let faces = map(capacity, fn(slot) {
        let owner = spread.owners[slot]
        if owner >= count {
            return record(triangle: Triangle(), face: 0, flat: 0)
        }
        let face = details[owner].x + slot - spread.starts[owner]
        let axes = seen[owner].axes
        let rest = corners_of(mesh, face)
        let bent = [for position in rest: swum(mesh, position, instances[owner].stroke)]
        let corners = [for position in bent: axes.origin + direction_from(axes, position)]
        let is_small = count > 1 && seen[owner].area < flat_length * flat_length
        let flat = shown_surface(
            mesh,
            instances[owner],
            face,
            middles[face],
            centers[owner],
            of(owner, lit),
            of(owner, gloss),
        ).color
        let triangle = triangle_of(corners, mesh.is_closed)
        return record(triangle: triangle, face: face, flat: is_small ? flat_color(flat) : 0)
    })
    let own = faces[primitive_index]
    let copy = spread.owners[primitive_index]
    let smooth = shown_surface(
        mesh,
        instances[copy],
        own.face,
        within_face(mesh, own.face, corner_weights(own.triangle)),
        unprojected(pixel, 1 / max(on_plane(own.triangle.nearness), 1e-30)),
        of(copy, lit),
        of(copy, gloss),
    )
    let probe = Probe(normal: smooth.normal, item: copy)
    let shaded = triangle_solid(capacity, own.triangle, smooth.color, probe, 1.25)
    let solid = with(shaded, flat: count > 1 ? own.flat : 0)
    let caster = with(solid, footprint: of(copy, lit) ? solid.footprint : Footprint())
    return Layer(solids: solid, casters: surely(!lit) ? [] : cast_by(caster), sources: sources)
}

// Level, unless it heads straight up or down.
private fn heading_axes(forward: vec3, origin: vec3) {
    let z = dot(forward, forward) > 0 ? forward : (0, 0, 1)
    let x = normalize((z.z, 0, -z.x) + (1e-4, 0, 0))
    return Axes(x, cross(z, x), z, origin)
}

// In seconds. An age under this is good to a ten-thousandth of one.
private short_life = 1024

// How far `particle` is through a stroke. The simulation's clock counts them, since an age loses
// its fraction as it grows. A particle's own rate may change, and then its stroke jumps by as much
// as the count has grown; so there a short life counts for itself.
private fn stroke_cycle(setup: Setup, rate: float) {
    let since_start = fn(each_step) =>
        at_moment(each_step, 0) * setup.first_step + summed_so_far(each_step * setup.rate)
    if is_on_host(at_scene_time(rate, 0)) {
        return fract(since_start(rate * setup.dt))
    }
    let is_brief = particle.lifetime > 0 && particle.lifetime < short_life
    return is_brief ? fract(particle.age * rate) : part_of_cycle(since_start(setup.dt), rate)
}

/// Draws each particle as a body `size` long that points along its `forward`: one of `krill`,
/// `fish`, `arrow`, `tetra`, `cube` and `ball`, or a `model("file")`. `color` tints it. It swims by
/// bending `swim` of its length, `swim_rate` times a simulated second, each out of step with the
/// others. A `lit` one takes the shot's lights, has a highlight of strength `gloss`, and casts
/// shadows. Bodies are opaque; a `group` can fade them.
fn instances(
    particles: Particles,
    model: Mesh = krill,
    size: float = 2 in 0..unbounded,
    color: color = #ffffff,
    swim: float = 0.2 in 0..1,
    swim_rate: float = 2,
    lit: bool = true,
    gloss: float = 0.35 in 0..unbounded,
) -> Layer {
    let source = selectable(particles.shown, particles.setup)
    let phase = 2 * pi * (stroke_cycle(particles.setup, swim_rate) + particle.random)
    let body = Instance(
        heading_axes(particle.forward, particle.position),
        size,
        color.rgb,
        (sin(phase), cos(phase)) * (swim / 2),
        particle.alive && size > 0,
    )
    let bodies = map(particles.count, fn(id) {
        let own = bind(body, particle, particles.shown[id])
        return with(own, is_drawn: own.is_drawn && is_chosen(source, id))
    })
    return instanced(model, bodies, lit, gloss, [source])
}

/// Draws one model, `size` long, about the origin. A `group` moves and turns it.
fn mesh(
    model: Mesh,
    uniform size: float = 1 in 0..unbounded,
    uniform color: color = #ffffff,
    uniform lit: bool = true,
    uniform gloss: float = 0 in 0..unbounded,
) -> Layer {
    return instanced(
        model,
        map(1, fn(i) => Instance(Axes(), size, color.rgb, 0, size > 0)),
        lit,
        gloss,
        [],
    )
}
