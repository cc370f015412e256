"""Passes an array to every call that takes one, and holds the files and the notices to what is expected."""

from __future__ import annotations

import contextlib
import io
import struct
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import mlcomply
import numpy as np
from logs import Log
from mlcomply import _notices


@contextlib.contextmanager
def notices() -> Iterator[io.StringIO]:
    """Collects what is said, as in a process that has said nothing yet."""
    _notices._said.clear()
    with contextlib.redirect_stderr(io.StringIO()) as said:
        yield said


def _use_twice(array: Any, scalar: bool) -> tuple[Log, bytes, list[Any], list[str]]:
    """Returns the log, the event file, the dumped arrays and the notices."""
    with tempfile.TemporaryDirectory() as name, notices() as said:
        folder = Path(name)
        with (
            mlcomply.ScopedLogger("bert", file=folder / "log", live_check="off", all_ranks=True),
            mlcomply.SummaryWriter(folder / "events") as writer,
            mlcomply.OperatorDump(folder / "dump") as dump,
        ):
            for step in range(2):
                mlcomply.log("value", array)
                mlcomply.log_step("value", array, step)
                mlcomply.log_deferred("value", array, step)
                mlcomply.log("holder", [array], {"member": array})
                writer.add_histogram("the_histogram", array, step)
                if scalar:
                    writer.add_scalar("the_scalar", array, step)
                dump.set_step(step)
                dump.record("y", array)
        events = next((folder / "events").iterdir()).read_bytes()
        dumped = [np.load(path) for path in (folder / "dump").rglob("*.npy")]
        return Log(folder / "log"), events, dumped, said.getvalue().splitlines()


def expect_values(array: Any, values: Any, *, slow: bool = False) -> None:
    flat = np.ravel(values).tolist()
    log, events, dumped, said = _use_twice(array, len(flat) == 1)
    assert [np.ravel(each).tolist() for each in log["value"]] == [flat] * 6, (log["value"], said)
    assert log["holder"] == [[values]] * 2 and log.metadata("holder", "member") == [values] * 2
    assert events.count(b"the_histogram") == 2 and struct.pack("<d", sum(flat)) in events, said
    assert len(flat) != 1 or (events.count(b"the_scalar") == 2 and struct.pack("<f", flat[0]) in events)
    assert [each.tolist() for each in dumped] == [values] * 2, dumped
    assert ["waiting for the device" in line for line in said] == [True] * slow, said


def expect_skip(array: Any, cause: str) -> None:
    log, events, dumped, said = _use_twice(array, True)
    assert log.keys == ["holder"] * 2, log.records
    assert log["holder"] == [[None]] * 2 and log.metadata("holder", "member") == [None] * 2
    assert b"the_" not in events and not dumped
    # One is for the key, and one each for the arrays within records, the summaries and the dumps.
    assert len(said) == 4 and all("skipped" in line and cause in line for line in said), said
