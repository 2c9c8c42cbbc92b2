// The particles that a layer draws, and how `where:` selects among them.

import std.geometry.shape (point)
import std.sim.particle (particle)
import std.sim.state (SimulationSetup)
import std.render.layer (Layer, ParticleSource, Selection)
import std.render.primitives (primitive_index)
import std.render.view (in_world, showing)
import std.layers.placing (own_place)

// Those of a simulation's emitters and forces, in the world of a layer that shows it.
private fn simulation_outlines(setup: SimulationSetup) {
    let all = [for part in flatten([setup.emitters, setup.forces]): part.outline]
    return [for each in all if !surely(each.strands == 0): with(each, at: in_world(each.at))]
}

private fn select_all() => Selection(true, map(1, fn(i) => true))

fn particle_source(particles: array, setup: SimulationSetup) {
    return ParticleSource(
        particles,
        signal(select_all()),
        simulation_outlines(setup),
        own_place(setup.name),
    )
}

fn is_selected_in(source: ParticleSource, i: int) {
    return source.selection.is_all || source.selection.flags[i]
}

/// `value`, an expression of `particle`, for each particle of a source.
fn map_particles(source: ParticleSource, value) {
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

fn layer_where(layer: Layer, condition: bool) {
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

/// Settles all that `where:` and `enabled:` might still have changed.
fn resolve_selections(layer: Layer) {
    let selections = [for source in layer.sources: source.selection]
    return bind(layer, [showing, selections], [true, [for each in selections: select_all()]])
}

/// The id of the particle that `primitive_index` belongs to, where each has so many primitives.
fn owner_id(source: ParticleSource, each: int = 1) {
    return source.particles[div(primitive_index, each)].id
}
