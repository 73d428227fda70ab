"""Times things side by side, and sets a figure against its target.

As a program, it runs its arguments and prints their peak memory in bytes.
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]
Task = Callable[[], object]

FEWEST_ROUNDS = 3
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Row:
    what: str
    figure: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        met = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.what} | {self.figure} | {self.target} | {met} |"


def medians(seconds: float, *tasks: Task) -> list[float]:
    """The tasks take turns, so that other load slows them alike. The first round only warms up."""
    times: list[list[float]] = [[] for _ in tasks]
    end = time.monotonic() + seconds
    while len(times[0]) <= FEWEST_ROUNDS or time.monotonic() < end:
        for task, own in zip(tasks, times, strict=True):
            start = time.perf_counter()
            task()
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def run(command: Command) -> int:
    """Runs a checker without its output, and returns its peak memory. It may refuse, not fail."""
    silent = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    child = os.posix_spawn(command[0], tuple(command), os.environ, file_actions=silent)
    _, status, usage = os.wait4(child, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return usage.ru_maxrss * MAXRSS_UNIT


def process(*command: str | Path) -> Task:
    return lambda: run(command)


def peak_memory(*command: str | Path) -> int:
    """A child's peak counts its parent's memory, so a small process must start it."""
    return int(subprocess.check_output([sys.executable, "-S", __file__, *command]))


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def faster(what: str, ours: float, theirs: float, least: int | None = None) -> Row:
    figure = f"{theirs / ours:.1f} times as fast: {duration(ours)} against {duration(theirs)}"
    if least is None:
        return Row(what, figure)
    return Row(what, figure, f"at least {least}", theirs / ours >= least)


def slower(what: str, ours: float, theirs: float, most: float | None = None) -> Row:
    figure = f"{ours / theirs:.2f} times the time: {duration(ours)} against {duration(theirs)}"
    if most is None:
        return Row(what, figure)
    return Row(what, figure, f"at most {most}", ours / theirs <= most)


def size(what: str, count: int, most_megabytes: float) -> Row:
    megabytes = count / 1e6
    figure = f"{megabytes:.3g} MB"
    return Row(what, figure, f"at most {most_megabytes} MB", megabytes <= most_megabytes)


if __name__ == "__main__":
    print(run(sys.argv[1:]))
