// Cameras that ride with what they look at.

import std.core.axes (Axes, transform_direction)
import std.core.precise (PrecisePoint, precise_add)
import std.render.camera (Camera)
import std.render.layer (Layer, Viewpoint, join_layers)
import std.render.view (anchor, placement, placement_scale, world_direction)
import std.film.camera (orbit)

/// A named camera among some layers, which moves with the groups and frames that hold it.
///
/// It draws nothing. `camera_at` gives it to a shot, and the preview can fly to it.
///
/// Example: group([mesh(cube), viewpoint("chase", orbit(distance: 6))], position: (time, 0, 0))
fn viewpoint(
    name: string, // by which `camera_at` finds it
    camera: Camera = orbit(), // in the space of the layers beside it
) -> Layer {
    let scale = placement_scale()
    let origin = precise_add(anchor, transform_direction(placement, camera.origin.high))
    let forward = world_direction(camera.forward)
    let right = normalize(cross(forward, world_direction(camera.up)))
    return Layer(
        viewpoints: Viewpoint(name, Camera(
            origin: precise_add(origin, transform_direction(placement, camera.origin.low)),
            eye: transform_direction(placement, camera.eye),
            right: right,
            up: cross(right, forward),
            forward: forward,
            focal: camera.focal,
            distance: camera.distance * scale,
            focus: camera.focus * scale,
            aperture: camera.aperture * scale,
        )),
    )
}

/// The camera of a named `viewpoint`, wherever the layers that hold it have moved it.
///
/// Example: car = group(viewpoint("cab"), (time, 0, 0)); pov = shot(5s, car, camera_at(car, "cab"))
fn camera_at(
    layers: [Layer], // which must hold exactly one viewpoint of that name
    name: string,
) -> Camera {
    let known = join_layers(layers).viewpoints
    let found = [for place in known if place.name == name: place.camera]
    require(
        len(found) > 0,
        "these layers have no viewpoint \"",
        name,
        "\"",
        help: "add `viewpoint(\"name\", orbit(...))` to them",
    )
    require(
        len(found) == 1,
        "these layers have ",
        len(found),
        " viewpoints named \"",
        name,
        "\"",
        help: "give each a name of its own",
    )
    return bind(found[0], [placement, anchor], [Axes(), PrecisePoint()])
}
