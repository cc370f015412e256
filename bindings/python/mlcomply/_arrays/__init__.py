"""Reads the arrays of any library, on any device. Nothing here starts a collective, or raises for an array."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from mlcomply._arrays.array import Array, MustWait, Result, Unreadable
from mlcomply._dlpack import Borrowed
from mlcomply._notices import say_once

__all__ = [
    "Array",
    "MustWait",
    "Unreadable",
    "borrow",
    "is_array",
    "is_framework_array",
    "read",
    "say_skipped",
    "say_slow",
]


def _is_of(value: object, module: str, name: str) -> bool:
    # The module may be absent, or still be loading.
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_of_jax(value: object) -> bool:
    return _is_of(value, "jax", "Array") or _is_of(value, "jax", "Ref")


def is_framework_array(value: object) -> bool:
    """Whether the value is of a library whose arrays may not be asked for their elements without care."""
    return _is_of(value, "torch", "Tensor") or _is_of_jax(value)


def is_array(value: object) -> bool:
    kind = type(value)
    return hasattr(kind, "__dlpack__") or hasattr(kind, "__array__") or hasattr(kind, "todense") or _is_of_jax(value)


def read(value: Any, use: Callable[[Array], Result], *, dequantize: bool = True) -> Result:
    """Returns what `use` makes of the array's values. Every failure is raised as Unreadable."""
    try:
        if _is_of(value, "torch", "Tensor"):
            from mlcomply._arrays.torch_tensor import read_tensor

            return read_tensor(value, use, dequantize)
        if _is_of_jax(value):
            from mlcomply._arrays.jax_array import read_jax_array

            return read_jax_array(value, use)
        return use(Array(value))
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"reading the {type(value).__name__} raises {type(error).__name__}") from error


def say_slow(name: str, why: MustWait) -> None:
    say_once(("slow", str(why)), f"{name} and arrays like it are read by waiting for the device, as {why}")


def say_skipped(name: str, why: Unreadable, group: str | None = None) -> None:
    """Says it once for the name. Of a group, such as a model's many summaries, only the first is named."""
    subject = f"{name} is" if group is None else f"{name} and {group} like it are"
    say_once(("skipped", group or name, str(why)), f"{subject} skipped, as {why}")


def borrow(
    value: Any, name: str, group: str, stream: int | None, *, gpu: int | None = None, dequantize: bool = True
) -> Borrowed | None:
    """Lends the array where it is, or else a copy on the host, or else returns None. It says the last two.

    With `gpu`, an array on any other GPU is copied.
    """
    if not is_array(value):
        raise TypeError(f"a {type(value).__name__} is no tensor; give an array of NumPy, PyTorch or the like")

    def lend(array: Array) -> Borrowed:
        try:
            if gpu is not None and not array.on_host() and array.device()[1] != gpu:
                raise MustWait("it is on another GPU than the other tensors of its operator")
            return array.lend(stream)
        except MustWait as why:
            copy = array.copy_to_host()
            if not array.on_host():
                say_slow(name, why)
            return copy

    try:
        return read(value, lend, dequantize=dequantize)
    except Unreadable as why:
        say_skipped(name, why, group)
        return None
