"""Event files for TensorBoard."""

from __future__ import annotations

import contextlib
import numbers
import operator
import os
from typing import Any

from mlcomply._arrays import borrow, is_array
from mlcomply._dlpack import Borrowed
from mlcomply._errors import Error
from mlcomply._guard import worker_start_method
from mlcomply._native import Handle, Path, c_text, failure
from mlcomply._notices import say


class SummaryWriter:
    """Each call copies, and a thread writes in the order of the calls. A CUDA tensor is copied by its stream.

    Without a folder it is off, and its calls do nothing. A failure to write, such as a full disk, is printed and does
    not stop the run; `flush` and `close` raise it.
    """

    def __init__(self, folder: Path | None) -> None:
        self._handle = None if folder is None else Handle("mlcomply_summaries_", c_text(os.fspath(folder)))
        self._unread: list[Borrowed] = []
        self._unread_step = 0
        self._warned = False
        self._in_worker = worker_start_method() is not None

    def add_scalar(self, tag: str, value: Any, step: int, *, stream: int | None = None) -> None:
        if is_array(value) and not isinstance(value, numbers.Real):
            self._add_tensor("scalar", tag, value, step, stream)
        elif self._handle:
            self._add("number", c_text(tag), float(value), operator.index(step))

    def add_histogram(self, tag: str, values: Any, step: int, *, stream: int | None = None) -> None:
        self._add_tensor("histogram", tag, values, step, stream)

    def add_text(self, tag: str, text: str, step: int = 0) -> None:
        if self._handle:
            self._add("text", c_text(tag), c_text(text), operator.index(step))

    def flush(self) -> None:
        if self._handle:
            count = len(self._unread)
            try:
                self._handle.call("flush")
            finally:
                del self._unread[:count]

    def close(self) -> None:
        if self._handle:
            self._handle.close()
            self._unread.clear()

    def __enter__(self) -> SummaryWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, kind: str, *arguments: object, on_gpu: bool = False) -> None:
        assert self._handle
        if not (code := self._handle.result_of(kind, *arguments)):
            if self._in_worker and not on_gpu:
                self._handle.result_of("flush")
            return
        error = failure(code)
        # A flush fails only if the file has. Otherwise this call's arguments were refused.
        if not self._handle.result_of("flush"):
            raise error
        if not self._warned:
            self._warned = True
            say(str(error))

    def _add_tensor(self, kind: str, tag: str, tensor: Any, step: int, stream: int | None) -> None:
        if self._handle:
            # An earlier step's copies are as good as done, so this lets its tensors go without much of a wait.
            if self._unread and step != self._unread_step:
                with contextlib.suppress(Error):
                    self.flush()
            if (borrowed := borrow(tensor, f"the summary {tag}", "summaries", stream)) is None:
                return
            self._add(
                kind, c_text(tag), borrowed.address, borrowed.stream, operator.index(step), on_gpu=borrowed.on_gpu
            )
            if borrowed.needed_until_read:
                self._unread.append(borrowed)
                self._unread_step = step
