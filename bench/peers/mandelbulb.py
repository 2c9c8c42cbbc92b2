"""Renders the first frame of bulb.fx with Mandelbulber, on blue, and prints the seconds it took.

Usage: mandelbulb.py plain|shaded PICTURE.png

The time runs from its first progress report to its last, so it leaves out starting up and saving.
Shaded is with hard shadows and its fastest kind of occlusion.
"""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

SETTINGS = Path(__file__).with_suffix(".fract")


def render(is_shaded: bool, picture: str) -> float:
    switches = "#".join(
        f"{name}_enabled={is_shaded:d}" for name in ("shadows", "ambient_occlusion")
    )
    command = ["mandelbulber2", "--nogui", "--no-cli-color", "--res", "960x540", "--format", "png"]
    command += ["--override", switches, "--output", picture, str(SETTINGS)]
    seen: dict[bytes, float] = {}
    log = b""
    with subprocess.Popen(
        command,
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdout
        while text := os.read(process.stdout.fileno(), 4096):
            log += text
            for phrase in (b"Rendering image", b"total time"):
                if phrase in log:
                    seen.setdefault(phrase, time.perf_counter())
    if process.returncode != 0 or len(seen) < 2:
        sys.exit(f"Mandelbulber did not render:\n{log.decode(errors='replace')}")
    return seen[b"total time"] - seen[b"Rendering image"]


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in ("plain", "shaded"):
        sys.exit(__doc__)
    if not shutil.which("mandelbulber2"):
        sys.exit("mandelbulber2 is not installed; on Debian, apt-get install mandelbulber2")
    print(render(sys.argv[1] == "shaded", sys.argv[2]))
