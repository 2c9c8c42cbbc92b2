// A kind of layer that the library does not have: soap bubbles, which mirror a sky in the colours
// of a thin film.

import std.layers.source (map_particles, owner_id, particle_source)
import std.render.coverage (ScreenPrimitive, coverage_layer, edge_coverage)
import std.render.primitives (footprint, raster_place, primitive_index)
import std.render.view (in_world, near_plane, placement_scale, project, unproject)

// Of red, green and blue, in nanometres.
private wavelengths = (615, 540, 455)

// The share of each colour that a film of water reflects. The reflections from its two faces add up
// or cancel, by how much farther one has gone.
private fn film_reflectance(thickness: float, cosine: float) -> vec3 {
    let grazing = 1 - cosine
    let face = 0.025 + 0.5 * grazing * grazing * grazing
    let wave = sin(2 * pi * thickness * sqrt(0.77 + cosine * cosine) / wavelengths)
    let strength = 4 * face / ((1 - face) * (1 - face)) * wave * wave
    return strength / (1 + strength)
}

// A film drains from the top, and currents wind its thick and thin parts round each other.
private fn film_thickness(bubble, normal: vec3) -> float {
    let drift = bubble.seed + (0, 0.25 * time, 0)
    let eddy = noise(1.3 * normal + drift)
    return bubble.thickness *
        (1 - 0.45 * normal.y + 0.4 * noise(normal * (1, 2.5, 1) + 1.6 * eddy))
}

/// Draws each particle as a soap bubble. Each number may be an expression of `particle`.
fn bubbles(
    particles: Particles | array | list,
    sky: color, // what they mirror: an expression of `sky_direction`
    radius: float = 5, // in units
    thickness: float = 450, // of the film, in nanometres; it is black under 50
    burst: float = 0 in 0..1, // how much of the film has torn away
) -> Layer {
    // Once for each particle: its sphere, and the pixels that it may cover.
    let source = particle_source(particles)
    let center = in_world(particle.position)
    let size = radius * placement_scale()
    let seen = project(particle.position)
    let nearest = seen.depth - size
    let reach = radius * seen.scale * length(center) / nearest + 1
    let is_drawn = particle.alive && radius > 0 && nearest > near_plane
    let stored = map_particles(source, record(
        box: footprint(seen.at, reach, seen.depth, is_drawn),
        center: center,
        size: size,
        pixels: radius * seen.scale,
        thickness: thickness,
        burst: burst,
        seed: 100 * particle.random,
    ))

    // Once for each of those pixels: its ray meets the film twice, and each time sees the sky.
    let own = stored[primitive_index]
    let ray = normalize(unproject(raster_place, 1))
    let along = dot(ray, own.center)
    let aside = (ray * along - own.center) / own.size
    let cosine = sqrt(max(1 - dot(aside, aside), 0))
    let front = aside - ray * cosine
    var paint = vec4(0)
    for side in range(0, 2) {
        let normal = side == 0 ? front : aside + ray * cosine
        let is_whole = normal.y < 1.001 - 2.001 * own.burst
        let share = film_reflectance(film_thickness(own, normal), cosine) * float(is_whole)
        let mirrored = bind(sky.rgb, sky_direction, ray - 2 * dot(ray, normal) * normal)
        paint += vec4(share * mirrored, dot(share, vec3(1 / 3))) * (1 - paint.a)
    }
    let coverage = edge_coverage((1 - length(aside)) * own.pixels, .alpha)
    let depth = (along - cosine * own.size) / length(unproject(raster_place, 1))
    let bubble = ScreenPrimitive(own.box, paint, coverage, 1 / depth, normal: front)
    let layer = coverage_layer(len(stored), bubble, owner_id(source), .alpha, tiles: 60)
    return with(layer, sources: source)
}
