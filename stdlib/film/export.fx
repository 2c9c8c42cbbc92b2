// The outputs of a pack.
//
// The compiler calls `export_scene`, `export_record` and `played` by name, and `export_aids` in
// aids.fx.

import std.core.intrinsics (extended, input)
import std.core.time (track_clock)
import std.sim.attribute (of)
import std.render.offscreen (is_offscreen, offscreen_height)
import std.render.region (region_origin, region_size, requested_region)
import std.render.view (frame_size, resolution, screen_size)
import std.layers.particle_set (ParticleSet)
import std.film.scene (Scene)

// Binds the clocks and the frame's size to the player's inputs.
private fn played(subject) {
    let now = input("time", 0)
    let size = ivec2(input("width", 1, .fixed), input("height", 1, .fixed))
    let region = requested_region(size)
    return bind(
        subject,
        [
            [time, scene_time, track_clock],
            [resolution, frame_size, region_size, region_origin],
            [is_offscreen, offscreen_height],
        ],
        [[now, now, now], [size, screen_size(size), region.size, region.origin], [false, 0]],
    )
}

// Each field becomes an output of that name, but for `planes`, which go in the manifest.
private fn export_scene(main: Scene) => played(main)

// What `fxplay --dump` shows of a node that is a record: a number, an array or none.
private fn export_record(node) {
    if type_of(node) == "Particles" {
        return particle_rows(node.shown, node.setup.updates, fn(id) => id)
    }
    return type_of(node) == "ParticleSet" ? array_rows(node) : none
}

// A recording runs these at their layer's `time`, and gives the scene's as an input.
private fn array_rows(set: ParticleSet) {
    let rows = particle_rows(set.shown, [], set.id_at)
    if !used(scene_time, rows) && !used(track_clock, rows) {
        return rows
    }
    let given = input("scene_time", -1)
    let now = given < 0 ? time : given
    return bind(rows, [scene_time, track_clock], [now, now])
}

private fn particle_rows(shown: array, updates: list, id_at: function) {
    return map(len(shown), fn(i) {
        let p = shown[i]
        var row = record(
            id: id_at(i),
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
        for change in updates {
            row = extended(row, change.name, of(p, change.value))
        }
        return row
    })
}
