"""Scenes of any number of things, in words that every release of fxc knows."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol


class Values(Protocol):
    """The text of the values by which one of many things differs from the others."""

    def number(self, low: float, high: float) -> str: ...
    def count(self, low: int) -> str: ...
    def color(self) -> str: ...
    def layers(self, most: int, every: int, layer: Callable[["Values"], str]) -> list[str]:
        """From none to `most` layers, with one more at every `every`-th thing."""


@dataclass(frozen=True)
class Counted:
    """Expressions of a comprehension's counter."""

    counter: str = "i"

    def number(self, low: float, high: float) -> str:
        return f"({low} + {high - low:g} * fract(0.31 + {self.counter} * 0.618))"

    def count(self, low: int) -> str:
        return f"{low} + 7 * {self.counter}"

    def color(self) -> str:
        return f"({self.number(0.1, 1)}, 0.5, {self.number(1, 0.2)})"

    def layers(self, most: int, every: int, layer: Callable[[Values], str]) -> list[str]:
        inner = layer(Counted(f"({self.counter} + 3 * j)"))
        return [f"[for j in 0..div({self.counter}, {every}) % {most + 1}: {inner}]"]


class Written:
    """Literals that follow no rule, as a person would write them."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.chance = random.Random(index)

    def number(self, low: float, high: float) -> str:
        return f"{round(self.chance.uniform(low, high), 1 if high - low > 2 else 2):g}"

    def count(self, low: int) -> str:
        return str(self.chance.randrange(low, 4 * low))

    def color(self) -> str:
        return f"#{self.chance.getrandbits(24):06x}"

    def layers(self, most: int, every: int, layer: Callable[[Values], str]) -> list[str]:
        return [layer(self) for _ in range(self.index // every % (most + 1))]


def place(v: Values) -> str:
    return f"({v.number(-90, 90)}, {v.number(-50, 50)}, {v.number(-20, 20)})"


def grouped_mesh(v: Values) -> str:
    body = f"mesh(cube, {v.number(4, 12)}, {v.color()})"
    return f"group({body}, position: {place(v)}, rotation: (0, {v.number(0, 3)}, 0))"


def emitter(v: Values) -> str:
    return (
        f"emitter({v.count(50)}, center: {place(v)}, size: {v.number(2, 20)}, seed: {v.count(9)})"
    )


def force(v: Values) -> str:
    return f"attractor({place(v)}, strength: {v.number(5, 40)}, radius: {v.number(40, 150)})"


def points(v: Values, particles: str = "dust") -> str:
    return f"points({particles}, size: {v.number(2, 12)}, color: {v.color()})"


def surface(v: Values) -> str:
    return f"surface(sphere({v.number(3, 9)}, {place(v)}), {v.color()})"


def faded_group(v: Values) -> str:
    return f"group([mesh(cube, 9), {points(v)}], {place(v)}, opacity: {v.number(0.2, 0.9)})"


def simulation(v: Values) -> str:
    return f"simulate({emitter(v)}, turbulence(strength: {v.number(5, 30)}))"


def shown_simulation(v: Values) -> str:
    return points(v, simulation(v))


def shot(v: Values) -> str:
    """The first three have every kind of layer between them."""
    layers = [
        shown_simulation(v),
        *v.layers(2, 1, points),
        *v.layers(3, 2, grouped_mesh),
        *v.layers(1, 1, lambda v: f"instances(dust, fish, {v.number(2, 6)}, {v.color()})"),
        *v.layers(1, 2, lambda v: f"rect({v.number(0, 900)}, {v.number(20, 90)}, {v.color()})"),
    ]
    camera = f"orbit(distance: {v.number(150, 300)}, azimuth: {v.number(0, 6)})"
    return f"shot({v.number(1, 3)}, [{', '.join(layers)}], {camera}, transition: .crossfade)"


DUST = "dust = simulate(emitter(500), turbulence())\n"
LAYERS = DUST + "main = scene(shots: shot(1s, MANY))\n"
SHOWN = "main = scene(shots: shot(1s, points(sparks)))\n"
EMITTERS = "sparks = simulate(MANY, turbulence())\n" + SHOWN
FORCES = "sparks = simulate(emitter(500), MANY)\n" + SHOWN
SHOTS = DUST + "main = scene(shots: MANY)\n"

Scene = Callable[[int], str]


def listed(frame: str, items: list[str]) -> str:
    return frame.replace("MANY", "[\n" + "".join(f"    {item},\n" for item in items) + "]")


def comprehension(frame: str, item: Callable[[Values], str]) -> Scene:
    return lambda count: frame.replace("MANY", f"[for i in 0..{count}: {item(Counted())}]")


def by_hand(frame: str, item: Callable[[Values], str]) -> Scene:
    return lambda count: listed(frame, [item(Written(i)) for i in range(count)])


def expressions(frame: str, item: str, variable: str) -> Scene:
    """Each item has a formula of its own for WAVE, all of one length."""
    steps = ("sin({})", "abs({} - 0.5)", "fract({})", "sqrt(abs({}))", "cos({})", "min({}, 0.7)")

    def wave(i: int) -> str:
        inner, middle = steps[i % 6], steps[(i // 6 + i + 1) % 6]
        return steps[(i // 36 + 2) % 6].format(middle.format(f"3 * {inner.format(variable)}"))

    return lambda count: listed(frame, [item.replace("WAVE", wave(i)) for i in range(count)])


def lines(opening: str, line: str, closing: str) -> Scene:
    """`line` is a format, given its number and the one before."""
    ending = "main = scene(shots: shot(1s, camera: orbit(target: result)))\n"

    def scene(count: int) -> str:
        middle = (line.format(i + 1, i) for i in range(count))
        return "\n".join((opening, *middle, closing.format(count), ending))

    return scene


def crossfades(count: int) -> str:
    layers = "[points(dust, size: 9 + i), mesh(cube, 30 + i)]"
    view = f"shot(1s, {layers}, orbit(azimuth: i), transition: .crossfade, transition_time: 0.2s)"
    return SHOTS.replace("MANY", f"[for i in 0..{count}: {view}]")


def edited(each: int, *more: Callable[[Values], str], count: int = 500) -> str:
    """Some layers of each of three kinds, and then any more."""
    kinds = [*[points] * each, *[grouped_mesh] * each, *[surface] * each, *more]
    frame = LAYERS.replace("emitter(500)", f"emitter({count})")
    return listed(frame, [kind(Written(i)) for i, kind in enumerate(kinds)])
