"""Runs the built programs."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

BIN = Path(__file__).resolve().parents[2] / "bazel-bin"
RUN, CHECKER, DATA_TOOL = BIN / "runners/mlcomply-run", BIN / "compliance/mlcomply", BIN / "tests/peers/data_tool"
MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2")
SMALL = "--model fashion_resnet --data_name synthetic --device cpu --seed 1 --batch_size 2 --num_eval_batches 1"


def command(*parts: object) -> list[str]:
    """Splits texts at blanks, and keeps paths whole."""
    return [word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])]


def run(*parts: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command(*parts), capture_output=True, text=True, check=False, timeout=3000, **options)
    assert result.returncode == status, result.stdout + result.stderr
    return result


def records(path: Path) -> list[Any]:
    return [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]


def load_dump(folder: Path) -> dict[tuple[int, str], Any]:
    entries = map(json.loads, (folder / "index.jsonl").read_text().splitlines()[1:])
    return {(each["step"], each["name"]): np.load(folder / each["file"]) for each in entries}
