"""The rows that load a million coloured points, from each form of file to a first frame."""

import random
import shutil
import struct
import sys
from pathlib import Path

from harness import BENCH, Bench, Measure, Row, timed

COUNT = 1_000_000
PLY_HEADER = """ply
format {} 1.0
element vertex {}
property float x
property float y
property float z
property uchar red
property uchar green
property uchar blue
end_header
"""
SCENE = """dust = simulate(emitter(points: {}("{}"), speed: 0), turbulence())
main = scene(shot(1s, points(dust, size: 1.5, blend: .opaque, color: particle.color)))
"""


def cloud(bench: Bench, name: str) -> Path:
    """The same points in each file, which the first run to ask for it makes."""
    path = bench.scratch / name
    if path.exists():
        return path
    chance = random.Random(1)
    points = (
        (*(chance.uniform(-80, 80) for _ in "xyz"), *chance.randbytes(3)) for _ in range(COUNT)
    )
    if name == "binary.ply":
        header = PLY_HEADER.format("binary_little_endian", COUNT).encode()
        path.write_bytes(header + b"".join(struct.pack("<3f3B", *point) for point in points))
        return path
    text = "".join("{:.6f} {:.6f} {:.6f} {} {} {}\n".format(*point) for point in points)
    if path.suffix == ".csv":
        text = "x,y,z,red,green,blue\n" + text.replace(" ", ",")
    path.write_text((PLY_HEADER.format("ascii", COUNT) if path.suffix == ".ply" else "") + text)
    return path


def row(form: str, name: str, reader: str) -> Row:
    def compiled(bench: Bench) -> Path:
        scene = cloud(bench, name).with_name("cloud.fx")
        scene.write_text(SCENE.format(reader, name))
        return bench.compile(scene)

    def ours(bench: Bench) -> float:
        compiled(bench)
        return timed(lambda: bench.play(compiled(bench), "--frames", "0", "--digest"))

    def blender(bench: Bench) -> float:
        if not shutil.which("blender"):
            sys.exit(f"the load-{form} row needs blender: apt-get install blender")
        script = ("--python-exit-code", "1", "--python", BENCH / "peers" / "cloud_blender.py")
        options = ("--background", "--factory-startup", *script, "--", cloud(bench, name))
        lines = bench.run("blender", *options, str(COUNT)).splitlines()
        return float(next(line for line in lines if line.startswith("seconds ")).split()[1])

    def all_are_read(bench: Bench) -> str:
        count = bench.play(compiled(bench), "--dump", "dust").count("\n") - 1
        if count != COUNT:
            sys.exit(f"{name} gave {count:,} particles")
        return f"it gives {count:,} particles"

    peers: dict[str, Measure] = {"Blender's import alone": blender} if "ply" in name else {}
    summary = f"a million points from {name}: fxc with its kernels cached, and fxplay's first frame"
    return Row(f"load-{form}", summary, ours, peers, 3, all_are_read)


ROWS = [
    row("ply", "binary.ply", "point_cloud"),
    row("ply-text", "text.ply", "point_cloud"),
    row("xyz", "points.xyz", "point_cloud"),
    row("csv", "points.csv", "data"),
]
