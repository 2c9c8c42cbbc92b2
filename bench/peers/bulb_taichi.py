"""The marcher of bench/bulb.fx in Taichi, on every core. Prints the seconds that a frame takes.

usage: bulb_taichi.py PICTURE.png

It has the same camera, bounding sphere, distance estimate without trigonometry, half-pixel hits and
four-point normals. It casts one ray a pixel, where ours casts four at edges.
"""

import math
import sys
import time

import taichi as ti
from taichi.math import vec2, vec3

WIDTH, HEIGHT = 960, 540
FOCAL = HEIGHT / 2 / math.tan(math.radians(53.13) / 2)
DISTANCE = 2.6
ELEVATION = math.radians(22.62)
BOUND = 1.02 * 2 ** (1 / 7)
ITERATIONS = 12
STEPS = 400
FRAMES = 10

ti.init(arch=ti.cpu, offline_cache=False, log_level=ti.ERROR)
picture = ti.Vector.field(3, ti.u8, (WIDTH, HEIGHT))


@ti.func
def squared(z: vec2) -> vec2:
    return vec2(z.x * z.x - z.y * z.y, 2 * z.x * z.y)


@ti.func
def estimate(position: vec3) -> ti.f32:
    c = vec3(position.x, -position.z, position.y)
    z, square, growth = c, c.norm_sqr(), 1.0
    for _ in range(ITERATIONS):
        across = ti.sqrt(z.x * z.x + z.y * z.y + 1e-30)
        around = squared(squared(squared(z.xy * (1 / across))))
        up = squared(squared(squared(vec2(across, z.z))))
        growth = 8 * square * square * square * ti.sqrt(square) * growth + 1
        z = vec3(around * up.x, up.y) + c
        square = z.norm_sqr()
        if square > 4:
            break
    return 0.25 * ti.log(square) * ti.sqrt(square) / growth


@ti.func
def shade(position: vec3, reach: ti.f32, light: vec3) -> ti.f32:
    slope = vec3(0)
    for way in ti.static([(1, -1, -1), (-1, -1, 1), (-1, 1, -1), (1, 1, 1)]):
        slope += vec3(way) * estimate(position + vec3(way) * reach)
    return 0.15 + 0.85 * ti.max(slope.normalized(1e-12).dot(light), 0)


@ti.kernel
def render(azimuth: ti.f32):  # type: ignore[no-untyped-def]  # noqa: ANN201 (Taichi refuses it)
    for x, y in picture:
        back = vec3(
            ti.cos(ELEVATION) * ti.sin(azimuth),
            ti.sin(ELEVATION),
            ti.cos(ELEVATION) * ti.cos(azimuth),
        )
        right = vec3(ti.cos(azimuth), 0, -ti.sin(azimuth))
        up = back.cross(right)
        eye = back * DISTANCE
        way = right * (x + 0.5 - WIDTH / 2) + up * (y + 0.5 - HEIGHT / 2) - back * FOCAL
        way = way.normalized()
        nearest = -eye.dot(way)
        half = BOUND * BOUND - (eye + way * nearest).norm_sqr()
        level = 0.0
        if half > 0:
            t, end = nearest - ti.sqrt(half), nearest + ti.sqrt(half)
            for _ in range(STEPS):
                here, width = estimate(eye + way * t), t * (0.5 / FOCAL)
                if here < width:
                    level = shade(eye + way * t, 0.6 * width, (back + up - right).normalized())
                    break
                t += here
                if t > end:
                    break
        picture[x, y] = ti.cast(vec3(255 * level ** (1 / 2.2)), ti.u8)


if __name__ == "__main__":
    render(0)
    ti.tools.imwrite(picture.to_numpy(), sys.argv[1])
    started = time.perf_counter()
    for frame in range(1, FRAMES + 1):
        render(math.radians(frame / 3))
        ti.sync()
    print((time.perf_counter() - started) / FRAMES)
