// A post chain with two prepasses, and AOVs of the scene's own, over light that is a formula.

import std.core.intrinsics (extended)
import std.render.aov (Aov)
import std.render.pixels (encode_outputs)
import std.render.region (frame_pixel, pixel_index, region_size)
import std.render.request (Plane, Setting, is_aov_run)
import std.film.look (Look, apply_look, look_margin)

param first = 2.0
param second = 3.0
param shift = 11

here = frame_pixel(pixel_index)

// It never passes 1, so only the first bloom gives the second any light over its threshold.
spots = (here.x + int(40 * scene_time)) % 23 < 9 && here.y % 31 < 12 ? (1, 0.9, 0.7) : 0.02

fn moved(frame) => sample(frame, pixel.uv + (shift, -shift) / (40, 120))

post = Look(
    .reinhard,
    post: [
        bloom(first, 0.2),
        effect(moved, reach: 11 * 9),
        effect(fn(frame) => sample(frame, pixel.uv).rgb * 0.9),
        bloom(second, 1),
        aberration(4),
    ],
)

drawn = encode_outputs(apply_look(vec4(spots, 1), Aov(), false, post))
own = record(place: vec2(here), count: -20_000_000 - here.y, is_apart: is_aov_run() ? 1.0 : 0.0)
plain = scene(shot(1s), size: (40, 120), fps: 10)

main = with(
    plain,
    image: map(
        region_size,
        fn(at) => extended(drawn[at], "own", bind(own, pixel_index, at)),
    ),
    margin: look_margin(post, 0),
    planes: flatten([
        plain.planes,
        Plane("place", "own.place"),
        Plane("count", "own.count", own_run: 7),
        Plane("with", "own.is_apart"),
        Plane("apart", "own.is_apart", own_run: 2),
        Plane("wide", ["own", "word"]),
        Plane("odd", "word", Setting("passes", 2)),
    ]),
)
