// For shaders.c.

param probe = 0
param place = (0.0, 0.0)
param size = (1.0, 1.0)
param pivot = (0.0, 0.0)
param turn = 0.0
param stretch = (1.0, 1.0)
param fade = 1.0
param zoom = 1.0
param box = 0.0
param moment = 0.0

// The pixel.

wave = pixel.centered.x * pixel.centered.y + sin(pixel.position.x / 200) * pixel.uv.y

fn slope_in_a_branch() {
    var power = 1.0
    for i in range(0, probe - 1) {
        power *= pixel.uv.x
    }
    if int(pixel.uv.y * 7) % 2 == 0 {
        return dFdx(power)
    }
    return dFdx(dFdx(power))
}

fields = [
    vec3(pixel.uv, pixel.width),
    vec3(pixel.position / 1000, 0),
    vec3(pixel.centered, 0),
    vec3(dFdx(wave), dFdy(wave), fwidth(wave)),
    vec3(slope_in_a_branch(), 0, 0),
    vec3(pixel.index, dFdx(pixel.index.x) + 2 * dFdy(pixel.index.y)),
][probe]

fn placed(layer: Layer) => group(layer, (place, 0), (0, 0, turn), (stretch, 1))

// Sampling.

texels = image_of(map((5, 3), fn(at) {
    return color(at.x * at.x / 20, at.y - 1.5, (at.x + at.y) % 2, 0.25 + at.x * at.y / 16)
}))
spread = (pixel.uv - 0.5) * zoom + 0.513
wraps = [.clamp, .repeat, .mirror]
samples = [
    [for wrap in wraps: sample(texels, spread, wrap)],
    [for wrap in wraps: sample(texels, spread, wrap, .nearest)],
    [for wrap in wraps: sample(texels, spread, wrap, .cubic)],
    [for wrap in wraps: texel(texels, pixel.index - (20, 11), wrap)],
]
photo = image("../../pins/assets/photo.png")
reel = video("../../pins/assets/reel.gif")

fn only(value) => sample(image_of(map((1, 1), fn(at) => value)), 0.5, premultiplied: true)

kinds = [
    only(true),
    only(-7),
    only(2.5),
    only(vec2(-1, 3)),
    only(vec3(4, -5, 0.5)),
    only(vec4(4, -2, 1, 0.25)),
    sample(image_of(map((1, 1), fn(at) => vec4(16, -2, 1, 0.25))), 0.5),
    sample(
        image_of(map((1, 1), fn(at) => vec4(4, -2, 1, 0)), true),
        0.5,
        premultiplied: true,
    ),
]
_kinds = map(len(kinds), fn(i) => kinds[i])
_boxed = map(1, fn(i) => sample(texels, 0.5, footprint: (3 / 5, 1), premultiplied: true))

// Layers, drawn directly and to an image.

dots = simulate(emitter(40, size: 90, speed: 40), vortex(), rate: 4)
layers = [
    shader(color(pixel.uv, time, 0.5), (100, 100), (700, 500)),
    picture(reel, (900, 50), (500, 0)),
    mesh(cube, 70, lit: false),
    points(dots, 120, color: (1, 0.3, 0.1), opacity: 0.7, blend: .alpha),
    label("fx", (time * 300, 600), 400),
]
view = orbit(250, azimuth: time)

fn at_moment(shown: [Layer], camera: Camera = orbit()) {
    return shot(1s, clip(shown, at: moment), bind(camera, time, moment))
}

// Feedback.

decay = feedback(
    (3, 2),
    fn(before) =>
        [shader(color(sample(before, pixel.uv).rgb * (0.5, -1.5, 1) + (time, 1, 1)))],
    rate: 4,
)
total = feedback(
    (2, 2),
    fn(before) => [shader(color(sample(before, pixel.uv).rgb + sample(decay, 0.5).b))],
    rate: 3,
)
veil = feedback(
    (7, 5),
    fn(before) => [picture(before), rect(0, frame_size, #ff0000, opacity: 0.25)],
    rate: 4,
)

warmed = feedback((1, 1), rate: 4, warmup: 1s, next: fn(before) {
    return shader(color(texel(before, 0).rgb + (time, dt, 1)))
})

board = (37, 23)

fn live_or_die(before: Image) {
    let cell = ivec2(pixel.uv * vec2(board))
    var near = 0.0
    for y in -1..2 {
        for x in -1..2 {
            near += sample(before, pixel.uv + vec2(x, y) / vec2(board), wrap: .repeat).r
        }
    }
    let is_seed =
        (cell.x * cell.x + 3 * cell.y * cell.x + 5 * cell.y * cell.y * cell.y) % 7 < 3
    let lives = near == 3 || near == 4 && sample(before, pixel.uv).r == 1
    return shader(color(float(time < 1.5 ? is_seed : lives)))
}

life = feedback(board, live_or_die, rate: 1)

_decay = map(1, fn(i) => sample(decay, 0.5, premultiplied: true))
_total = map(1, fn(i) => sample(total, 0.5).r)
_warmed = map(1, fn(i) => texel(warmed, 0))
_veil = map(1, fn(i) => sample(veil, (0.9, 0.1), premultiplied: true))

main = scene(
    fps: 1,
    shots: [
        shot(1s, shader(fields)),
        shot(1s, placed(shader(fields, 0, size, pivot, fade, box))),
        shot(1s, placed(rect(0, size, #ffffff, pivot, opacity: fade, radius: box))),
        shot(1s, shader(flatten(samples)[probe])),
        shot(1s, shader(sample(photo, pixel.uv * zoom, wrap: .repeat))),
        at_moment(shader(sample(reel, pixel.uv))),
        at_moment(picture(reel, size: frame_size)),
        at_moment(layers, view),
        at_moment(picture(render(layers, view))),
        at_moment(picture(render(picture(render(layers, view))))),
        at_moment(picture(feedback((61, 37), fn(before) => layers, 4, view))),
        shot(1s, picture(render(shader(fields), size: (20, 30)), size: frame_size)),
        at_moment(picture(life)),
    ],
)
