"""Operator dumps."""

from __future__ import annotations

import ctypes
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mlcomply._arrays import borrow
from mlcomply._dlpack import Borrowed
from mlcomply._native import Handle, Path, c_json, c_text
from mlcomply._watch import Watch


class OperatorDump:
    """Writes tensors in the order in which they are made. Without a folder it is off, and its calls do nothing.

    `steps` is as in "0,10-12,100-", and `operators` holds shell patterns; both are all by default. A lazy dump only
    queues copies, so that a CUDA graph may capture them, and writes them at `flush`.
    """

    def __init__(
        self,
        folder: Path | None,
        *,
        text: bool = True,
        binary: bool = True,
        inputs: bool = False,
        steps: str = "",
        operators: str | Sequence[str] = (),
        first_values: int = 5,
        lazy: bool = False,
    ) -> None:
        options = {"text": text, "binary": binary, "inputs": inputs, "steps": steps, "lazy": lazy}
        patterns = [operators] if isinstance(operators, str) else list(operators)
        flags = c_json(options | {"operators": patterns, "first_values": first_values})
        self._handle = None if folder is None else Handle("mlcomply_dump_", c_text(os.fspath(folder)), flags)
        self._inputs = inputs
        self._lazy = lazy
        self._unread: list[Borrowed] = []
        self._watches: list[Watch] = []
        self.set_step(0)

    def set_step(self, step: int) -> bool:
        """Sets the step of what follows, and says whether it is dumped."""
        wanted = self._handle is not None and bool(self._handle.result_of("set_step", operator.index(step)))
        self._active = wanted or (self._lazy and self._handle is not None)
        return wanted

    def record(
        self,
        name: str,
        tensor: Any,
        *,
        op: str = "",
        type: str = "",
        inputs: Mapping[str, Any] | Iterable[str] = (),
        stream: int | None = None,
    ) -> None:
        """`inputs` names what the operator `op` has read. If it maps the names to tensors, they can be dumped too."""
        if not self._handle or not self._active:
            return
        names = [inputs] if isinstance(inputs, str) else list(inputs)
        more = inputs.items() if self._inputs and isinstance(inputs, Mapping) else ()
        borrowed: list[Borrowed] = []
        gpu = None
        for each_name, each in ((name, tensor), *more):
            lent = borrow(each, f"the dump of {each_name}", "dumps", stream, gpu=gpu, dequantize=False)
            if lent is None and not borrowed:
                return
            if lent is None:
                # The library takes the tensors for those of the first names.
                names.append(names.pop(names.index(each_name)))
                continue
            borrowed.append(lent)
            if lent.on_gpu and gpu is None:
                gpu, stream = lent.view.device_id, lent.stream  # One call has one GPU and one stream.
        addresses = (ctypes.c_void_p * len(borrowed))(*(each.address for each in borrowed))
        origin = c_json({"name": name, "op": op, "type": type, "inputs": names})
        self._handle.call("record", origin, addresses, len(borrowed), stream)
        if self._lazy:
            self._unread += [each for each in borrowed if each.needed_until_read]

    def watch(self, network: Any, *, backward: bool = False) -> None:
        """Records a PyTorch module's input and the outputs of its innermost modules, until the dump is closed."""
        if self._handle:
            self._watches.append(Watch(network, self.record, lambda: self._active, self._inputs, backward))

    def flush(self) -> None:
        if self._handle:
            self._handle.call("flush")
            self._unread.clear()

    def close(self) -> None:
        self._active = False
        while self._watches:
            self._watches.pop().remove()
        if self._handle:
            self._handle.close()
            self._unread.clear()

    def __enter__(self) -> OperatorDump:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
