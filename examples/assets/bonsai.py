"""Grows a cherry bonsai and writes it as a scanner would: coloured points in their light, Z up."""

import cmath
import math
import random
import struct
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

Vector = tuple[float, float, float]
UP = (0.0, 0.0, 1.0)
SUN = (-0.62, -0.42, 0.66)
CELL = 0.022  # of the grid that casts shadows; the tree is about 1 high
chance = random.Random(7)


@dataclass
class Point:
    place: Vector
    normal: Vector
    albedo: Vector
    radius: float
    is_petal: bool = False


def add(a: Vector, b: Vector, times: float = 1) -> Vector:
    return (a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times)


def scaled(a: Vector, times: float) -> Vector:
    return add((0, 0, 0), a, times)


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return add(a, add(b, a, -1), share)


def dot(a: Vector, b: Vector) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def unit(a: Vector) -> Vector:
    return scaled(a, 1 / math.hypot(*a))


def any_way() -> Vector:
    return unit((chance.gauss(0, 1), chance.gauss(0, 1), chance.gauss(0, 1)))


def around(axis: Vector, angle: float) -> Vector:
    side = unit(add((0.1, 1, 0), axis, -dot(axis, (0.1, 1, 0))))
    (a, b, c), (d, e, f) = axis, side
    across = (b * f - c * e, c * d - a * f, a * e - b * d)
    return add(scaled(side, math.cos(angle)), across, math.sin(angle))


def even(count: int) -> Iterator[tuple[float, float]]:
    """Places that fill a unit square with no gaps."""
    return (((i + 0.5) / count, i * 0.6180339887 % 1) for i in range(count))


def smoothed(path: list[Vector]) -> list[Vector]:
    for _ in range(3):
        corners = [mix(a, b, share) for a, b in pairwise(path) for share in (0.25, 0.75)]
        path = [path[0], *corners, path[-1]]
    return path


def limb(path: list[Vector], base: float, tip: float) -> Iterator[Point]:
    path = smoothed(path)
    reached = [0.0]
    for a, b in pairwise(path):
        reached.append(reached[-1] + math.dist(a, b))
    part = 0
    for area, turn in even(int(reached[-1] * (base + tip + 0.002) * 105_000)):
        width = math.sqrt(base**2 + (tip**2 - base**2) * area)
        far = reached[-1] * (base - width) / (base - tip)
        while reached[part + 1] < far:
            part += 1
        a, b = path[part : part + 2]
        middle = mix(a, b, (far - reached[part]) / math.dist(a, b))
        normal = around(unit(add(b, a, -1)), math.tau * turn)
        ridge = math.sin(5 * math.tau * turn + 19 * far + 1.5 * math.sin(33 * far))
        bark = scaled((0.17, 0.1, 0.07), 1 + 0.5 * ridge + chance.uniform(-0.25, 0.25))
        place = add(middle, normal, width * (1 + 0.11 * ridge))
        yield Point(place, normal, bark, min(0.004, 0.0016 + width / 5))


def blossom(middle: Vector) -> Iterator[Point]:
    facing = unit(add(any_way(), UP, 0.6))
    pink = mix((0.95, 0.25, 0.4), (1, 0.78, 0.8), chance.random() ** 0.7)
    size = chance.uniform(0.0035, 0.0056)
    for petal in range(5):
        place = add(middle, around(facing, math.tau * petal / 5), size)
        yield Point(place, facing, scaled(pink, chance.uniform(0.85, 1)), 0.55 * size, True)


def bough(start: Vector, end: Vector, width: float, spread: float) -> Iterator[Point]:
    """A crooked branch, with twigs that carry a flat cloud of blossom."""
    path = [start, *(add(mix(start, end, t), any_way(), 0.035) for t in (0.33, 0.66)), end]
    yield from limb(path, width, 0.005)
    for area, turn in even(int(1150 * spread**2)):
        way = cmath.rect(spread * math.sqrt(area), math.tau * turn)
        tip = add(add(end, (way.real, way.imag, 0.02 + 0.4 * spread * (1 - area))), any_way(), 0.02)
        root = mix(path[2], end, chance.uniform(0.5, 1))
        yield from limb([root, add(mix(root, tip, 0.6), UP, -0.02), tip], 0.0035, 0.001)
        for _ in range(chance.randrange(20, 48)):
            x, y, z = scaled(any_way(), 0.044 * chance.random() ** 0.45)
            yield from blossom(add(tip, (x, y, 0.65 * z)))


