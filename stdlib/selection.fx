// Selections of particles, and the turning off of forces, emitters and layers.

/// Selects about this part of the particles, and always the same ones.
fn fraction(part: float in 0..1) -> bool => draw(0x51ed270b, particle.id) < part

/// Selects the particles inside a shape.
fn inside(shape: Shape) -> bool => shape_at(shape, particle.position).distance < 0

/// Any call that gives a force or a particle layer takes `where:`, a bool that selects particles.
modifier fn where(subject: Force | Layer, where: bool) {
    if type_of(subject) == "Force" {
        return with(subject, selected: subject.selected && where)
    }
    return layer_where(subject, where)
}

/// Any call that gives a force, an emitter or a layer takes `enabled:`. A disabled emitter keeps
/// its ids and its place, so that the others' particles stay as they are. A disabled light keeps
/// its place too: it is dark, and no other light stands in for it.
modifier fn enabled(subject: Force | Emitter | Layer, enabled: bool) {
    if type_of(subject) == "Emitter" {
        return with(
            subject,
            launch: with(subject.launch, active: enabled ? subject.launch.active : 0),
        )
    }
    if surely(!enabled) {
        if type_of(subject) == "Force" {
            return Force(selected: false, updates: subject.updates)
        }
        return Layer(lamps: bind(subject.lamps, showing, false), viewpoints: subject.viewpoints)
    }
    return where(subject, enabled)
}

// Which particles a layer draws. Its flags are only made if `where:` selects some.
private record Selection(is_all: bool, flags: array)

private fn everyone() => Selection(true, map(1, fn(i) => true))

// An array of particles that `where:` can select from. A particle layer makes one, lists it in its
// `sources`, and asks `is_chosen` of each index.
private record Source(particles: array, selection: Selection, outlines: list, place: record)

private fn selectable(particles: array, setup: Setup) {
    return Source(particles, signal(everyone()), outlines_in(setup), own_place(setup.name))
}

private fn is_chosen(source: Source, i: int) {
    return source.selection.is_all || source.selection.flags[i]
}

// `value`, an expression of `particle`, for each particle of a source.
private fn for_each(source: Source, value) {
    return map(len(source.particles), fn(i) {
        let own = source.particles[i]
        return bind(value, particle, with(own, alive: own.alive && is_chosen(source, i)))
    })
}

private fn narrowed(source: Source, condition: bool) {
    let flags = map(len(source.particles), fn(i) {
        return bind(condition, particle, source.particles[i]) && is_chosen(source, i)
    })
    return Selection(false, flags)
}

private fn layer_where(layer: Layer, condition: bool) {
    if surely(condition) {
        return layer
    }
    if !used(particle, condition) {
        require(
            !used(point, condition),
            "`where` selects particles or times, and not points",
            help: "cut a shape with `intersect` or `subtract`",
        )
        return bind(layer, showing, showing && condition)
    }
    require(len(layer.sources) > 0, "this selects particles, but the layer draws none")
    let selections = [for source in layer.sources: source.selection]
    let narrower = [for source in layer.sources: narrowed(source, condition)]
    return with(bind(layer, selections, narrower), sources: layer.sources)
}

// Settles all that `where:` and `enabled:` might still have changed.
private fn as_selected(layer: Layer) {
    let selections = [for source in layer.sources: source.selection]
    return bind(layer, [showing, selections], [true, [for each in selections: everyone()]])
}
