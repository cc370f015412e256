"""Reads and judges the logs of the callbacks' tests."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

import mlcomply
import torch

# What round 6.1.0 needs beyond the earlier ones.
LAYOUT = {
    "config_filename": "none",
    **{f"{kind}_parallelism": 1 for kind in ("tensor", "pipeline", "context", "expert")},
    **{f"lowest_numerical_precision_in_{part}": "fp32" for part in ("linear", "attn", "comm")},
}


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records = [json.loads(line.removeprefix(":::MLLOG ")) for line in path.read_text().splitlines()]
        self.keys = [each["key"] for each in self.records]

    def __getitem__(self, key: str) -> list[Any]:
        return [each["value"] for each in self.records if each["key"] == key]

    def metadata(self, key: str, name: str) -> list[Any]:
        return [each["metadata"][name] for each in self.records if each["key"] == key]

    def time_ms(self, key: str) -> int:
        return int(self.records[self.keys.index(key)]["time_ms"])

    def errors(self, **options: Any) -> set[tuple[str, str | None]]:
        findings = mlcomply.check(self.path, **options).findings
        return {(each.rule, each.key) for each in findings if each.severity != "advice"}

    def passes_official_checker(self, ruleset: str) -> bool:
        command = [sys.executable, "-m", "mlperf_logging.compliance_checker", "--ruleset", ruleset, str(self.path)]
        return subprocess.run(command, cwd=self.path.parent, check=False).returncode == 0


class Timed(torch.utils.data.Dataset):
    """Notes in a file when it is first read, since a loader's workers are other processes."""

    def __init__(self, samples: Sequence[Any], folder: Path) -> None:
        self._samples, self._note = samples, folder / "first_read"

    def __len__(self) -> int:
        return len(self._samples)

    def __getitem__(self, index: int) -> Any:
        if not self._note.exists():
            self._note.write_text(str(time.time_ns() // 1_000_000))
            time.sleep(0.01)  # A clock that starts after this read must show a later millisecond.
        return self._samples[index]

    def first_read_ms(self) -> int:
        return int(self._note.read_text())


def free_port() -> int:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return int(free.getsockname()[1])


def launcher(name: str, port: int) -> list[str]:
    """The command that runs a Python script as two ranks on this machine. With "python" it is one process."""
    meeting = ["--master_addr=127.0.0.1", f"--master_port={port}"]
    deepspeed = ["-m", "deepspeed.launcher.runner", "--hostfile=none", "--num_accelerators=2", "--no_local_rank"]
    return {
        "python": [sys.executable],
        "torchrun": [sys.executable, "-m", "torch.distributed.run", *meeting, "--nproc_per_node=2"],
        "mpirun": ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "-n", "2", sys.executable],
        # DeepSpeed takes LOCAL_SIZE for the number of a machine's CPU devices.
        "deepspeed": ["env", "LOCAL_SIZE=2", sys.executable, *deepspeed, *meeting],
    }[name]


def python(folder: Path, *arguments: object, under: str = "python", **variables: str) -> CompletedProcess[str]:
    """Runs Python under one of the launchers, with these further environment variables."""
    port = free_port()
    usual = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "DS_ACCELERATOR": "cpu"}
    meeting = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port)}
    return subprocess.run(
        [*launcher(under, port), *map(str, arguments)],
        cwd=folder,
        env=os.environ | usual | meeting | variables,
        capture_output=True,
        text=True,
        timeout=900,
        check=False,
    )
