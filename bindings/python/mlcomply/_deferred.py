"""Logs a one-element array without waiting for its GPU, where that can be done."""

from __future__ import annotations

import collections
import sys
from typing import Any

from mlcomply import _arrays, _native
from mlcomply._dlpack import Borrowed
from mlcomply._guard import guards
from mlcomply._json import as_text
from mlcomply._records import as_index, site_of, write_step

# A launch blocks once about a thousand are pending, so an older tensor than these has been read.
_recently_queued: collections.deque[Borrowed] = collections.deque(maxlen=4096)


def _lend_scalar(array: _arrays.Array, stream: int | None) -> Borrowed | _arrays.MustWait | None:
    """Returns the scalar for a kernel to read, or why none can read it, or None for an array on the host."""
    if array.on_host():
        return None
    try:
        borrowed = array.lend(stream)
    except _arrays.MustWait as why:
        return why.with_traceback(None)
    return borrowed if borrowed.scalar_type else _arrays.MustWait("it is not one integer or real of a common width")


def log_deferred(
    key: str, tensor: Any, step: int | None = None, *, every_n: int = 1, stream: int | None = None
) -> None:
    """Logs the tensor's one element in each step that is a multiple of `every_n`, without waiting for a GPU.

    A CUDA tensor is read by a kernel on `stream`, which is by default PyTorch's current one, and CUDA's default
    stream for other libraries. In a captured graph, leave out `step`: it is then how often this call has run on the
    device. Anything else is logged as by `log_step`. Where that waits for a device, it is said once.
    """
    if not guards:
        return
    if every_n < 1:
        raise ValueError("every_n must be at least 1")
    if not (guard := guards[-1]).writes:
        return
    index = as_index(step)
    if index is not None and index % every_n:
        return
    caller = sys._getframe(1)
    key = as_text(key)
    site = site_of(key, caller.f_code.co_filename, caller.f_lineno)
    try:
        lent = _arrays.read(tensor, lambda array: _lend_scalar(array, stream)) if _arrays.is_array(tensor) else None
    except _arrays.Unreadable as why:
        return _arrays.say_skipped(key, why)
    if lent is None and step is None and every_n > 1:
        return _native.fail_log(f"{key} is not logged: on the host, every_n needs the step; give it")
    if isinstance(lent, _arrays.MustWait):
        _arrays.say_slow(key, lent)
        if step is None:
            # The calls are counted as the device would have counted them.
            index = guard.site_runs[site]
            guard.site_runs[site] += 1
            if index % every_n:
                return
    if not isinstance(lent, Borrowed) or (index is None and step is not None):
        return write_step(guard, site, tensor, step if index is None else index)
    assert lent.scalar_type
    number = -1 if index is None else index
    code = guard.library.mlcomply_log_device(
        site, lent.first_element, *lent.scalar_type, lent.view.device_id, lent.stream, number, every_n
    )
    if lent.needed_until_read:
        _recently_queued.append(lent)
    guard.after_call(code, guard.may_block and guard.begin_call())
