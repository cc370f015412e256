"""An array of any library, as far as DLPack and NumPy's conventions tell how to read it."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, TypeVar

from mlcomply import _native
from mlcomply._dlpack import CUDA_TYPES, DEFAULT_STREAM, HOST_TYPES, Borrowed

Result = TypeVar("Result")

_HOST = (HOST_TYPES[0], 0)
NO_DEVICE = (0, 0)  # For a device that DLPack has no number for.


class Unreadable(Exception):
    """This process cannot know the array's values. The message is a clause that says why."""


class MustWait(Exception):
    """Only the array's own library can read it, and that waits for the device. The message says why."""


@functools.cache
def why_unusable(gpu: int) -> str | None:
    """Why the native library cannot read from that GPU, if it cannot."""
    code = _native.library().mlcomply_python_check_device(gpu)
    return f"mlcomply cannot use GPU {gpu} ({_native.failure(code)})" if code else None


class Array:
    """The whole of an array's values, which this process can read without any other.

    A library's class raises Unreadable when it is given an array that has no such values. Its methods raise
    whatever the library raises.
    """

    def __init__(self, values: Any) -> None:
        self.values = values

    def device(self) -> tuple[int, int]:
        """DLPack's type of the device, and its number."""
        if not hasattr(self.values, "__dlpack_device__"):
            return _HOST
        try:
            kind, number = self.values.__dlpack_device__()
        except (BufferError, ValueError):
            return NO_DEVICE
        return kind, number

    def on_host(self) -> bool:
        return self.device()[0] in HOST_TYPES

    def lend(self, stream: int | None) -> Borrowed:
        """Lends the values where they are, without waiting for a GPU, or raises MustWait."""
        kind, number = self.device()
        if kind not in (*HOST_TYPES, *CUDA_TYPES):
            raise MustWait("it is not on one CUDA device")
        if kind in CUDA_TYPES and (why := why_unusable(number)):
            raise MustWait(why)
        try:
            if kind in CUDA_TYPES:
                return self._lend_from_gpu(stream)
            return Borrowed(self.values, self.values.__dlpack__())
        except Exception as error:
            raise MustWait(f"its library does not lend it ({type(error).__name__})") from error

    def _lend_from_gpu(self, stream: int | None) -> Borrowed:
        # The library makes this stream wait for the array. JAX takes every number for a stream, -1 too.
        stream = stream or DEFAULT_STREAM
        return Borrowed(self.values, self.values.__dlpack__(stream=stream), stream, needed_until_read=True)

    def copy_to_host(self) -> Borrowed:
        """Waits for the device. It also serves an array on the host that its library does not lend as it is."""
        values = self.values
        if not self.on_host():
            with contextlib.suppress(BufferError, TypeError, ValueError, NotImplementedError):
                copy = Borrowed(values, values.__dlpack__(dl_device=_HOST, copy=True))
                if copy.view.device_type in HOST_TYPES:
                    return copy
            # Libraries that refuse to copy unasked have a method for it: Paddle, CuPy and dpnp, in this order.
            method = next((name for name in ("cpu", "get", "asnumpy") if hasattr(values, name)), None)
            values = values if method is None else getattr(values, method)()
        return lend_copy(values.todense() if hasattr(values, "todense") else values)

    def item(self) -> Any:
        """Waits for the device, and returns the one element."""
        if hasattr(self.values, "item"):
            return self.values.item()
        lends = self.on_host() and hasattr(self.values, "__dlpack__")
        return (self.lend(None) if lends else self.copy_to_host()).read_scalar()

    def tolist(self) -> Any:
        """Waits for the device, and returns the elements in nested lists."""
        return self.values.tolist()


def lend_copy(values: Any) -> Borrowed:
    """Lends a copy of what NumPy can convert. NumPy lends no array that is read-only, unaligned or big-endian."""
    array = values.__array__()
    dtype = array.dtype.newbyteorder("=")
    # Nor does it lend long doubles, or the narrow types that JAX adds to it.
    if array.dtype.type.__module__ == "ml_dtypes":
        dtype = "int8" if "int" in array.dtype.name else "float32"
    elif dtype.char in "gG":
        dtype = "float64" if dtype.char == "g" else "complex128"
    copy = array.astype(dtype)
    return Borrowed(copy, copy.__dlpack__())