def tree() -> Iterator[Point]:
    trunk: list[Vector] = [(-0.06, 0, 0.08), (-0.08, 0, 0.2), (0.11, -0.03, 0.31)]
    trunk += [(0.08, 0.03, 0.45), (-0.1, 0, 0.54), (-0.03, -0.02, 0.68), (0.02, 0, 0.76)]
    yield from limb(trunk, 0.062, 0.012)
    for root in range(6):
        way = around(UP, root + chance.uniform(0, 0.5))
        knee = add((-0.065, 0, 0.13), way, 0.07)
        yield from limb([(-0.06, 0, 0.19), knee, add((-0.065, 0, 0.1), way, 0.15)], 0.026, 0.006)
    yield from bough((0.08, -0.01, 0.36), (0.44, -0.04, 0.4), 0.024, 0.17)
    yield from bough((0.02, 0.02, 0.48), (-0.36, -0.05, 0.5), 0.021, 0.17)
    yield from bough((0.02, 0.02, 0.48), (0.08, 0.24, 0.54), 0.016, 0.14)
    yield from bough((-0.06, 0, 0.58), (0.25, -0.08, 0.62), 0.016, 0.15)
    yield from bough((-0.04, -0.01, 0.64), (-0.2, 0.07, 0.69), 0.013, 0.12)
    yield from bough((-0.02, -0.01, 0.69), (0.02, -0.01, 0.79), 0.012, 0.16)


def pot() -> Iterator[Point]:
    for height, turn in even(7000):
        x, y, _ = around(UP, math.tau * turn)
        wide = 0.2 + 0.085 * math.sqrt(height) + (0.008 if height > 0.86 else 0)
        normal = unit((x, y, 0.9 if height > 0.93 else -0.5 * (1 - height)))
        run = height + 0.12 * math.sin(math.tau * 9 * turn) + chance.uniform(-0.08, 0.08)
        glaze = mix((0.015, 0.05, 0.1), (0.08, 0.24, 0.3), min(max(run, 0), 1) ** 2)
        yield Point((x * wide, 0.72 * y * wide, 0.1 * height), normal, glaze, 0.0042)
    for area, turn in even(5500):
        x, y, _ = scaled(around(UP, math.tau * turn), 0.288 * math.sqrt(area))
        tuft = math.sin(47 * x + 3 * math.sin(31 * y)) * math.sin(41 * y + 2 * math.sin(37 * x))
        moss = mix(
            (0.025, 0.055, 0.015), (0.17, 0.25, 0.05), 0.4 + 0.3 * tuft + 0.3 * chance.random()
        )
        height = 0.098 + (1 - area) ** 0.5 * (0.022 + 0.007 * tuft) + 0.003 * chance.random()
        yield Point((x, 0.72 * y, height), unit(add(UP, any_way(), 0.4)), moss, 0.004)


def cell_of(place: Vector) -> tuple[int, ...]:
    return tuple(math.floor(part / CELL) for part in place)


def light_on(point: Point, cover: Counter[tuple[int, ...]]) -> Vector:
    def reaching(way: Vector, steps: int) -> float:
        start = add(add(point.place, point.normal, CELL), any_way(), CELL / 2)
        passed = (cover[cell_of(add(start, way, CELL * step))] for step in range(1, steps))
        return math.exp(-sum(min(count, 40) for count in passed) / 42)

    def facing(way: Vector) -> float:
        cosine = dot(point.normal, way)
        return 0.65 + 0.35 * abs(cosine) if point.is_petal else max(cosine, 0)

    sky = sum(reaching(unit(add(any_way(), point.normal, 1.1)), 6) for _ in range(6)) / 6
    back = (0.8, 0.5, 0.33)
    light = scaled((0.36, 0.17, 0.28) if point.is_petal else (0.25, 0.27, 0.4), 0.2 + 0.7 * sky)
    light = add(light, (1.2, 1.05, 0.88), facing(SUN) * reaching(SUN, 22))
    return add(light, (0.12, 0.18, 0.34), facing(back) * reaching(back, 12))


def srgb(light: float) -> int:
    return round(255 * (12.92 * light if light < 0.0031308 else 1.055 * light ** (1 / 2.4) - 0.055))


def main() -> None:
    points = [*tree(), *pot()]
    cover = Counter(cell_of(point.place) for point in points)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property short {axis}" for axis in "xyz"]
    header += [f"property uchar {name}" for name in ("red", "green", "blue", "radius")]
    sys.stdout.buffer.write("\n".join([*header, "end_header\n"]).encode())
    for point in points:
        lit = zip(point.albedo, light_on(point, cover), strict=True)
        color = (srgb(min(albedo * light, 1)) for albedo, light in lit)
        place = (round(4000 * part) for part in point.place)
        sys.stdout.buffer.write(struct.pack("<3h4B", *place, *color, round(4000 * point.radius)))


main()
