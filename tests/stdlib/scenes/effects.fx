// For effects.c.

param offset = (0.0, 0.0)
param reach = (0.0, 0.0)
param on = true
param probe = 0

// Clear, translucent and opaque pixels. Some have more light than their alpha can carry.
cell = ivec2(pixel.position / pixel.width)
pattern = shader(
    (
        3 * random(cell.x + 1000 * cell.y) * float(cell.x % 3 != 0),
        pixel.uv.y * pixel.uv.x * float(cell.x % 3 != 0),
        0,
        [0.0, 0.3, 1.0, 0.6][cell.y % 4],
    ),
    premultiplied: true,
)

fn own(frame: Image) => sample(frame, pixel.uv)

fn light_of(frame: Image, by: vec2 = 0) {
    return sample(frame, pixel.uv + by / frame_size, premultiplied: true)
}

fn shift(by: vec2, within: vec2, stage: enum = .linear) -> Effect {
    return effect(fn(frame) => light_of(frame, by), within, stage, premultiplied: true)
}

fn gain(by: float) => effect(fn(frame) => light_of(frame).rgb * by, premultiplied: true)

// It adds the frame's mean, with the red and the green changing places.
fn add_mean(stage: enum = .linear) -> Effect {
    return effect(
        fn(frame, mean) => light_of(frame).rgb + sample(mean, 0.5).rgb,
        stage: stage,
        gather: fn(frame) => light_of(frame).grb,
        summary: fn(small) =>
            image_of(map((1, 1), fn(at) => sample(small, 0.5, footprint: 1))),
        premultiplied: true,
    )
}

overview = effect(
    fn(frame, small) => sample(small, pixel.uv),
    gather: fn(frame) => (pixel.uv, 1),
)

fn show(post: [Effect], transition: enum = .cut) {
    return shot(1s, pattern, post: post, transition: transition, transition_time: 0.5s)
}

main = scene(
    fps: 4,
    shots: [
        show([]),
        show([
            effect(own),
            effect(fn(frame) => own(frame).rgb, reach: 50),
            effect(fn(frame, small) => own(frame), gather: own),
            effect(own, unbounded, .display),
        ]),
        show([
            effect(fn(frame) => (0, 1, 0, 1), enabled: probe == 0),
            effect(fn(frame) => (0, 1, 0), enabled: probe == 1),
            effect(fn(frame) => own(frame) * (1, 1, 1, 0.5), enabled: probe == 2),
        ]),
        show(shift(offset, reach, enabled: on)),
        show(shift(offset, 0)),
        show(shift(offset, unbounded)),
        show([
            shift(offset * fract(time), offset * fract(time)),
            shift(offset, offset, .display),
        ]),
        show(overview),
        show(add_mean()),
        show([gain(2), add_mean(), shift(offset, offset), add_mean(.display)], .crossfade),
        show(shift(offset, offset), .light_sweep),
        show([gain(1), add_mean()]),
        show([gain(5), add_mean()], .morph),
    ],
)
