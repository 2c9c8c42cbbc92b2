// Cameras, and the view that a shot gives its layers.

/// An eye with three unit axes. `focal` is the distance at which the frame is 2 high.
record Camera(eye: vec3 = 0, right: vec3 = 0, up: vec3 = 0, forward: vec3 = 0, focal: float = 0)

// The camera of the shot that a layer is in.
private view = signal(Camera(), .time)

// The size of the picture being made, in its own pixels.
private resolution = signal(ivec2(0), .fixed)

/// The size of the frame in screen pixels, in which it is always 1080 high.
frame_size = signal(vec2(0), .fixed, "a simulation does not know what shows it")

// Picture pixels to a screen pixel.
private fn pixel_scale() => resolution.y / 1080

// Where a point falls, in picture pixels from the top left; its distance along the view; and how
// many pixels one unit covers there.
private fn projected(position: vec3) {
    let offset = position - view.eye
    let depth = dot(offset, view.forward)
    let scale = view.focal * resolution.y / 2 / depth
    let across = (dot(offset, view.right), -dot(offset, view.up))
    return record(at: resolution / 2 + across * scale, depth: depth, scale: scale)
}

/// A camera that looks at `target` from `distance` away. At `azimuth` 0 it is toward +Z, and it
/// goes round toward +X; `elevation` raises it. `fov` is the vertical angle of view. `roll` turns
/// it clockwise about its line of sight.
fn orbit(
    uniform distance: float = 240 in 0..unbounded,
    uniform azimuth: float = 0,
    uniform elevation: float = 0,
    uniform target: vec3 = 0,
    uniform fov: float = 45deg in 0.0001deg..179deg,
    uniform roll: float = 0,
) -> Camera {
    // The preview's mouse moves the camera through these inputs.
    let around = azimuth + input("view_azimuth", 0)
    let above = elevation + input("view_elevation", 0)
    let back = (cos(above) * sin(around), sin(above), cos(above) * cos(around))
    let right = (cos(around), 0, -sin(around))
    let up = cross(back, right)
    return Camera(
        eye: target + back * (distance * input("view_zoom", 1)),
        right: right * cos(roll) - up * sin(roll),
        up: up * cos(roll) + right * sin(roll),
        forward: -back,
        focal: 1 / tan(fov / 2),
    )
}
