"""What the checks of the frameworks' arrays share. With the argument `cpu`, a check is rehearsed without a GPU."""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import mlcomply
from cases import SKIPPED

DEVICE = "cpu" if sys.argv[1:] == ["cpu"] else "cuda"


def _skip(why: str) -> NoReturn:
    print(why)
    sys.exit(SKIPPED)


def _imported(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError:
        _skip(f"{name} is not installed")


def need_torch() -> Any:
    torch = _imported("torch")
    if DEVICE == "cuda" and not torch.cuda.is_available():
        _skip("this PyTorch cannot use the GPU")
    return torch


def need_jax() -> Any:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = _imported("jax")
    if DEVICE == "cuda" and jax.default_backend() != "gpu":
        _skip("this JAX cannot use the GPU")
    return jax


@contextlib.contextmanager
def logging() -> Iterator[list[tuple[str, int, Any]]]:
    """Opens a guard. After the block, the list holds each record's key, step and value."""
    found: list[tuple[str, int, Any]] = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log")
        with mlcomply.ScopedLogger("bert", file=path, live_check="off"):
            yield found
        for line in path.read_text().splitlines():
            record = json.loads(line.removeprefix(":::MLLOG "))
            found.append((record["key"], record["metadata"]["step_num"], record["value"]))


@contextlib.contextmanager
def no_slow_way() -> Iterator[None]:
    """The slow way gives the right values too, so only its notice tells that no kernel has run."""
    said = io.StringIO()
    try:
        with contextlib.redirect_stderr(said):
            yield
    finally:
        print(said.getvalue(), end="", file=sys.stderr)
    assert "waiting for the device" not in said.getvalue(), "an array was read the slow way"
