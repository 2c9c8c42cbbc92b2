// `where:` and `enabled:`, which select particles and turn off forces, emitters and layers.

import std.sim.emitter (Emitter)
import std.sim.force (Force)
import std.render.layer (Layer)
import std.render.view (showing)
import std.layers.source (layer_where)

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
