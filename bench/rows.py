"""The rows of the benchmark: each a name, and functions that take one measurement in seconds."""

import csv
import math
import os
import re
import secrets
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import clouds
import ispc
from harness import BENCH, Bench, Measure, Row, on, peer, timed

BOIDS = BENCH / "boids.fx"
BULB = BENCH / "bulb.fx"
CLOTH = BENCH / "cloth.fx"
DAM = BENCH / "dam.fx"
SPARKS = BENCH / "sparks.fx"
TANK = BENCH / "tank.fx"
SWARM = BENCH.parent / "examples" / "free_swarm.fx"
PRESETS = (
    "krill_cloud",
    "follow_path",
    "technical_network",
    "vortex",
    "violet_filaments",
)
PRESET_FRAMES = ("--size", "1920x1080", "--frames", "0-299:10")


def boids(name: str, count: int, runs: int, *names: str) -> Row:
    def ours(bench: Bench) -> float:
        # At 60 frames a second, frame 10 follows the warm-up and frame 70 the timed steps.
        pack = bench.compile(BOIDS, f"-Dcount={count}")
        cost = bench.frame_costs(pack, "--fps", "60", "--frames", "10,70", "--size", "640x360")[1]
        return float(cost["step_seconds"] / cost["steps"])

    def same_speed(bench: Bench) -> str:
        # The birds start from other random numbers, so only the flock as a whole can agree.
        pack = bench.compile(BOIDS, f"-Dcount={count}")
        birds = csv.DictReader(bench.play(pack, "--dump", "swarm", "--at", f"{70 / 60}s").split())
        mine = statistics.fmean(math.hypot(*(float(b[f"v{a}"]) for a in "xyz")) for b in birds)
        theirs = float(ispc.run(bench, "boids", str(count))[0])
        said = f"the mean speed at the end is {mine:.4f}, and ISPC's is {theirs:.4f}"
        if abs(mine / theirs - 1) > 0.02:
            sys.exit(f"the flocks differ: {said}")
        return said

    peers = {"ISPC": ispc.peer("boids", str(count))}
    peers |= {known: peer(f"boids_{known.lower()}.py", str(count)) for known in names}
    return Row(name, f"a step of {count:,} boids", ours, peers, runs, same_speed)


def boids_on_vulkan(row: Row) -> Row:
    ours = on(row.ours, "--device", "vulkan")
    peers = {"Taichi": peer("boids_taichi.py", "100000", "vulkan")}
    return Row("boids-vulkan", f"{row.summary}, both on the first Vulkan driver", ours, peers, 3)


def threads(row: Row) -> Row:
    two, one = (on(row.ours, "--threads", count) for count in "21")
    return Row(f"threads-{row.name}", f"{row.name} on two threads", two, {"one thread": one}, 3)


def rgb_of(picture: Path) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", str(picture), "-f", "rawvideo", "-pix_fmt", "rgb24"]
    return subprocess.run([*command, "-"], capture_output=True, check=True).stdout


def lit_pixels(picture: Path) -> set[int]:
    return {i for i, red in enumerate(rgb_of(picture)[::3]) if red > 0}


