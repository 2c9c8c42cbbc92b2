"""A build of the tools, and what running one of its programs costs."""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import BENCH

TOP = BENCH.parent


class NoFigure(Exception):
    """A run that gave no measurement, as a word for the table and then the reason."""


@dataclass(frozen=True)
class Cost:
    seconds: float  # of processor time, with that of every program that it ran
    mebibytes: float  # resident at the peak, in the largest of them


@dataclass(frozen=True)
class Build:
    name: str
    tools: Path
    scratch: Path
    patience: float  # the seconds, by the wall clock, after which a run is cut off

    def examples(self) -> Path:
        makefile = self.tools / "Makefile"
        found = makefile.exists() and re.search(
            r"^abs_top_srcdir = (.*)", makefile.read_text(), re.MULTILINE
        )
        return (Path(found[1]) if found else TOP) / "examples"

    def run(self, cache: Path, program: str, *arguments: str | Path) -> Cost:
        environment = os.environ | {"XDG_CACHE_HOME": str(cache), "CCACHE_DISABLE": "1"}
        with tempfile.TemporaryFile("w+", errors="replace") as said:
            process = subprocess.Popen(
                [self.tools / program, *arguments],
                env=environment | {"TMPDIR": str(self.scratch)},
                stdout=subprocess.DEVNULL,
                stderr=said,
                start_new_session=True,
            )
            ending = os.pidfd_open(process.pid)
            try:
                has_ended = bool(select.select([ending], [], [], self.patience)[0])
            finally:
                os.close(ending)
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            if not has_ended:
                raise NoFigure("cut off", f"still running after {self.patience:g} s")
            if process.returncode != 0:
                said.seek(0)
                errors = (line.strip() for line in said if "error" in line or line.startswith("fx"))
                word = "refused" if process.returncode == 1 else "failed"
                raise NoFigure(word, next(errors, f"status {process.returncode}"))
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    @property
    def pack(self) -> Path:
        return self.scratch / "scene.pack"

    def compile(self, scene: Path, cache: Path | None = None) -> Cost:
        """To `pack`, and from cold unless a cache is given."""
        with tempfile.TemporaryDirectory(dir=self.scratch) as empty:
            return self.run(cache or Path(empty), "fxc", scene, "--no-warnings", "-o", self.pack)

    def compile_warm(self, scene: Path) -> None:
        self.compile(scene, self.scratch / "warm")

    def in_one_process(self) -> list[str]:
        """Options for `play`. Release 0.1 confines no kernels, and has no option for it."""
        usage = subprocess.check_output([self.tools / "fxplay", "--help"], text=True)
        return ["--trust"] if "--trust" in usage else []

    def play(self, *options: str | Path) -> Cost:
        return self.run(self.scratch / "warm", "fxplay", self.pack, "--device", "cpu", *options)


def tools_of(folder_or_revision: str) -> Path:
    """A revision is built once, under build/."""
    if (Path(folder_or_revision) / "fxc").is_file():
        return Path(folder_or_revision).resolve()
    find = ["git", "rev-parse", "--verify", "--end-of-options", f"{folder_or_revision}^{{commit}}"]
    found = subprocess.run(find, cwd=TOP, capture_output=True, text=True)
    if found.returncode != 0:
        sys.exit(f"{folder_or_revision} is neither a folder that holds fxc nor a git revision")
    commit = found.stdout.strip()
    source = TOP / "build" / f"revision-{commit[:12]}"
    tools = source / "build"
    print(f"Building {folder_or_revision} in {source}", file=sys.stderr)
    if not (tools / "Makefile").exists():
        tools.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=TOP)
        subprocess.run(["tar", "-x"], cwd=source, input=archive, check=True)
        subprocess.run(["autoreconf", "-i"], cwd=source, capture_output=True, check=True)
        subprocess.run(["../configure", "--quiet"], cwd=tools, stdout=sys.stderr, check=True)
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    subprocess.run(["make", "-s", jobs], cwd=tools, stdout=sys.stderr, check=True)
    return tools
