"""Times fxc and fxplay beside their peers, and prints medians and ratios. Run it by bench/run.

The contestants of a row take turns, so that a change in the machine's speed falls on all of them.
"""

import argparse
import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

import ispc
from builds import tools_of
from harness import Bench, Row, machine
from rows import ROWS


def report(bench: Bench, row: Row, runs: int, other: Bench | None) -> None:
    contestants = {"fxc": row.ours, **row.peers}
    if other:
        contestants["other fxc"] = lambda _: row.ours(other)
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


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description="Time fxc beside its peers, on the cores that this process may use.",
        epilog="rows:\n" + "\n".join(f"  {row.name:<20} {row.summary}" for row in ROWS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    parser.add_argument("--runs", type=int, help="measurements to take the median of")
    parser.add_argument(
        "--cpu", choices=ispc.TARGETS, help="hold fxc and ISPC to this set of instructions"
    )
    parser.add_argument(
        "--beside", metavar="BUILD", help="time another fxc too: a folder or revision"
    )
    parser.add_argument("--tools", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {row.name for row in ROWS}:
        parser.error(f"no row is named {', '.join(sorted(unknown))}; --help lists them")
    if arguments.runs is not None and arguments.runs < 1:
        parser.error("--runs must be at least 1")
    print(f"{machine()}. Warp's CPU device uses one of them.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.tools.resolve(), Path(scratch), arguments.cpu)
        other = None
        if arguments.beside:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            other = replace(bench, tools=tools_of(arguments.beside), scratch=folder)
        for row in ROWS:
            if not arguments.rows or row.name in arguments.rows:
                report(bench, row, arguments.runs or row.runs, other)


if __name__ == "__main__":
    main()
