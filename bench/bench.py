"""Times fxc and fxplay beside their peers, and prints medians and ratios. Run it by bench/run.

A row is one line of ROWS: a name, and functions that each take one measurement in seconds. The
contestants of a row take turns, so that a change in the machine's speed falls on all of them.
"""

import argparse
import json
import os
import platform
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent
BOIDS = BENCH / "boids.fx"
BULB = BENCH / "bulb.fx"
DAM = BENCH / "dam.fx"
SWARM = BENCH.parent / "examples" / "free_swarm.fx"
PRESETS = (
    "free_swarm",
    "krill_cloud",
    "follow_path",
    "technical_network",
    "vortex",
    "violet_filaments",
)


@dataclass(frozen=True)
class Bench:
    """Runs programs, with every cache and output in a scratch folder."""

    tools: Path
    scratch: Path

    def run(self, *command: str | Path, cache: str = "warm") -> str:
        folder = str(self.scratch / cache)
        caches = ("XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "WARP_CACHE_PATH", "PYTHONPYCACHEPREFIX")
        environment = os.environ | dict.fromkeys(caches, folder)
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
        return result.stdout

    def compile(self, scene: Path, *options: str, cache: str = "warm") -> Path:
        pack = self.scratch / "scene.pack"
        self.run(self.tools / "fxc", scene, "-o", pack, *options, cache=cache)
        return pack

    def play(self, pack: Path, *options: str) -> str:
        return self.run(self.tools / "fxplay", pack, "--device", "cpu", *options)

    def frame_costs(self, pack: Path, *options: str) -> list[dict[str, Any]]:
        return list(json.loads(self.play(pack, "--stats", "-", *options))["by_frame"])


Measure = Callable[[Bench], float]


@dataclass(frozen=True)
class Row:
    name: str
    summary: str
    ours: Measure
    peers: Mapping[str, Measure] = field(default_factory=dict)
    runs: int = 5
    check: Callable[[Bench], str] | None = None  # that the contestants did the same work


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def peer(script: str, argument: str) -> Measure:
    """A program in peers/, whose last line is its own measurement."""
    path = BENCH / "peers" / script
    return lambda bench: float(bench.run(sys.executable, path, argument).splitlines()[-1])


def boids(name: str, count: int, runs: int, *names: str) -> Row:
    def ours(bench: Bench) -> float:
        # At 60 frames a second, frame 10 follows the warm-up and frame 70 the timed steps.
        pack = bench.compile(BOIDS, f"-Dcount={count}")
        cost = bench.frame_costs(pack, "--fps", "60", "--frames", "10,70", "--size", "640x360")[1]
        return float(cost["step_seconds"] / cost["steps"])

    peers = {known: peer(f"boids_{known.lower()}.py", str(count)) for known in names}
    return Row(name, f"a step of {count:,} boids", ours, peers, runs)


def rgb_of(picture: Path) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", str(picture), "-f", "rawvideo", "-pix_fmt", "rgb24"]
    return subprocess.run([*command, "-"], capture_output=True, check=True).stdout


def bulb(name: str, shading: str) -> Row:
    options = ("--set", f"shaded={str(shading == 'shaded').lower()}")

    def ours(bench: Bench) -> float:
        costs = bench.frame_costs(bench.compile(BULB), *options, "--frames", "0-10")[1:]
        return float(statistics.mean(cost["frame_seconds"] for cost in costs))

    def theirs(bench: Bench) -> float:
        script = BENCH / "peers" / "mandelbulb.py"
        return float(bench.run(sys.executable, script, shading, bench.scratch / "theirs.png"))

    def same_silhouette(bench: Bench) -> str:
        # Our background is black, and theirs is blue.
        picture = bench.scratch / "ours.png"
        bench.play(bench.compile(BULB), "--frames", "0", "-o", str(picture))
        mine = {i for i, red in enumerate(rgb_of(picture)[::3]) if red > 0}
        rgb = rgb_of(bench.scratch / "theirs.png")
        other = {i for i in range(len(rgb) // 3) if rgb[3 * i + 2] - rgb[3 * i] < 250}
        overlap = len(mine & other) / len(mine | other)
        if overlap < 0.98:
            sys.exit(f"the silhouettes differ: they share {overlap:.1%} of their pixels")
        return f"the silhouettes share {overlap:.1%} of their pixels"

    summary = f"a 960x540 frame of bulb.fx, {shading}; only ours is antialiased"
    return Row(name, summary, ours, {"Mandelbulber": theirs}, 3, same_silhouette)


def dam(steps: int) -> Row:
    def ours(bench: Bench) -> float:
        options = ("--fps", "120", "--frames", f"1,{steps + 1}", "--size", "640x360")
        cost = bench.frame_costs(bench.compile(DAM), *options)[1]
        return float(cost["step_seconds"] / cost["steps"])

    def blender(bench: Bench) -> float:
        if not shutil.which("blender"):
            sys.exit("the dam row needs blender: apt-get install blender")
        threads = str(len(os.sched_getaffinity(0)))
        options = ("--background", "--factory-startup", "--threads", threads)
        script = ("--python-exit-code", "1", "--python", BENCH / "peers" / "dam_blender.py")
        return float(bench.run("blender", *options, *script, "--", str(steps)).splitlines()[-1])

    summary = "a step of 262,144 particles of liquid on 64 cells an axis"
    return Row("dam", summary, ours, {"Blender": blender}, runs=3)


def cold_compile(bench: Bench) -> float:
    return timed(lambda: bench.compile(SWARM, cache=f"cold-{secrets.token_hex(8)}"))


def compile_after_edit(bench: Bench) -> float:
    bench.compile(SWARM)
    text, edits = re.subn(r"#[0-9a-f]{6}\b", f"#{secrets.token_hex(3)}", SWARM.read_text())
    if not edits:
        sys.exit(f"{SWARM} has no colour to edit")
    edited = bench.scratch / "edited.fx"
    edited.write_text(text)
    return timed(lambda: bench.compile(edited))


def swarm(seconds: str, count: Callable[[dict[str, Any]], int]) -> Measure:
    """The mean over the whole film, for the flock costs more once it has gathered."""

    def measure(bench: Bench) -> float:
        options = ("--size", "1920x1080", "--fps", "60", "--frames", "0-599:5")
        costs = bench.frame_costs(bench.compile(SWARM), *options)[1:]
        return float(sum(cost[seconds] for cost in costs) / sum(map(count, costs)))

    return measure


def preset(name: str) -> Row:
    """Every step of the film is timed, and every tenth frame."""

    def ours(bench: Bench) -> float:
        pack = bench.compile(SWARM.with_name(f"{name}.fx"))
        costs = bench.frame_costs(pack, "--size", "1920x1080", "--frames", "0-299:10")[1:]
        return float(statistics.mean(c["step_seconds"] / 10 + c["frame_seconds"] for c in costs))

    return Row(name, f"{name}.fx: the steps and the picture of a 1080p frame", ours, runs=3)


def first_frame(bench: Bench) -> float:
    pack = bench.compile(SWARM)
    return timed(lambda: bench.play(pack, "--size", "1920x1080", "--frames", "0", "--digest"))


ROWS = [
    boids("boids-100k", 100_000, 5, "numba", "Warp"),
    boids("boids-1m", 1_000_000, 3, "numba"),
    dam(steps=120),
    Row(
        "compile-cold",
        "free_swarm.fx from an empty cache; Warp compiles only its boids kernel",
        cold_compile,
        {"Warp": peer("boids_warp.py", "compile")},
    ),
    Row("compile-edit", "free_swarm.fx after a colour is edited", compile_after_edit),
    Row("swarm-step", "a step of free_swarm.fx", swarm("step_seconds", lambda cost: cost["steps"])),
    Row("swarm-render", "a 1080p frame of free_swarm.fx", swarm("frame_seconds", lambda _: 1)),
    bulb("bulb", "plain"),
    bulb("bulb-shaded", "shaded"),
    Row("first-frame", "from starting fxplay to its first 1080p frame", first_frame),
    *map(preset, PRESETS),
]


def report(bench: Bench, row: Row, runs: int) -> None:
    contestants = {"fxc": row.ours, **row.peers}
    samples: dict[str, list[float]] = {name: [] for name in contestants}
    print(f"\n{row.name}: {row.summary} (median of {runs})", flush=True)
    for _ in range(runs):
        for name, measure in contestants.items():
            samples[name].append(measure(bench))
    ours = statistics.median(samples["fxc"])
    for name, times in samples.items():
        median = statistics.median(times)
        spread = f"({min(times) * 1e3:.2f} to {max(times) * 1e3:.2f})"
        remark = f"{1 / ours:.1f} a second" if name == "fxc" else f"{median / ours:.2f}x our time"
        print(f"  {name:<12} {median * 1e3:10.2f} ms  {spread:<24} {remark}", flush=True)
    if row.check:
        print(f"  {row.check(bench)}", flush=True)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Time fxc beside its peers, on the cores that this process may use.",
        epilog="rows:\n" + "\n".join(f"  {row.name:<18} {row.summary}" for row in ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    parser.add_argument("--runs", type=int, help="measurements to take the median of")
    parser.add_argument("--tools", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {row.name for row in ROWS}:
        parser.error(f"no row is named {', '.join(sorted(unknown))}; --help lists them")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    print(f"{machine()}. Warp's CPU device uses one of them.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.tools.resolve(), Path(scratch))
        for row in ROWS:
            if not arguments.rows or row.name in arguments.rows:
                report(bench, row, arguments.runs or row.runs)


if __name__ == "__main__":
    main()
