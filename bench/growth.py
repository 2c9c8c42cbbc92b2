"""Measures how costs grow with a scene, beside another build of fxc. Run it by bench/growth.

The builds take turns, so that a change in the machine's speed falls on both.
"""

import argparse
import fnmatch
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import growth_scenes as scenes
from builds import Build, NoFigure, tools_of
from harness import machine
from rows import PRESET_FRAMES, PRESETS, preset_seconds

FIRST_RELEASE = "5e657c4"

Measure = Callable[[Build], float]
Figure = float | NoFigure


@dataclass(frozen=True)
class Table:
    """Takes measurements and prints them, with our build first."""

    builds: Sequence[Build]
    folder: Path  # for the scenes
    runs: int | None

    def scene(self, name: str, text: str) -> Path:
        path = self.folder / f"{name}.fx"
        path.write_text(text)
        return path

    def line(
        self, label: str, unit: str, measure: Measure, runs: int = 1, most: float | None = None
    ) -> list[Figure]:
        samples: dict[Build, list[float]] = {build: [] for build in self.builds}
        failures: dict[Build, NoFigure] = {}
        for _ in range(self.runs or runs):
            for build in (build for build in self.builds if build not in failures):
                try:
                    samples[build].append(measure(build))
                except NoFigure as failure:
                    failures[build] = failure
        figures = [failures.get(b) or statistics.median(samples[b]) for b in self.builds]
        judge(label, unit, figures, most)
        for build, reason in failures.items():
            print(f"      {build.name}: {reason.args[1][:160]}", flush=True)
        return figures


def show(label: str, unit: str, figures: Sequence[Figure], remark: str = "") -> None:
    cells = (f.args[0] if isinstance(f, NoFigure) else f"{f:.2f} {unit:<3}" for f in figures)
    print(f"  {label:<26}{''.join(f'{cell:>14}' for cell in cells)}  {remark}".rstrip(), flush=True)


def ratio(over: Figure, under: Figure) -> Figure:
    if isinstance(over, NoFigure) or isinstance(under, NoFigure):
        return NoFigure("-")
    return over / under


def meets(figure: Figure, most: float | None) -> bool:
    return not isinstance(figure, NoFigure) and (most is None or figure <= most)


def judge(label: str, unit: str, figures: Sequence[Figure], most: float | None) -> bool:
    """Shows some figures, and gives whether the first, which is ours, meets its aim."""
    is_met = meets(figures[0], most)
    aim = "" if most is None else f"at most {most:g}: {'met' if is_met else 'MISSED'}"
    show(label, unit, figures, aim)
    return is_met


def judge_beside(figures: Sequence[Figure], most: float) -> bool:
    if len(figures) == 1 or isinstance(figures[1], NoFigure):
        return meets(figures[0], None)
    return judge("ours over the other's", "x", [ratio(*figures)], most)


@dataclass(frozen=True)
class Row:
    name: str
    summary: str
    run: Callable[[Table], bool]  # gives whether the aims are met


def cold(scene: Path) -> Measure:
    return lambda build: build.compile(scene).seconds


def growth(name: str, what: str, scene: scenes.Scene, few: int, aims: dict[int, float]) -> Row:
    """`aims` holds, for each larger count, the most times as long that it may take."""

    def run(table: Table) -> bool:
        def compile_cold(count: int) -> list[Figure]:
            measure = cold(table.scene(f"{name}-{count}", scene(count)))
            return table.line(f"{count:,}", "s", measure, runs=3)

        base = compile_cold(few)
        met = [
            judge(f"{many:,} over {few:,}", "x", list(map(ratio, compile_cold(many), base)), most)
            for many, most in aims.items()
        ]
        return all(met)

    return Row(name, f"a cold compile of {what}", run)