def mandelbulber_pixels(picture: Path) -> set[int]:
    """Its background is blue, where the others' is black."""
    rgb = rgb_of(picture)
    return {i for i in range(len(rgb) // 3) if rgb[3 * i + 2] - rgb[3 * i] < 250}


def bulb(name: str, shading: str, antialias: str, *names: str) -> Row:
    options = ("--set", f"shaded={str(shading == 'shaded').lower()}")

    def pack(bench: Bench) -> Path:
        # A param cannot make this choice, which decides the scene's passes.
        text, edits = re.subn(r"antialias: \.\w+", f"antialias: .{antialias}", BULB.read_text())
        if edits != 1:
            sys.exit(f"{BULB} must name its antialiasing once")
        scene = bench.scratch / BULB.name
        scene.write_text(text)
        return bench.compile(scene)

    def ours(bench: Bench) -> float:
        costs = bench.frame_costs(pack(bench), *options, "--frames", "0-10")[1:]
        return float(statistics.mean(cost["frame_seconds"] for cost in costs))

    def picture(bench: Bench, known: str) -> Path:
        return bench.scratch / f"{known}.{'pgm' if known == 'ISPC' else 'png'}"

    def mandelbulber(bench: Bench) -> float:
        script = BENCH / "peers" / "mandelbulb.py"
        return float(bench.run(sys.executable, script, shading, picture(bench, "Mandelbulber")))

    def taichi(bench: Bench) -> float:
        return peer("bulb_taichi.py", str(picture(bench, "Taichi")))(bench)

    def in_ispc(bench: Bench) -> float:
        return ispc.peer("bulb", str(picture(bench, "ISPC")))(bench)

    def same_silhouette(bench: Bench) -> str:
        bench.play(pack(bench), "--frames", "0", "-o", str(picture(bench, "ours")))
        mine = lit_pixels(picture(bench, "ours"))
        others = [
            (mandelbulber_pixels if known == "Mandelbulber" else lit_pixels)(picture(bench, known))
            for known in names
        ]
        overlap = min(len(mine & other) / len(mine | other) for other in others)
        if overlap < 0.98:
            sys.exit(f"the silhouettes differ: they share {overlap:.1%} of their pixels")
        return f"the silhouettes share at least {overlap:.1%} of their pixels"

    measures = {"Mandelbulber": mandelbulber, "Taichi": taichi, "ISPC": in_ispc}
    rays = "all cast one ray a pixel" if antialias == "none" else "only ours is antialiased"
    summary = f"a 960x540 frame of bulb.fx, {shading}; {rays}"
    runs = 3 if "Mandelbulber" in names else 5
    return Row(
        name, summary, ours, {known: measures[known] for known in names}, runs, same_silhouette
    )


def shader(name: str) -> list[Row]:
    scene = BENCH / f"{name}.fx"

    def ours(bench: Bench) -> float:
        costs = bench.frame_costs(bench.compile(scene), "--frames", "0-10")[1:]
        return float(statistics.mean(cost["frame_seconds"] for cost in costs))

    def in_ispc(bench: Bench) -> float:
        return ispc.peer("shaders", name, str(bench.scratch / "ISPC.ppm"))(bench)

    def same_picture(bench: Bench) -> str:
        bench.play(bench.compile(scene), "--frames", "0", "-o", str(bench.scratch / "ours.png"))
        mine, theirs = (rgb_of(bench.scratch / file) for file in ("ours.png", "ISPC.ppm"))
        gap = statistics.fmean(abs(a - b) for a, b in zip(mine, theirs, strict=True))
        if gap > 2:
            sys.exit(f"the pictures differ by {gap:.2f} levels in the mean")
        return f"the pictures are within {gap:.2f} levels in the mean"

    def compile_cold(bench: Bench) -> float:
        return timed(lambda: bench.compile(scene, cache=f"cold-{secrets.token_hex(8)}"))

    peers = {"ISPC": in_ispc}
    return [
        Row(f"shader-{name}", f"a 1080p frame of {scene.name}", ours, peers, 9, same_picture),
        Row(f"compile-{name}", f"{scene.name} from an empty cache", compile_cold),
    ]


def liquid_step(steps: int, scene: Path, *defines: str) -> Measure:
    def measure(bench: Bench) -> float:
        options = ("--fps", "120", "--frames", f"1,{steps + 1}", "--size", "640x360")
        cost = bench.frame_costs(bench.compile(scene, *defines), *options)[1]
        return float(cost["step_seconds"] / cost["steps"])

    return measure


def run_blender(bench: Bench, script: str, *arguments: str) -> str:
    """The last line that one of the peers' scripts prints."""
    if not shutil.which("blender"):
        sys.exit("this row needs blender: apt-get install blender")
    threads = str(len(os.sched_getaffinity(0)))
    options = ("--background", "--factory-startup", "--threads", threads)
    python = ("--python-exit-code", "1", "--python", BENCH / "peers" / script)
    return bench.run("blender", *options, *python, "--", *arguments).splitlines()[-1]


def dam(steps: int) -> Row:
    def blender(bench: Bench) -> float:
        return float(run_blender(bench, "dam_blender.py", str(steps)))

    summary = "a step of 262,144 particles of liquid on 64 cells an axis"
    return Row("dam", summary, liquid_step(steps, DAM), {"Blender": blender}, runs=3)


def cloth(name: str, self_collision: str) -> Row:
    """The first 0.4 s of its fall, by which time it is stretched the most."""
    side, frames = 128, 12
    define = f"-Dself_collision={self_collision}"

    def ours(bench: Bench) -> float:
        options = ("--fps", "30", "--frames", f"0,{frames}", "--size", "640x360")
        cost = bench.frame_costs(bench.compile(CLOTH, define), *options)[1]
        return float(cost["step_seconds"] / frames)

    def blender(bench: Bench) -> float:
        path = bench.scratch / f"{name}.csv"
        return float(run_blender(bench, "cloth_blender.py", str(frames), self_collision, str(path)))

    def stretch_and_fall(table: str) -> tuple[float, float]:
        at = [[float(row[axis]) for axis in "xyz"] for row in csv.DictReader(table.split())]
        links = [(i, i + 1) for i in range(len(at)) if (i + 1) % side]
        links += [(i, i + side) for i in range(len(at) - side)]
        stretch = statistics.fmean(abs(math.dist(at[a], at[b]) * (side - 1) - 1) for a, b in links)
        return stretch, -min(place[1] for place in at)

    def same_stretch(bench: Bench) -> str:
        dump = ("--dump", "sheet", "--at", f"{frames / 30}s")
        mine = stretch_and_fall(bench.play(bench.compile(CLOTH, define), *dump))
        theirs = stretch_and_fall((bench.scratch / f"{name}.csv").read_text())
        said = (
            f"its threads stretch by {mine[0]:.2%} in the mean, and Blender's by {theirs[0]:.2%}; "
            f"it has fallen {mine[1]:.2f} m, and Blender's {theirs[1]:.2f} m"
        )
        if any(abs(a / b - 1) > 0.25 for a, b in zip(mine, theirs, strict=True)):
            sys.exit(f"the sheets differ: {said}")
        return said

    summary = f"1/30 s of a cloth of {side} by {side}, with self_collision {self_collision}"
    return Row(name, summary, ours, {"Blender": blender}, 3, same_stretch)


def empty_tank(steps: int) -> Row:
    tight, tall = (liquid_step(steps, TANK, f"-Dheight={cells}") for cells in (12, 120))
    summary = "a step of 262,144 particles of liquid in a tight tank, and in ten times the cells"
    return Row("tank", summary, tight, {"ten times the cells": tall}, runs=3)


def sparks() -> Row:
    def pack(bench: Bench, births: str) -> Path:
        return bench.compile(SPARKS, f"-Dbirths=.{births}")

    def step(births: str) -> Measure:
        def measure(bench: Bench) -> float:
            # By the frame, so that the rockets' steps count too.
            options = ("--fps", "60", "--frames", "240,359", "--size", "640x360")
            return float(bench.frame_costs(pack(bench, births), *options)[1]["step_seconds"] / 119)

        return measure

    def as_many_alive(bench: Bench) -> str:
        alive = bench.play(pack(bench, "events"), "--dump", "sparks", "--at", "5s").count("\n") - 1
        if alive < 990_000:
            sys.exit(f"only {alive:,} sparks are alive")
        return f"{alive:,} sparks are alive"

    peers = {"a plain emitter": step("plain"), "particles that never die": step("endless")}
    summary = "a step of a million sparks that are born of events, and of their rockets"
    return Row("sparks", summary, step("events"), peers, 5, as_many_alive)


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


def preset_seconds(costs: list[dict[str, Any]]) -> float:
    """Every step of the film is timed, and every tenth frame."""
    return float(statistics.mean(c["step_seconds"] / 10 + c["frame_seconds"] for c in costs[1:]))


def preset(name: str, count: int | None = None) -> Row:
    def ours(bench: Bench) -> float:
        pack = bench.compile(
            SWARM.with_name(f"{name}.fx"), *([f"-Dcount={count}"] if count else [])
        )
        return preset_seconds(bench.frame_costs(pack, *PRESET_FRAMES))

    summary = f"{name}.fx: the steps and the picture of a 1080p frame"
    if count:
        return Row(f"{name}-{count // 1000}k", f"{summary}, with {count:,}", ours, runs=3)
    return Row(name, summary, ours, runs=3)


def first_frame(bench: Bench) -> float:
    pack = bench.compile(SWARM)
    return timed(lambda: bench.play(pack, "--size", "1920x1080", "--frames", "0", "--digest"))


def confined(name: str, scene: Path, defines: str, options: str) -> list[Row]:
    """Whole runs by the wall clock, since --stats leaves out the cost of handing work over."""

    def play(bench: Bench) -> float:
        pack = bench.compile(scene, *defines.split())
        return timed(lambda: bench.play(pack, "--digest", *options.split()))

    def row(suffix: str, *threads: str) -> Row:
        summary = " ".join(filter(None, (scene.name, defines, options, *threads)))
        trusted = {"--trust": on(play, *threads, "--trust")}
        return Row(f"confined-{name}{suffix}", summary, on(play, *threads), trusted, 11)

    return [row(""), row("-1", "--threads", "1")]


def footage(bench: Bench) -> Path:
    """A scene of a minute of grainy 1080p H.264, at 12 Mbit/s, made by the first row to ask."""
    scene, part, film = (bench.scratch / name for name in ("footage.fx", "part.mp4", "minute.mp4"))
    if not scene.exists():
        source = "mandelbrot=s=640x360:r=30:maxiter=60,scale=1920:1080,noise=alls=6:allf=t"
        coding = "-t 6 -c:v libx264 -preset veryfast -b:v 12M -pix_fmt yuv420p"
        bench.run("ffmpeg", "-f", "lavfi", "-i", source, *coding.split(), part)
        bench.run("ffmpeg", "-stream_loop", "9", "-i", part, "-c", "copy", film)
        shot = 'shot(60s, picture(video("minute.mp4")))'
        scene.write_text(f"main = scene(size: (1920, 1080), fps: 30, shots: {shot})\n")
    return scene


def video_rows() -> list[Row]:
    def ffmpeg(options: str, frames: int) -> Measure:
        def measure(bench: Bench) -> float:
            film = footage(bench).with_name("minute.mp4")
            output = str(bench.scratch / "theirs")
            command = ("ffmpeg", "-y", "-i", str(film), *options.split(), output)
            return timed(lambda: bench.run(*command)) / frames

        return measure

    def compile_cold(bench: Bench) -> float:
        scene = footage(bench)
        return timed(lambda: bench.compile(scene, cache=f"cold-{secrets.token_hex(8)}"))

    def play(bench: Bench) -> float:
        pack = bench.compile(footage(bench))
        return timed(lambda: bench.play(pack, "--digest")) / 1800

    copying = {"ffmpeg, copying it": ffmpeg("-c copy -f mp4", 1)}
    exact = "-sws_flags bilinear+accurate_rnd+full_chroma_int+bitexact -pix_fmt rgba -f null"
    decoding = {"ffmpeg, to exact RGBA": ffmpeg(exact, 1800)}
    return [
        Row("video-compile", "a minute of 1080p H.264, from cold", compile_cold, copying, 3),
        Row("video-play", "a frame of that, by the wall clock, with --digest", play, decoding, 3),
    ]


MAIN_ROWS = [
    boids("boids-100k", 100_000, 5, "numba", "Taichi", "Warp"),
    bulb("bulb", "plain", "edges", "Mandelbulber", "Taichi", "ISPC"),
    dam(steps=120),
    preset("free_swarm"),
]

ROWS = [
    *MAIN_ROWS,
    boids("boids-1m", 1_000_000, 3, "numba", "Taichi"),
    boids_on_vulkan(MAIN_ROWS[0]),
    bulb("bulb-one-ray", "plain", "none", "ISPC"),
    bulb("bulb-shaded", "shaded", "edges", "Mandelbulber"),
    *(row for name in ("marble", "blobs", "plasma") for row in shader(name)),
    empty_tank(steps=120),
    cloth("cloth", "true"),
    cloth("cloth-plain", "false"),
    sparks(),
    preset("free_swarm", 100_000),
    *map(threads, MAIN_ROWS),
    Row(
        "compile-cold",
        "free_swarm.fx from an empty cache; Warp compiles only its boids kernel",
        cold_compile,
        {"Warp": peer("boids_warp.py", "compile")},
    ),
    Row("compile-edit", "free_swarm.fx after a colour is edited", compile_after_edit),
    Row("swarm-step", "a step of free_swarm.fx", swarm("step_seconds", lambda cost: cost["steps"])),
    Row("swarm-render", "a 1080p frame of free_swarm.fx", swarm("frame_seconds", lambda _: 1)),
    Row("first-frame", "from starting fxplay to its first 1080p frame", first_frame),
    *video_rows(),
    *clouds.ROWS,
    *map(preset, PRESETS),
    *confined("swarm", SWARM, "", "--size 1920x1080 --frames 0-299"),
    *confined("boids", BOIDS, "-Dcount=100000", "--size 640x360 --fps 60 --frames 60"),
    *confined("dam", DAM, "", "--size 640x360 --frames 0-9"),
    *confined("puddle", DAM, "-Dcells=16", "--size 320x180 --frames 0-119"),
]
