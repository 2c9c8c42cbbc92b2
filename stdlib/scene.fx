// Shots, and the scene that plays them.

/// A stretch of a scene.
record Shot(duration: float, layers: [Layer], camera: Camera, background: color | none)

/// What `main` must be. `image` is its picture at `scene_time`.
record Scene(size: ivec2, fps: float, duration: float, image: array)

/// Shows some layers through a camera. In them `time` counts from the shot's start. A shot whose
/// duration is not positive is skipped.
fn shot(
    fixed duration: float,
    layers: [Layer] = [],
    camera: Camera = orbit(),
    uniform background: color | none = none,
) -> Shot {
    return Shot(duration, layers, camera, background)
}

private componentwise fn srgb_byte(linear: float) {
    let x = clamp(linear)
    return uint(int((x <= 0.0031308 ? x * 12.92 : 1.055 * pow(x, 1 / 2.4) - 0.055) * 255 + 0.5))
}

private fn srgb_word(light: vec3) {
    let bytes = srgb_byte(light)
    return bytes.x | bytes.y << 8 | bytes.z << 16 | 0xff000000
}

// Most pixels of most frames are background, which the host encodes once.
private fn shot_image(shot: Shot, background: color) {
    let seen = seen_through(shot.layers, shot.camera)
    let layer = seen.layer
    let drawn = bind(rasterised(layer, vec4(background.rgb, 1)).light, lighting, lighting_for(layer, seen.camera))
    let pixels = map(resolution, fn(at) {
        let here = bind(drawn.rgb, pixel_index, at)
        return here == background.rgb ? srgb_word(background.rgb) : srgb_word(here)
    })
    return pixels
}

/// Plays shots back to back, at `size` pixels and `fps` frames a second. `fps: 30000/1001` is exact.
fn scene(
    shots: [Shot],
    fixed size: ivec2 = (1920, 1080) in 1..16_384,
    fixed fps: float = 30 in 0.001..1000,
    uniform background: color = #000000,
) -> Scene {
    require(len(shots) > 0, "`scene` needs at least one shot", help: "write `shots: [shot(duration: 10s)]`")
    let starts = running_sums([for shot in shots: max(shot.duration, 0)])
    let duration = starts[len(shots)]
    require(duration > 0, "the scene has no length", help: "give a shot a positive duration")
    let scene_background = bind(background, time, scene_time)
    let images = [
        for i in 0..len(shots): timed_image(bind(shots[i], time, scene_time - starts[i]), scene_background)
    ]
    if len(shots) == 1 {
        return Scene(size, fps, duration, images[0])
    }
    let cut = map(resolution, fn(at) {
        var word = images[0][at]
        for i in 1..len(shots) {
            word = shots[i].duration > 0 && scene_time >= starts[i] - 1e-9 ? images[i][at] : word
        }
        return word
    })
    return Scene(size, fps, duration, cut)
}

private fn timed_image(shot: Shot, fallback: color) {
    return shot_image(shot, shot.background == none ? fallback : shot.background)
}