def like_things() -> Iterator[Row]:
    hundred = {100: 4.0}
    for name, what, frame, item, aims in (
        ("meshes", "grouped meshes", scenes.LAYERS, scenes.grouped_mesh, {30: 1.5, 1000: 4.0}),
        ("emitters", "emitters", scenes.EMITTERS, scenes.emitter, hundred),
        ("forces", "forces", scenes.FORCES, scenes.force, hundred),
        ("points", "point layers", scenes.LAYERS, scenes.points, hundred),
        ("surfaces", "surfaces", scenes.LAYERS, scenes.surface, hundred),
        ("faded", "faded groups", scenes.LAYERS, scenes.faded_group, hundred),
        ("simulations", "simulations", scenes.LAYERS, scenes.shown_simulation, hundred),
        ("shots", "differing shots", scenes.SHOTS, scenes.shot, hundred),
    ):
        yield growth(name, what, scenes.comprehension(frame, item), 3, aims)
        written = scenes.by_hand(frame, item)
        yield growth(f"{name}-by-hand", f"{what}, each written out", written, 3, aims)


def unlike_things() -> Iterator[Row]:
    x = "particle.position.x"
    for name, frame, item, variable in (
        ("meshes", scenes.LAYERS, "group(mesh(cube, 9), position: (50 * WAVE, 0, 0))", "time"),
        ("emitters", scenes.EMITTERS, "emitter(50, speed: 20 * WAVE)", "particle.random"),
        ("forces", scenes.FORCES, "attractor(strength: 20 * WAVE)", x),
        ("points", scenes.LAYERS, "points(dust, size: 6 + 4 * WAVE)", x),
        ("surfaces", scenes.LAYERS, "surface(sphere(9), (WAVE, 0.5, 0.5))", "point.x"),
        ("shots", scenes.SHOTS, "shot(1s, points(dust, size: 6 + 4 * WAVE))", x),
    ):
        scene = scenes.expressions(frame, item, variable)
        yield growth(f"{name}-formulas", f"{name} with a formula each", scene, 3, {30: 10})


