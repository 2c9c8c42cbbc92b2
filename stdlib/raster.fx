// The rasteriser: what a layer puts at each pixel.
//
// Opaque primitives come first. They are tested at four samples a pixel, the nearest winning and
// the earlier one in a tie. Blended ones follow from far to near, each hidden by the samples that
// are nearer than it. Groups that are blended as a whole come last.

// A rotated grid, so that edges near the horizontal and the vertical get four steps.
private sample_offsets = [(-0.125, -0.375), (0.375, -0.125), (-0.375, 0.125), (0.125, 0.375)]

// 1 / depth at each sample, for the opaque things outside the group being drawn: at `pixel_index`,
// and as a picture, which is only made if some other pixel is asked about.
private record Occluders(here: vec4, exist: bool, picture: array)

private occluders = signal(Occluders(0, false, map((1, 1), fn(at) => vec4(0))))

private fn occluders_of(walls: vec4) {
    return Occluders(
        walls,
        !surely(walls == 0),
        map(region_size, fn(at) => walls_at(walls, at)),
    )
}

private fn walls_at(walls: vec4, at: ivec2) {
    if used(pixel_index, at) {
        return walls
    }
    let outside = occluders.exist ? occluders.picture[at] : 0
    return bind(walls, [pixel_index, occluders.here], [at, outside])
}

// A group that is drawn apart, and then blended. It is an expression of `pixel_index`.
private record Overlay(light: vec4, blend: .normal | .add | .multiply | .screen, probe: Probe)

// `shown` is the number of a solid, or its flat colour, or -1 for nothing.
private record Sample(nearness: float = 0, shown: int = -1)

private fn nearer(old: Sample, new: Sample) {
    let shown = new.nearness > old.nearness ? new.shown : old.shown
    return Sample(max(new.nearness, old.nearness), shown)
}

private fn at_pixel(value, index: int, at: ivec2, offset: vec2 = 0) {
    let corner = vec2(frame_pixel(at))
    let places = [corner + (offset + 0.5), corner + 0.5, offset]
    return bind(value, [primitive_index, [pixel, pixel_center, sample_offset]], [index, places])
}

private fn with_any(primitives: list) => [for batch in primitives if batch.count > 0: batch]

private fn needing_tiles(solids: list) =>
    [for solid in solids if len(solid.resolved) == 0: solid]

// The solids that have any primitives, in the order in which those are numbered.
private fn numbered(solids: list) {
    let resolved = [for solid in solids if len(solid.resolved) > 0: solid]
    return with_any(flatten([needing_tiles(solids), resolved]))
}

// Gives `finish` of the nearest of some `numbered` solids at each of some samples of `pixel_index`.
private fn nearest_solids(solids: list, offsets: list, finish: function) {
    let firsts = running_sums(flatten([[for solid in solids: solid.count], 0]))
    return nearest_in_tiles(needing_tiles(solids), offsets, fn(found) {
        var samples = found
        for i in 0..len(solids) {
            for k in 0..len(solids[i].resolved) {
                let own = solids[i].resolved[k]
                samples[k] = nearer(samples[k], with(own, shown: firsts[i] + own.shown))
            }
        }
        return finish(samples)
    })
}

private fn nearest_in_tiles(solids: list, offsets: list, finish: function) {
    let nothing = [for offset in offsets: Sample()]
    if len(solids) == 0 {
        return finish(nothing)
    }
    let counts = [for solid in solids: solid.count]
    let join = fn(a, b) => [for k in 0..len(offsets): nearer(a[k], b[k])]
    let visit = fn(samples, i, at) => join(samples, among(counts, i, fn(k, index) {
        let flat = bind(solids[k].flat, primitive_index, index)
        let shown = flat != 0 && !is_probing() ? flat : i
        let nearness = fn(offset) => at_pixel(solids[k].nearness, index, at, offset)
        return [for offset in offsets: Sample(nearness(offset), shown)]
    }))
    return fold_tile(tile_lists(solids, false), nothing, visit, finish)
}

// The premultiplied colour of the samples that show a solid. Each solid in a pixel is shaded once.
private fn shaded_solids(solids: list, shown: ivec4) {
    let counts = [for solid in solids: solid.count]
    var left = shown
    var light = vec4(0)
    if len([for solid in solids if !surely(solid.flat == 0): solid]) > 0 && any(shown < -1) {
        light =
            sum([for k in 0..4: vec4(from_flat(shown[k]), 1) * (shown[k] < -1 ? 0.25 : 0)])
    }
    for turn in range(0, 4) {
        let i = max(max(left.x, left.y), max(left.z, left.w))
        if i < 0 {
            break
        }
        let color = among(counts, i, fn(k, index) => at_pixel(solids[k].color, index, pixel_index))
        light += vec4(color, 1) * dot(vec4(left >= i), 0.25)
        left |= -ivec4(left >= i)
    }
    return light
}

// The premultiplied colour of each relief, for those of the `open` samples at which it is the wall.
private fn shown_reliefs(reliefs: list, walls: vec4, open: vec4) {
    var left = open
    var lights = [for relief in reliefs: vec4(0)]
    for k in 0..len(reliefs) {
        let taken = left * vec4(reliefs[k].nearness >= walls)
        lights[k] = vec4(reliefs[k].color, 1) * dot(taken, 0.25)
        left -= taken
    }
    return lights
}

