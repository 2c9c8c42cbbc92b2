// The outputs of a pack.
//
// The compiler calls `export_scene`, `export_record` and `played` by name, and `export_aids` in
// aids.fx.

import std.core.intrinsics (extended, input)
import std.core.time (track_clock)
import std.sim.attribute (of)
import std.sim.simulate (Particles)
import std.render.region (region_origin, region_size, requested_region)
import std.render.view (frame_size, resolution)
import std.film.scene (Scene)

// Binds the clocks and the frame's size to the player's inputs.
private fn played(subject) {
    let now = input("time", 0)
    let size = ivec2(input("width", 1, .fixed), input("height", 1, .fixed))
    let region = requested_region(size)
    return bind(
        subject,
        [time, scene_time, track_clock, resolution, frame_size, region_size, region_origin],
        [now, now, now, size, vec2(size.x / size.y * 1080, 1080), region.size, region.origin],
    )
}

// Each field becomes an output of that name.
private fn export_scene(main: Scene) => played(main)

// What `fxplay --dump` shows of a node that is a record: a number, an array or none.
private fn export_record(node) => type_of(node) == "Particles" ? particle_rows(node) : none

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
            fate: record(generation: p.generation),
        )
        for change in particles.setup.updates {
            row = extended(row, change.name, of(p, change.value))
        }
        return row
    })
}
