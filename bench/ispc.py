"""Peers in ISPC: each is peers/ispc/NAME.ispc, and NAME.c to drive it on OpenMP's threads."""

import os
import shutil
import sys
from pathlib import Path

from harness import BENCH, Bench, Measure

# For each of our builds, ISPC's gangs of one and of two vectors in the same instructions.
# AVX-512 also has half a vector.
TARGETS = {
    "x86-64": ("sse2-i32x4", "sse2-i32x8"),
    "x86-64-v3": ("avx2-i32x8", "avx2-i32x16"),
    "x86-64-v4": ("avx512skx-i32x8", "avx512skx-i32x16", "avx512skx-i16x32"),
    "arm64": ("neon-i32x4", "neon-i32x8"),
}
OPTIONS = ("-O2", "--woff", "--pic", "--opt=fast-math", "--math-lib=fast")


def compiler(bench: Bench) -> str:
    """$ISPC, or the one on the path, or else one that is installed under build/."""
    if found := os.environ.get("ISPC") or shutil.which("ispc"):
        return found
    folder = BENCH.parent / "build" / "ispc"
    if not (folder / "bin" / "ispc").exists():
        if not shutil.which("micromamba"):
            sys.exit("this row needs ispc, on the path or in $ISPC, or micromamba to install it")
        print(f"Installing ispc from conda-forge into {folder}", file=sys.stderr)
        bench.run("micromamba", "create", "-y", "-q", "-p", folder, "-c", "conda-forge", "ispc")
    return str(folder / "bin" / "ispc")


def programs(bench: Bench, name: str) -> list[Path]:
    """The peer, built for each target that has the instructions which our kernels use."""
    cpu = bench.cpu_build()
    source = BENCH / "peers" / "ispc" / name
    built = []
    for target in TARGETS[cpu]:
        program = bench.scratch / f"{name}-{target}"
        if not program.exists():
            kernels = f"{program}.o"
            options = (*OPTIONS, f"--target={target}")
            bench.run(compiler(bench), *options, f"{source}.ispc", "-o", kernels)
            machine = "-march=armv8-a" if cpu == "arm64" else f"-march={cpu}"
            inputs = (f"{source}.c", kernels, "-lm")
            bench.run("cc", "-O2", machine, "-fopenmp", *inputs, "-o", program)
        built.append(program)
    return built


def run(bench: Bench, name: str, *arguments: str | Path) -> list[str]:
    """The lines from the quickest target. A peer's last line is its own measurement."""
    outputs = [bench.run(program, *arguments).splitlines() for program in programs(bench, name)]
    return min(outputs, key=lambda lines: float(lines[-1]))


def peer(name: str, *arguments: str) -> Measure:
    return lambda bench: float(run(bench, name, *arguments)[-1])