private fn over(above: vec4, below: vec4) => above + below * (1 - above.a)

// The light so far, and the last primitive that a probe would see, or -1.
private record Blend(light: vec4 = 0, front: int = -1)

private fn with_fragment(so_far: Blend, batch: Batch, i: int, index: int, at: ivec2, walls: vec4) {
    let fragment = at_pixel(batch.fragment, index, at)
    let open = dot(vec4(at_pixel(batch.nearness, index, at) >= walls), 0.25)
    let light = over(surely(walls == 0) ? fragment : fragment * open, so_far.light)
    return Blend(light, has_passes() ? (is_probed(fragment) ? i : so_far.front) : so_far.front)
}

// The probe at `pixel_index` of one of the primitives in some batches or solids, or of none for -1.
private fn probe_among(parts: list, i: int, nearness: function) {
    let found = among([for part in parts: part.count], i, fn(k, index) {
        return at_pixel(with(parts[k].probe, nearness: nearness(parts[k])), index, pixel_index)
    })
    return i >= 0 ? found : Probe()
}

// `record(light, probe, is_bare)` of the blended primitives at `pixel_index`, over the light
// `below` and in front of `walls`, which are expressions of it.
private fn blended(batches: list, below: vec4, walls: vec4) {
    let drawn = with_any(batches)
    if len(drawn) == 0 {
        return record(light: below, probe: Probe(), is_bare: true)
    }
    let counts = [for batch in drawn: batch.count]
    let visit = fn(so_far, i, at) {
        let hiding = surely(walls == 0) ? vec4(0) : walls_at(walls, at)
        let step = fn(k, index) => with_fragment(so_far, drawn[k], i, index, at, hiding)
        return among(counts, i, step)
    }
    let finish = fn(so_far) {
        let is_bare = surely(so_far.light == 0)
        let light = is_bare ? below : over(so_far.light, below)
        return record(light: light, front: so_far.front, is_bare: is_bare)
    }
    let blend = fold_tile(tile_lists(drawn, true), Blend(), visit, finish)
    let probe = probe_among(drawn, blend.front, fn(batch) => batch.nearness)
    return record(light: blend.light, probe: probe, is_bare: blend.is_bare)
}

private fn composited(above: vec4, blend: enum, below: vec4) {
    if blend == .normal {
        return over(above, below)
    }
    let alpha = over(above, below).a
    if blend == .add {
        return vec4(above.rgb + below.rgb, alpha)
    }
    if blend == .screen {
        return vec4(above.rgb + below.rgb - min(above.rgb, 1) * min(below.rgb, 1), alpha)
    }
    let product = above.rgb * below.rgb
    return vec4(product + above.rgb * (1 - below.a) + below.rgb * (1 - above.a), alpha)
}

private fn nearest_of(samples: vec4) => max(max(samples.x, samples.y), max(samples.z, samples.w))

private fn opaque_probe(solids: list, nearest: Sample, reliefs: list) {
    var probe = Probe()
    if len(solids) > 0 {
        probe = probe_among(solids, nearest.shown, fn(solid) => nearest.nearness)
    }
    for relief in reliefs {
        probe = nearer_probe(probe, with(relief.probe, nearness: nearest_of(relief.nearness)))
    }
    return probe
}

// A layer over `ground`, behind what `outside` hides. Gives `record(light, nearness, probe,
// is_bare)` at `pixel_index`: the premultiplied colour, and 1 / depth of the nearest opaque thing,
// or 0. `is_bare` holds for a whole tile that shows only the ground.
private fn rasterised(layer: Layer, ground: vec4, outside: vec4 = 0) {
    let solids = numbered(layer.solids)
    var front = outside
    for relief in layer.reliefs {
        front = max(front, relief.nearness)
    }
    let opaque = nearest_solids(solids, sample_offsets, fn(samples) {
        var walls = front
        var shown = ivec4(-1)
        for k in 0..len(samples) {
            shown[k] = samples[k].nearness >= front[k] ? samples[k].shown : -1
            walls[k] = max(samples[k].nearness, front[k])
        }
        let open = vec4(shown >= -1) * vec4(shown < 0) * vec4(front > outside)
        let lights = flatten([
            surely(shown == -1) ? [] : [shaded_solids(solids, shown)],
            shown_reliefs(layer.reliefs, front, open),
        ])
        let nearest =
            nearer(nearer(samples[0], samples[1]), nearer(samples[2], samples[3]))
        return record(
            light: len(lights) > 0 ? over(sum(lights), ground) : ground,
            walls: walls,
            is_bare: len(lights) == 0,
            nearest: has_passes() ? nearest : Sample(),
        )
    })
    let walls = opaque.walls
    let blend = blended(layer.batches, opaque.light, walls)
    var light = blend.light
    var probe = nearer_probe(opaque_probe(solids, opaque.nearest, layer.reliefs), blend.probe)
    for overlay in layer.overlays {
        let own = bind(overlay, occluders, occluders_of(walls))
        light = composited(own.light, own.blend, light)
        probe = nearer_probe(probe, own.probe)
    }
    let is_bare = len(layer.overlays) == 0 && opaque.is_bare && blend.is_bare
    return record(light: light, nearness: nearest_of(walls), probe: probe, is_bare: is_bare)
}
