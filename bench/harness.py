"""What a row of the benchmark is, and how it runs programs."""

import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

BENCH = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Bench:
    """Runs programs, with every cache and output in a scratch folder."""

    tools: Path
    scratch: Path
    cpu: str | None = None  # the one build that kernels are held to
    options: tuple[str, ...] = ()  # for fxplay; a later --device overrides the CPU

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
        build = ("--cpu", self.cpu) if self.cpu else ()
        self.run(self.tools / "fxc", scene, "-o", pack, *build, *options, cache=cache)
        return pack

    def play(self, pack: Path, *options: str) -> str:
        device = f"cpu:{self.cpu}" if self.cpu else "cpu"
        return self.run(self.tools / "fxplay", pack, "--device", device, *self.options, *options)

    def cpu_build(self) -> str:
        return self.cpu or self.run(self.tools / "fxplay", "--devices").split()[0].split(":")[1]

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


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def peer(script: str, *arguments: str) -> Measure:
    """A program in peers/, whose last line is its own measurement."""
    path = BENCH / "peers" / script
    return lambda bench: float(bench.run(sys.executable, path, *arguments).splitlines()[-1])


def on(measure: Measure, *options: str) -> Measure:
    """The same measurement with other options for fxplay's device."""
    return lambda bench: measure(replace(bench, options=options))
