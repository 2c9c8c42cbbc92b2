// What a pack offers to the tools. The compiler calls these two functions.

private fn played(subject) {
    let now = input("time", 0)
    let size = ivec2(input("width", 1, .fixed), input("height", 1, .fixed))
    return bind(
        subject,
        [time, scene_time, track_clock, resolution, frame_size],
        [now, now, now, size, vec2(size.x / size.y * 1080, 1080)],
    )
}

// Each field becomes an output of that name.
private fn export_scene(main: Scene) => played(main)

// What `fxplay --dump` shows of a node, or none.
private fn export_node(node) {
    if type_of(node) == "Particles" {
        return played(particle_rows(node))
    }
    let kind = type_of(node)
    return kind == "array" || is_number(node) ? played(node) : none
}

private fn is_number(value) {
    let kinds = ["bool", "int", "uint", "float", "color", "vec2", "vec3", "vec4", "ivec2", "ivec3", "ivec4", "uvec2", "uvec3", "uvec4"]
    return len([for kind in kinds if kind == type_of(value): kind]) > 0
}

private fn particle_rows(particles: Particles) {
    return map(particles.count, fn(id) {
        let p = particles.shown[id]
        var row = record(
            id: id,
            x: p.position.x,
            y: p.position.y,
            z: p.position.z,
            vx: p.velocity.x,
            vy: p.velocity.y,
            vz: p.velocity.z,
            age: p.age,
            group: p.group,
            live: p.alive,
        )
        for change in particles.setup.updates {
            row = extended(row, change.name, of(p, change.value))
        }
        return row
    })
}
