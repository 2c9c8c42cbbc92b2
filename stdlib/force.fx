// What a force is, and what can be done to any of them.

// Where a step takes a particle.
private record Motion(
    position: vec3 = 0,
    velocity: vec3 = 0,
    has_jumped: bool = false,
    is_killed: bool = false,
    attributes: list = [], // their new values, once the motion is complete
)

// That motion so far, while `particle` is still the one that the step began with.
private moved = signal(Motion())

/// Something that acts on the `selected` particles of a simulation: an acceleration, and then a
/// correction of the motion that results, and changes to attributes.
record Force(
    acceleration: vec3 = 0,
    motion: Motion = moved,
    selected: bool = true,
    updates: list = [],
)

/// Accelerates each particle by any expression of `particle` and `time`.
fn force(acceleration: vec3) -> Force => Force(acceleration)

/// Any call that gives a force or a particle layer takes `where:`, a bool that selects particles.
modifier fn where(subject: Force | Layer, where: bool) {
    if type_of(subject) == "Force" {
        return with(subject, selected: subject.selected && where)
    }
    return layer_where(subject, where)
}

/// Any call that gives a force, an emitter or a layer takes `enabled:`. A disabled emitter keeps
/// its ids and its place, so that the others' particles stay as they are.
modifier fn enabled(subject: Force | Emitter | Layer, enabled: bool) {
    if type_of(subject) == "Emitter" {
        return with(subject, launch: with(subject.launch, wanted: subject.launch.wanted && enabled))
    }
    if surely(!enabled) {
        let is_force = type_of(subject) == "Force"
        return is_force ? Force(selected: false, updates: subject.updates) : Layer()
    }
    return where(subject, enabled)
}
