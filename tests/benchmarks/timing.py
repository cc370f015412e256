"""Times commands for the benchmarks of the `mlcomply` program."""

import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

TOOL = Path(os.environ.get("MLCOMPLY", Path(__file__).resolve().parents[2] / "bazel-bin/compliance/mlcomply"))
Command = Sequence[str | Path]


def seconds(command: Command) -> float:
    # The output goes into a file, as grep stops at the first match if it writes to /dev/null.
    with tempfile.TemporaryDirectory() as folder, Path(folder, "out").open("wb") as out:
        start = time.perf_counter()
        status = subprocess.run(command, stdout=out, stderr=out, cwd=folder, check=False).returncode
        elapsed = time.perf_counter() - start
    assert status in (0, 1), command[:4]
    return elapsed


def medians(rounds: int, *commands: Command) -> list[float]:
    """The commands take turns, after one round that warms the page cache."""
    samples = [[seconds(command) for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*samples[1:], strict=True)]


def usage_of(command: Command) -> tuple[float, float]:
    """Gives the seconds on the clock, and on all processors together."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    wall = seconds(command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds_and_megabytes(command: Command) -> tuple[float, float]:
    """The memory is the peak of the largest process."""
    with tempfile.NamedTemporaryFile("r") as peak:
        return seconds(["/usr/bin/time", "-qf", "%M", "-o", peak.name, *command]), int(peak.read()) / 1e3


def spread(ratios: Sequence[float]) -> str:
    low, median, high = statistics.quantiles(ratios)
    return f"{median:.2f} ({low:.2f} to {high:.2f})"
