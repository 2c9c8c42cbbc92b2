// `where:` and `enabled:`, which select particles and turn off forces, emitters, layers and
// effects.

import std.sim.force (Force)
import std.sim.launch (Emitter)
import std.render.layer (Layer)
import std.render.post (Effect)
import std.render.view (showing)
import std.layers.source (layer_where)

/// Limits a force or a particle layer to some of the particles. Any call that gives one takes
/// `where:`, a scene's own functions too.
///
/// Example: points(swarm, color: #ff8040, where: particle.speed > 20 && fraction(0.5))
modifier fn where(
    subject: Force | Layer,
    where: bool, // an expression of `particle` or `time`; true for those that are selected
) {
    if type_of(subject) == "Force" {
        return with(subject, selected: subject.selected && where)
    }
    return layer_where(subject, where)
}

private fn switch_effect(subject: Effect, uniform enabled: bool) {
    return with(subject, is_on: subject.is_on && enabled)
}

/// Turns a force, an emitter, a layer or a post effect on and off. Any call that gives one takes
/// `enabled:`, a scene's own functions too.
///
/// A disabled emitter keeps its ids and its place, so that the others' particles stay as they are.
/// Its own vanish, unless it has a `rate` or is `on` something: then it only stops giving birth.
/// A disabled light keeps its place too: it is dark, and no other light stands in for it.
///
/// Example: label("The end", position: (80, 900), enabled: time > 8s)
modifier fn enabled(
    subject: Force | Emitter | Layer | Effect,
    enabled: bool, // may be an expression of `time`
) {
    if type_of(subject) == "Effect" {
        return switch_effect(subject, enabled)
    }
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
