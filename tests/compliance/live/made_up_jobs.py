"""Made-up runs of the demo benchmark, and scripts that print them."""

import json
import pathlib
import subprocess
import tempfile
import time
import unittest
from typing import Any

PROGRAM = str(pathlib.Path("compliance/mlcomply").absolute())
ABORT = ("--live-check", "abort")
# A job that is not stopped ends the test by its time limit.
FOREVER = "sleep 600"
_SETTINGS = {
    "cache_clear": True,
    "init_start": None,
    "submission_benchmark": "fashion_resnet",
    "submission_division": "closed",
    "submission_org": "o",
    "submission_platform": "p",
    "train_samples": 60000,
    "eval_samples": 10000,
    "global_batch_size": 128,
    "gradient_accumulation_steps": 1,
    "opt_base_learning_rate": 0.1,
    "opt_name": "sgd",
}


def record(key: str, value: object, time_ms: int, **metadata: object) -> str:
    fields = {"namespace": "", "time_ms": time_ms, "event_type": "POINT_IN_TIME", "key": key, "value": value}
    return f":::MLLOG {json.dumps(fields | {'metadata': metadata})}\n"


def run(number: int = 0, quality: float = 0.95, age: float = 0, **changes: object) -> list[str]:
    """The lines of a run of two epochs, which has begun `age` seconds ago. The value ... leaves a key out."""
    now = int((time.time() - age) * 1000) + number * 100_000
    settings = _SETTINGS | {"seed": 1234 + number} | changes | {"init_stop": None, "run_start": None}
    lines = [record(key, value, now) for key, value in settings.items() if value is not ...]
    for epoch, value in ((1, 0.5), (2, quality)):
        keys = ("epoch_start", "epoch_stop", "eval_start", "eval_accuracy", "eval_stop")
        lines += [record(key, value, now + 1000 * epoch, epoch_num=epoch) for key in keys]
    return [*lines, record("run_stop", None, now + 3000, status="success" if quality >= 0.9 else "aborted")]


class JobTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = pathlib.Path(folder.name)

    def write(self, **files: list[str]) -> None:
        """A _ in a name stands for a dot."""
        for name, lines in files.items():
            (self.root / name.replace("_", ".")).write_text("".join(lines))

    def mlcomply(self, *arguments: str, **options: Any) -> subprocess.CompletedProcess[str]:
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
        return subprocess.run([PROGRAM, *arguments], cwd=self.root, text=True, timeout=120, **options)

    def job(self, script: str, *flags: str, **options: Any) -> subprocess.CompletedProcess[str]:
        return self.mlcomply("run", *flags, "--", "bash", "-c", script, **options)

    def start(self, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen([PROGRAM, *arguments], cwd=self.root, stdout=subprocess.PIPE, **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
