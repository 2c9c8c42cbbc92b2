// The particles that a layer draws, and how `where:` selects among them.
//
// A particle layer makes a `particle_source`, reads it through `map_particles`, and lists it in the
// `sources` of its Layer. That is all that `where:` needs.

import std.geometry.shape (point)
import std.sim.particle (particle)
import std.sim.simulate (Particles)
import std.render.layer (Layer, ParticleSource, Selection)
import std.render.primitives (primitive_index)
import std.render.view (in_world, showing)
import std.layers.particle_set (ParticleSet, particle_set)
import std.layers.placing (own_place)

private fn select_all() => Selection(true, map(1, fn(i) => true))

/// The particles for a layer to draw, which `where:` can select from. Read them with
/// `map_particles`, and list the source in the layer's `sources`.
///
/// Example: source.particle_source(swarm)
fn particle_source(
    particles: Particles | array | list | ParticleSet, // as `points` takes them
) -> ParticleSource {
    let set = type_of(particles) == "ParticleSet" ? particles : particle_set(particles)
    return ParticleSource(
        set.shown,
        signal(select_all(), hint: "a layer must list its `particle_source` in its `sources`"),
        [for each in set.outlines: with(each, at: in_world(each.at))],
        own_place(set.name),
    )
}

/// Whether `where:` selects element `i` of a source's particles, be it alive or not.
fn is_selected_in(source: ParticleSource, i: int) -> bool {
    return source.selection.is_all || source.selection.flags[i]
}

/// An array of `value` for each particle of a source. In it `particle.alive` is also false for
/// those that `where:` leaves out, so draw only the living. It costs one pass, and stores the
/// fields that are read.
///
/// Example: source.map_particles(source.particle_source(swarm), particle.alive)
fn map_particles(
    source: ParticleSource,
    value, // an expression of `particle`: a number, or a list or record of them
) -> array {
    return map(len(source.particles), fn(i) {
        let own = source.particles[i]
        return bind(value, particle, with(own, alive: own.alive && is_selected_in(source, i)))
    })
}

private fn narrow_selection(source: ParticleSource, condition: bool) {
    let flags = map(len(source.particles), fn(i) {
        return bind(condition, particle, source.particles[i]) && is_selected_in(source, i)
    })
    return Selection(false, flags)
}

/// A layer with `where: condition`. A condition that depends on `particle` narrows the selection of
/// each of its sources, at a pass over each; any other turns the whole layer on and off.
fn layer_where(layer: Layer, condition: bool) -> Layer {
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
    let narrower = [for source in layer.sources: narrow_selection(source, condition)]
    return with(bind(layer, selections, narrower), sources: layer.sources)
}

/// What selects all that is left of a layer's particles, as `record(signals, values)` for `bind`.
/// A shot binds that last, and then no `where:` can change them.
fn selection_bindings(layer: Layer) {
    let signals = [for source in layer.sources: source.selection]
    return record(signals: signals, values: [for each in signals: select_all()])
}

/// The id of the particle that primitive `primitive_index` belongs to, for the id AOV.
fn owner_id(
    source: ParticleSource,
    each: int = 1, // primitives for each particle, which lie together
) -> int {
    return source.particles[div(primitive_index, each)].id
}