def long_texts() -> Iterator[Row]:
    keys, first, last = "result = keys(", "n0 = time", "result = n{}"
    for name, what, count, text in (
        ("keys", "keys", 100_000, (keys, "{}s: {}.5,", ")")),
        ("vector-keys", "eased vector keys", 100_000, (keys, "{}s ease_in: ({}.5, 1, 2),", ")")),
        ("nodes", "nodes of arithmetic", 10_000, (first, "n{} = n{} * 0.5 + 1.5", last)),
        ("keyed-nodes", "keyed nodes", 10_000, (first, "n{} = n{} + keys(0s: 1, 2s: 3)", last)),
    ):
        # Half as much again as linear, for the tables that outgrow the processor's caches.
        yield growth(name, what, scenes.lines(*text), count // 10, {count: 15})


def examples(table: Table) -> bool:
    def compile_own(name: str) -> list[Figure]:
        return table.line(name, "s", lambda build: build.compile(build.examples() / name).seconds)

    def total(figures: Sequence[Figure]) -> Figure:
        seconds = [figure for figure in figures if not isinstance(figure, NoFigure)]
        return sum(seconds) if len(seconds) == len(figures) else NoFigure("-")

    names = [{path.name for path in build.examples().glob("*.fx")} for build in table.builds]
    lines = [compile_own(name) for name in sorted(set.intersection(*names))]
    totals = [total(column) for column in zip(*lines, strict=True)]
    show("together", "s", totals)
    return judge_beside(totals, 0.5)


def edits(table: Table) -> bool:
    def after(name: str, each: int, text: str) -> bool:
        before = table.scene(f"edits-{each}", scenes.edited(each))
        scene = table.scene(f"edits-{name.replace(' ', '-')}", text)

        def measure(build: Build) -> float:
            # A copy, so that no edit finds the kernels of another.
            unedited = build.scratch / f"unedited-{each}"
            build.compile(before, unedited)
            with tempfile.TemporaryDirectory(dir=build.scratch) as cache:
                shutil.copytree(unedited, cache, dirs_exist_ok=True)
                return build.compile(scene, Path(cache)).seconds

        return meets(table.line(name, "s", measure, runs=3, most=1)[0], 1)

    layers = {"point layer": scenes.points, "mesh": scenes.grouped_mesh, "surface": scenes.surface}
    met = [
        after(f"a {nth} {kind}", each, scenes.edited(each, layer))
        for each, nth in ((1, "second"), (2, "third"))
        for kind, layer in layers.items()
    ]
    met += [after(f"a count of {n}", 2, scenes.edited(2, count=n)) for n in (1_300, 1_000_000)]
    return all(met)


def memory(table: Table) -> bool:
    def peaks(count: int) -> list[Figure]:
        scene = table.scene(f"memory-{count}", scenes.crossfades(count))
        # A frame in each transition and one after it.
        options = ("--size", "3840x2160", "--frames", f"3-{30 * count - 1}:15")

        def measure(build: Build) -> float:
            build.compile_warm(scene)
            return build.play(*build.in_one_process(), *options, "--digest").mebibytes

        return table.line(str(count), "MiB", measure)

    few = peaks(5)
    return judge("50 over 5", "x", list(map(ratio, peaks(50), few)), 1.2)


def frame(name: str) -> Row:
    def measure(build: Build) -> float:
        stats = build.scratch / "stats.json"
        build.compile_warm(build.examples() / f"{name}.fx")
        build.play(*PRESET_FRAMES, "--stats", stats)
        return preset_seconds(json.loads(stats.read_text())["by_frame"]) * 1e3

    def run(table: Table) -> bool:
        return judge_beside(table.line("a frame", "ms", measure, runs=21), 1.1)

    return Row(f"frame-{name}", "the steps and the picture of a 1080p frame", run)


ROWS = [
    *like_things(),
    *unlike_things(),
    *long_texts(),
    Row("examples", "a cold compile of each example that both builds have", examples),
    Row("edits", "a compile after one edit, with the cache warm", edits),
    Row("memory", "the peak memory of playing shots at 3840x2160", memory),
    *map(frame, ("free_swarm", *PRESETS)),
]


def parse_arguments() -> tuple[argparse.Namespace, list[Row]]:
    parser = argparse.ArgumentParser(
        prog="bench/growth",
        description="Measure how costs grow with a scene. Compiles are in processor time, with\n"
        "the C compiler's. The exit status is 1 if an aim is missed.",
        epilog="rows:\n" + "\n".join(f"  {row.name:<24} {row.summary}" for row in ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="a name, or a pattern such as 'frame-*'")
    add("--tools", type=Path, required=True, metavar="FOLDER", help="default: build this tree")
    add("--beside", default=FIRST_RELEASE, metavar="BUILD", help="a folder or a git revision: 0.1")
    add("--alone", action="store_true", help="measure no other build")
    add("--limit", type=float, default=180, metavar="SECONDS", help="cut off a run after: 180")
    add("--runs", type=int, help="take the median of this many, in place of each row's own number")
    add("--keep", type=Path, metavar="FOLDER", help="write the scenes here")
    arguments = parser.parse_args()
    for pattern in arguments.rows:
        if not fnmatch.filter((row.name for row in ROWS), pattern):
            parser.error(f"no row is named {pattern}; --help lists them")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not 0 < arguments.limit < 1e6:
        parser.error("--limit must be above 0 and under a million")
    if not (arguments.tools / "fxc").is_file():
        parser.error(f"{arguments.tools} holds no fxc")
    patterns = arguments.rows or ["*"]
    return arguments, [row for row in ROWS if any(fnmatch.fnmatch(row.name, p) for p in patterns)]


def main() -> None:
    arguments, rows = parse_arguments()
    tools = {"ours": arguments.tools.resolve()}
    if not arguments.alone:
        tools["the other"] = tools_of(arguments.beside)
    print(f"{machine()}. " + "; ".join(f"{name}: {path}" for name, path in tools.items()))
    missed = []
    with tempfile.TemporaryDirectory() as scratch:
        builds = [
            Build(name, path, Path(tempfile.mkdtemp(dir=scratch)), arguments.limit)
            for name, path in tools.items()
        ]
        table = Table(builds, arguments.keep or Path(scratch), arguments.runs)
        table.folder.mkdir(parents=True, exist_ok=True)
        for row in rows:
            heads = "".join(f"{name:>14}" for name in tools)
            print(f"\n{row.name}: {row.summary}\n{'':<28}{heads}", flush=True)
            if not row.run(table):
                missed.append(row.name)
    if missed:
        sys.exit(f"\nmissed: {' '.join(missed)}")


if __name__ == "__main__":
    main()
